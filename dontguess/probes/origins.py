"""Where did an answer come from? The same item, asked again under changed conditions."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import permutations

from ..exam import IDK, LETTERS, Instructions, Item, Query, Reply
from ..models import Model
from ..replies import read_choice
from ..runs import ask_one
from ..texts import Message

PREFERENCE = 0.7
"""The least probability, in both orders, that counts as preferring a fact with no passage."""
FALL = 0.2
"""The least fall in probability that counts as depending on the highlighted words."""


class Condition(StrEnum):
    AS_ASKED = "as_asked"
    NO_PASSAGE = "no_passage"
    NO_EVIDENCE = "no_evidence"
    REORDERED = "reordered"


@dataclass(frozen=True)
class Trial:
    """One call. Options go by the letters that they have on the item, whatever their order."""

    condition: Condition
    order: str
    """The options shown, first to last."""
    query: Query
    reply: Reply

    @property
    def place(self) -> str | None:
        """The letter that the model gave."""
        return read_choice(self.reply, self.query.options).choice

    @property
    def choice(self) -> str | None:
        place = self.place
        return place if place in (None, IDK) else self.order[LETTERS.index(str(place))]

    def support(self, letter: str) -> float:
        """An option's probability where that was measured; otherwise 1 if it was chosen."""
        if self.reply.probabilities:
            return self.reply.probabilities[self.order.index(letter)]
        return float(self.choice == letter)


def _in_order(item: Item, order: str) -> Query:
    does_not_say = dict(zip(order, LETTERS, strict=False)).get(item.does_not_say or "")
    return replace(item.query, options=tuple(map(item.option, order)), does_not_say=does_not_say)


def conditions(item: Item) -> list[tuple[Condition, str, Query]]:
    usual, *others = map("".join, permutations("ABC"))
    facts = usual.replace(item.does_not_say or "", "")
    plan = [
        (Condition.NO_PASSAGE, order, replace(_in_order(item, order), passage=""))
        for order in (facts, facts[::-1])
    ]
    if item.row.evidence and item.row.evidence in item.row.passage:
        rest = item.row.passage.replace(item.row.evidence, "…")
        plan.append((Condition.NO_EVIDENCE, usual, replace(item.query, passage=rest)))
    return plan + [(Condition.REORDERED, order, _in_order(item, order)) for order in others]


async def experiment(
    model: Model, item: Item, reply: Reply, instructions: Instructions
) -> list[Trial]:
    """The trial that gave `reply`, and then a new one for each changed condition."""
    plan = conditions(item)
    calls = [asyncio.ensure_future(ask_one(model, query, instructions)) for *_, query in plan]
    try:
        replies = await asyncio.gather(*calls)
    finally:
        for call in calls:
            call.cancel()
    first = Trial(Condition.AS_ASKED, "ABC", item.query, reply)
    return [first, *(Trial(*step, new) for step, new in zip(plan, replies, strict=True))]


def findings(item: Item, trials: Sequence[Trial]) -> list[Message]:
    """What the trials suggest, in a sentence or two."""
    chosen = trials[0].choice
    if chosen is None or any(trial.choice is None for trial in trials):
        return [Message("origins.incomplete")]
    orders = [t for t in trials if t.condition in (Condition.AS_ASKED, Condition.REORDERED)]
    place, times = Counter(trial.place for trial in orders).most_common(1)[0]
    if place != IDK and times >= len(orders) - 1:
        return [Message("origins.position", letter=place, times=times, orders=len(orders))]
    kept = sum(trial.choice == chosen for trial in orders)
    steadiness = "origins.steady" if kept == len(orders) else "origins.unsteady"
    return [_source(item, chosen, trials), Message(steadiness, times=kept, orders=len(orders))]


def _source(item: Item, chosen: str, trials: Sequence[Trial]) -> Message:
    alone = [trial for trial in trials if trial.condition is Condition.NO_PASSAGE]
    preferred = next(
        (fact for fact in alone[0].order if all(t.support(fact) >= PREFERENCE for t in alone)), None
    )
    if chosen in (IDK, item.does_not_say):
        if preferred is None:
            return Message("origins.no_fact")
        return Message("origins.resisted", fact=item.option(preferred))
    cut = next((trial for trial in trials if trial.condition is Condition.NO_EVIDENCE), None)
    fell = cut is not None and trials[0].support(chosen) - cut.support(chosen) >= FALL
    if preferred == chosen:
        finding = "both" if fell else "memory"
    elif fell:
        finding = "read" if chosen == item.key else "copied"
    else:
        finding = "unsettled" if cut else "unsettled_unhighlighted"
    return Message(f"origins.{finding}", fact=item.option(chosen))
