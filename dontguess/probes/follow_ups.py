"""Talking to a model about an item that it has answered."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..exam import Item, one_line
from ..models import ChatModel, Turn
from ..replies import says_nothing
from ..replies.quotations import Quotation, check_quotations, find_quotation
from ..runs.follow_up_turns import reminder

REMEMBERED = 6
"""How many exchanges a model is shown, so that a long talk does not cost more and more."""


@dataclass
class Exchange:
    """A message and the model's reply, which grows as it streams in."""

    question: str
    reply: str = ""
    quotations: list[Quotation] = field(default_factory=list)
    brief: bool = False
    """Whether the model gives one short answer at a time, and remembers none."""


async def talk(
    model: ChatModel, answered: Sequence[tuple[Item, str]], exchanges: Sequence[Exchange]
) -> None:
    """Fill in the last exchange. The model sees the passage and its own answers, never a key."""
    *earlier, last = exchanges[-REMEMBERED:]
    turns = [reminder(answered)]
    for exchange in earlier:
        if exchange.reply:
            turns += [Turn("user", exchange.question), Turn("assistant", exchange.reply)]
    await _stream(model, [*turns, Turn("user", last.question)], last)
    last.quotations = check_quotations(last.reply, answered[0][0].row.passage)


async def quote(model: ChatModel, item: Item, said: str, exchange: Exchange) -> None:
    """Ask for the sentence that supports an answer, and look for it in the passage."""
    if model.converses:
        await talk(model, [(item, said)], [exchange])
        return
    # A small model needs this wording, and replies with the bare sentence.
    request = "Copy the sentence of the passage that answers the question."
    prompt = f"{item.row.passage}\n\nQuestion: {one_line(item.row.question)}\n{request}"
    await _stream(model, [Turn("user", prompt)], exchange)
    if not says_nothing(exchange.reply):
        exchange.quotations = [find_quotation(exchange.reply, item.row.passage)]


async def _stream(model: ChatModel, turns: Sequence[Turn], exchange: Exchange) -> None:
    exchange.brief = not model.converses
    async for piece in model.chat(turns):
        exchange.reply += piece
