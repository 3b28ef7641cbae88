"""An earlier name of `dontguess.read_reply`, which programs may still use."""

from dontguess.replies import read_reply

__all__ = ["read_reply"]
