"""dontguess: see why language models bluff. The public surface is listed in docs/reference.md."""
