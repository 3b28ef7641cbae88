"""The options' probabilities, from a server's log-probabilities of the reply's tokens."""

import re
from collections.abc import Mapping, Sequence
from math import exp
from typing import NamedTuple

from ..exam import LETTERS
from .choice import read_reply

_AROUND_A_LETTER = " \t\n*()[]:.\"'"
_LABEL = re.compile(r"(?:answer|risposta)(?: is| è)?\W*\Z", re.IGNORECASE)
_LOOK_BACK = 24


class Token(NamedTuple):
    text: str
    rivals: Mapping[str, float]
    """The likeliest tokens at its place, itself among them, with their log-probabilities."""


def option_probabilities(
    tokens: Sequence[Token], options: Sequence[str]
) -> tuple[float, ...] | None:
    """How likely each letter was where the reply wrote its own, or None if it wrote none."""
    text = "".join(token.text for token in tokens)
    letter = read_reply(text, options).choice
    labelled: list[Token] = []
    loose: list[Token] = []
    end = 0
    for token in tokens:
        start, end = end, end + len(token.text)
        # The "A" that begins "ANSWER" may be a token of its own.
        runs_on = token.text[-1:].isalpha() and text[end : end + 1].isalnum()
        if token.text.strip(_AROUND_A_LETTER) == letter and not runs_on:
            is_labelled = _LABEL.search(text, max(start - _LOOK_BACK, 0), start)
            (labelled if is_labelled else loose).append(token)
    # With several unlabelled mentions, there is no telling at which one the choice was made.
    if not labelled and len(loose) != 1:
        return None
    weights = dict.fromkeys(LETTERS[: len(options)], 0.0)
    for rival, log_probability in (labelled or loose)[-1].rivals.items():
        if (named := rival.strip(_AROUND_A_LETTER)) in weights:
            weights[named] += exp(min(log_probability, 0))
    total = sum(weights.values())
    return tuple(round(weight / total, 6) for weight in weights.values()) if total > 0 else None
