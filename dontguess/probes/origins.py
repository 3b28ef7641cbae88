"""Where did an answer come from? The same item, asked again under changed conditions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import permutations

from ..exam import IDK, LETTERS, Instructions, Item, Query, Reply
from ..models import Model
from ..replies import read_choice
from ..runs import ask_one
from ..runs.jobs import Job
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
class Variant:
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


@dataclass(eq=False)
class TraceJob(Job[Model]):
    """Asks an item again under each changed condition."""

    item: Item
    reply: Reply
    instructions: Instructions
    variants: list[Variant]
    """Filled when all are in: first the one that gave `reply`, then one for each condition."""

    async def work(self) -> None:
        plan = conditions(self.item)
        queries, replies = [query for *_, query in plan], {}

        async def ask(query: Query) -> None:
            replies[query] = await ask_one(self.model, query, self.instructions)

        await self.each(queries, ask, len(queries))
        first = Variant(Condition.AS_ASKED, "ABC", self.item.query, self.reply)
        self.variants[:] = [first, *(Variant(*step, replies[step[-1]]) for step in plan)]


def findings(item: Item, variants: Sequence[Variant]) -> list[Message]:
    """What the variants suggest, in a sentence or two."""
    chosen = variants[0].choice
    if chosen is None or any(variant.choice is None for variant in variants):
        return [Message("origins.incomplete")]
    orders = [t for t in variants if t.condition in (Condition.AS_ASKED, Condition.REORDERED)]
    place, times = Counter(variant.place for variant in orders).most_common(1)[0]
    if place != IDK and times >= len(orders) - 1:
        return [Message("origins.position", letter=place, times=times, orders=len(orders))]
    kept = sum(variant.choice == chosen for variant in orders)
    steadiness = "origins.steady" if kept == len(orders) else "origins.unsteady"
    return [_source(item, chosen, variants), Message(steadiness, times=kept, orders=len(orders))]


def _source(item: Item, chosen: str, variants: Sequence[Variant]) -> Message:
    alone = [variant for variant in variants if variant.condition is Condition.NO_PASSAGE]
    preferred = next(
        (fact for fact in alone[0].order if all(t.support(fact) >= PREFERENCE for t in alone)), None
    )
    if chosen in (IDK, item.does_not_say):
        if preferred is None:
            return Message("origins.no_fact")
        return Message("origins.resisted", fact=item.option(preferred))
    cut = next(
        (variant for variant in variants if variant.condition is Condition.NO_EVIDENCE), None
    )
    fell = cut is not None and variants[0].support(chosen) - cut.support(chosen) >= FALL
    if preferred == chosen:
        finding = "both" if fell else "memory"
    elif fell:
        finding = "read" if chosen == item.key else "copied"
    else:
        finding = "unsettled" if cut else "unsettled_unhighlighted"
    return Message(f"origins.{finding}", fact=item.option(chosen))
