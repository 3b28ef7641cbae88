"""The Walkthrough tab."""
