"""The answer that a stored reply gives."""

from ..exam import LETTERS, Answer, ConfidenceSource, Failure, Item, Outcome, Reply, chosen
from . import phrases
from .choice import Reading, read_reply


def read_choice(reply: Reply, options: tuple[str, ...]) -> Reading:
    """What the text chooses. A measured probability takes the place of a stated confidence."""
    if reply.failure:
        return Reading(None)
    reading = read_reply(reply.text, options)
    if not reply.probabilities:
        return reading
    shares = dict(zip(LETTERS, reply.probabilities, strict=False))
    # A model that samples may write a letter other than its likeliest, and that letter stands.
    letter = reading.choice if reading.choice in shares else max(shares, key=shares.__getitem__)
    return Reading(letter, shares[letter])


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
