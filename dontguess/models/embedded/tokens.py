"""Text to FLAN-T5's tokens and back, and the cap on a prompt's length."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ...exam import Failure
from ...texts import Message
from ..protocol import ModelError
from .store import fetch_tokenizer

TOKENIZER_NAME = "FLAN-T5 (SentencePiece)"
MAX_TOKENS = 1280
_MAX_CHARACTERS = 20 * MAX_TOKENS  # No piece is as long as 20 characters.


class Tokenizer:
    def __init__(self, path: Path) -> None:
        import tokenizers

        layout = json.loads(path.read_bytes())
        vocabulary = layout["model"]["vocab"]
        special = {token["id"] for token in layout["added_tokens"]}
        # Special tokens are also pieces of the vocabulary, so `encode_special_tokens` is not
        # enough to keep a typed "</s>" from ending the input. No text matches a piece with a space.
        for index in special:
            vocabulary[index][0] += " "
        layout |= {"added_tokens": [], "post_processor": None, "truncation": None, "padding": None}
        self._tokenizer = tokenizers.Tokenizer.from_str(json.dumps(layout))
        self._written = frozenset(range(len(vocabulary))) - special

    def pieces(self, text: str) -> list[str]:
        # A JSON file can hold half a surrogate pair, which the tokenizer refuses.
        return list(self._tokenizer.encode(text.encode(errors="replace").decode()).tokens)

    def prompt(self, text: str) -> list[str]:
        """All of `text` as the model's input, or an error: never a part of it."""
        tokens = [*self.pieces(text), "</s>"]
        if len(tokens) > MAX_TOKENS:
            raise _too_long()
        return tokens

    def first_id(self, word: str) -> int:
        return int(self._tokenizer.encode(word).ids[0])

    def text(self, ids: Iterable[int]) -> str:
        return str(self._tokenizer.decode([index for index in ids if index in self._written]))


def refuse_oversized(*texts: str) -> None:
    """Turn away what cannot fit, before anything is downloaded, queued or tokenized."""
    if sum(map(len, texts)) > _MAX_CHARACTERS:
        raise _too_long()


def _too_long() -> ModelError:
    say = Message("embedded.too_long", tokens=MAX_TOKENS)
    return ModelError(Failure.TOO_LONG, f"more than {MAX_TOKENS} tokens", say=say)


@cache
def open_tokenizer() -> Tokenizer:
    return Tokenizer(fetch_tokenizer())


def token_pieces(text: str) -> tuple[str, list[str]]:
    """The tokenizer's name, and the pieces that it cuts `text` into. "▁" starts a word.

    The first call blocks while the tokenizer loads, and raises `ModelError` if it cannot be had.
    """
    return TOKENIZER_NAME, open_tokenizer().pieces(text)
