"""Controls and pieces of markup that several tabs use."""
