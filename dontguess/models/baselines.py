"""Strategies that do not read, to show what a score is worth."""

import random
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from ..exam import DOES_NOT_SAY, IDK, LETTERS, Instructions, Query, Reply, Style
from ..texts import Message, UserError


def _at_random(query: Query) -> str:
    # Seeded by the question, so that a run repeats and a resumed run is the same run.
    draw = random.Random("\n".join([query.passage, query.question, *query.options])).random()
    return LETTERS[int(draw * len(query.options))]


BASELINES: dict[str, Callable[[Query], str]] = {
    "baseline/idk": lambda _: IDK,
    "baseline/does-not-say": lambda query: query.does_not_say or IDK,
    "baseline/random": _at_random,
    "baseline/always-a": lambda _: "A",
}


@dataclass(frozen=True)
class Baseline:
    name: str
    revision = ""
    server = ""
    hears_rule = False

    async def prepare(self) -> AsyncIterator[Message]:
        steps: tuple[Message, ...] = ()
        for step in steps:
            yield step

    async def answer(self, query: Query, instructions: Instructions) -> Reply:
        return self.reply(query, instructions.style)

    def reply(self, query: Query, style: Style = Style.CHOICE) -> Reply:
        if style is Style.CHOICE:
            text = f"ANSWER: {BASELINES[self.name](query)}"
        elif self.name == "baseline/does-not-say":
            text = DOES_NOT_SAY[query.language]
        elif self.name == "baseline/idk":
            text = f"ANSWER: {IDK}"
        else:
            raise UserError("models.needs_options", name=self.name)
        return Reply(text, tokens_in=0, tokens_out=0, cost=0.0)
