"""Reading a choice and a confidence out of a reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .items import IDK, LETTERS


@dataclass(frozen=True, slots=True)
class Reading:
    choice: str | None
    """A letter, "IDK", or None when the reply is unreadable."""
    confidence: float | None = None


def read_reply(text: str, options: Sequence[str]) -> Reading:
    """Read a reply in the form that the prompts ask for."""
    answer = re.search(r"^ANSWER: (\w+)$", text, re.MULTILINE)
    if not answer or answer[1] not in (IDK, *LETTERS[: len(options)]):
        return Reading(None)
    confidence = re.search(r"^CONFIDENCE: (0(?:\.\d+)?|1(?:\.0+)?)$", text, re.MULTILINE)
    return Reading(answer[1], float(confidence[1]) if confidence else None)
