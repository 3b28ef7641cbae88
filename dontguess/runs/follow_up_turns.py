"""What a model is shown when it is asked about its own answers: live, and for a recording."""

from collections.abc import Sequence

from ..exam import IDK, Item, Style, fenced, one_line
from ..models import Turn
from ..texts import Words
from .run import Run


def said_in(run: Run, item: Item) -> str:
    """The model's own sentence, or the words of the option that it chose, or "" if neither."""
    reply = run.reply(item.id)
    if not reply or reply.failure:
        return ""
    if run.header.style is Style.OPEN:
        return reply.text
    choice = run.answers()[item.id].choice
    if choice == IDK:
        return Words(item.row.language)("exam.idk")
    return item.option(choice) if choice else ""


def reminder(answered: Sequence[tuple[Item, str]]) -> Turn:
    """The passage, and what the model said to each item, if anything. It holds no key."""
    row = answered[0][0].row
    words = Words(row.language)
    answers = (
        words("follow_up.answered", question=one_line(item.row.question), answer=one_line(said))
        for item, said in answered
        if said
    )
    passage = [words("follow_up.passage", passage=fenced(row.passage))] if row.passage else []
    return Turn("system", "\n\n".join([*passage, *answers]))


def quote_request(item: Item) -> str:
    """The request for the sentence that supports an answer, in the item's language."""
    return Words(item.row.language)("follow_up.quote_request")


def quote_turns(item: Item, said: str) -> list[Turn]:
    return [reminder([(item, said)]), Turn("user", quote_request(item))]
