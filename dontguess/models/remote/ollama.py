"""Ollama drops the start of a prompt that overflows its context, and reports success."""

from typing import Any

_SMALLEST_CONTEXT = 4096
_ROOM_TO_REPLY = 3072
_FEWEST_BYTES_A_TOKEN = 2.5
_MOST_CHARACTERS_A_TOKEN = 7


def context_for(prompt: str) -> int:
    """A power of two, because Ollama loads the model again whenever the size changes."""
    needed = int(len(prompt.encode(errors="replace")) / _FEWEST_BYTES_A_TOKEN) + _ROOM_TO_REPLY
    return max(_SMALLEST_CONTEXT, 1 << (needed - 1).bit_length())


def uncut(prompt: str) -> dict[str, Any]:
    """Options that make room for the prompt, and ask for an error if the model has none."""
    return {"num_ctx": context_for(prompt), "extra_body": {"truncate": False}}


def was_cut(prompt: str, tokens_read: int) -> bool:
    """For versions that ignore `truncate`: a full context, or far too few tokens for the text."""
    too_few = tokens_read >= 1000 and len(prompt) > tokens_read * _MOST_CHARACTERS_A_TOKEN
    return too_few or tokens_read >= context_for(prompt)
