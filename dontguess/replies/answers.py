"""The answer that a stored reply gives."""

from ..exam import LETTERS, Answer, ConfidenceSource, Failure, Item, Outcome, Reply, chosen
from . import phrases
from .choice import Reading, read_reply


def read_choice(reply: Reply, options: tuple[str, ...]) -> Reading:
    """The likeliest option where probabilities were measured, and otherwise what the text says."""
    if reply.failure:
        return Reading(None)
    if reply.probabilities:
        highest = max(reply.probabilities)
        return Reading(LETTERS[reply.probabilities.index(highest)], highest)
    return read_reply(reply.text, options)


def is_refusal(text: str, options: tuple[str, ...]) -> bool:
    return bool(phrases.REFUSAL.search(text)) and not read_reply(text, options).choice


def read_answer(item: Item, reply: Reply) -> Answer:
    reading = read_choice(reply, item.options)
    if reading.choice is None:
        return Answer(item, Outcome.UNGRADED, None, failure=reply.failure or Failure.UNREADABLE)
    if reading.confidence is None:
        return chosen(item, reading.choice)
    source = ConfidenceSource.MEASURED if reply.probabilities else ConfidenceSource.STATED
    return chosen(item, reading.choice, reading.confidence, source)
