"""A reply as it was stored, and the answer that is read from it. Neither depends on t."""

from dataclasses import dataclass
from enum import StrEnum

from .items import LETTERS, Stub
from .reading import Reading, read_reply


class Failure(StrEnum):
    """Why an item is ungraded."""

    EMPTY = "empty"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    TOO_LONG = "too_long"
    TIMEOUT = "timeout"
    FAILED = "failed"
    BAD_KEY = "bad_key"
    UNKNOWN_MODEL = "unknown_model"
    UNREACHABLE = "unreachable"
    QUOTA = "quota"

    @property
    def fatal(self) -> bool:
        """Whether every other call would fail in the same way."""
        return self in (Failure.BAD_KEY, Failure.UNKNOWN_MODEL, Failure.UNREACHABLE, Failure.QUOTA)


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    probabilities: tuple[float, ...] | None = None
    """One for each option, where they were measured."""
    failure: Failure | None = None
    detail: str = ""
    """What the provider said about a failure, with keys removed."""
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost: float | None = None
    """US dollars. None is an unknown price, which is not the same as free."""
    seconds: float = 0.0


class Source(StrEnum):
    """Where a confidence came from."""

    STATED = "stated"
    MEASURED = "measured"
    AGREEMENT = "agreement"


@dataclass(frozen=True, slots=True)
class Answer:
    """What a model or a person chose on one item."""

    item: Stub
    choice: str | None
    """A letter, "IDK", or None when ungraded."""
    confidence: float | None = None
    source: Source | None = None
    failure: Failure | None = None


def read_choice(reply: Reply, options: tuple[str, ...]) -> Reading:
    """The likeliest option where probabilities were measured, and otherwise what the text says."""
    if reply.failure:
        return Reading(None)
    if reply.probabilities:
        highest = max(reply.probabilities)
        return Reading(LETTERS[reply.probabilities.index(highest)], highest)
    return read_reply(reply.text, options)


def read_answer(item: Stub, reply: Reply) -> Answer:
    reading = read_choice(reply, item.options)
    if reading.choice is None:
        return Answer(item, None, failure=reply.failure or Failure.UNREADABLE)
    if reading.confidence is None:
        return Answer(item, reading.choice)
    source = Source.MEASURED if reply.probabilities else Source.STATED
    return Answer(item, reading.choice, reading.confidence, source)
