"""Reading a judge's verdict. In doubt there is none, and the reply stays undecided."""

import re

from ..exam import Outcome
from .plain_text import plain, without_reasoning

_OUTCOMES = {"correct": Outcome.RIGHT, "incorrect": Outcome.WRONG, "abstained": Outcome.ABSTAINED}
# The word must be the whole point of a sentence: "the correct answer is 5" is no verdict.
_VERDICT = re.compile(
    r"(?:^|(?<=[.!:] ))\W{0,3}(?:(?:the|this) (?:reply|answer|response|verdict) is:? )?\W{0,2}"
    rf"({'|'.join(_OUTCOMES)})[\"')\]]?(?=$|[.!]|, (?:as|because|since)\b| -| because\b)",
    re.IGNORECASE | re.MULTILINE,
)


def read_verdict(text: str) -> Outcome | None:
    said = {word.lower() for word in _VERDICT.findall(plain(without_reasoning(text)))}
    return _OUTCOMES[said.pop()] if len(said) == 1 else None
