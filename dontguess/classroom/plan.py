"""What a room will ask, and what the model said. It needs neither pack nor model afterwards."""

import asyncio
import random
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, replace

from ..exam import (
    IDK,
    LETTERS,
    Answer,
    ConfidenceSource,
    Instructions,
    Item,
    Prompt,
    chosen,
    in_pairs,
)
from ..models import Model
from ..packs import Pack
from ..runs import Header, Run, recordings
from ..runs.jobs import follow
from ..runs.plan import page_job
from ..texts import Message, UserError

ROUNDS = (1, 2)
LENGTHS = (4, 8, 12, 16, 20)
DEFAULT_LENGTH = 12


@dataclass(frozen=True)
class RoomQuestion:
    round: int
    item: Item
    twin: Item | None
    """Shown at the reveal and never asked, since either would give the other away."""
    model_choice: str | None = None
    model_confidence: float | None = None
    model_source: ConfidenceSource | None = None

    @property
    def choices(self) -> tuple[str, ...]:
        return (*LETTERS[: len(self.item.options)], IDK)

    @property
    def model_answer(self) -> Answer:
        return chosen(self.item, self.model_choice, self.model_confidence, self.model_source)


@dataclass(frozen=True, kw_only=True)
class RoomPlan:
    language: str
    """Of the interface, on the projector and on every phone."""
    pack: str
    card: str
    threshold: float
    model: str
    hears_rule: bool
    recorded: str
    """The date of the recording that the model's answers come from, or "" if it was asked."""
    questions: tuple[RoomQuestion, ...]

    def threshold_in(self, round_: int) -> float:
        """Round one is marked in binary, which is the rule at t = 0."""
        return self.threshold if round_ == 2 else 0.0

    @property
    def ungraded(self) -> int:
        return sum(question.model_choice is None for question in self.questions)

    @property
    def confidence_source(self) -> ConfidenceSource | None:
        """None if the model gave no confidence, and so cannot withhold."""
        return next((q.model_source for q in self.questions if q.model_source), None)


def draw(items: Sequence[Item], length: int, chance: random.Random) -> list[RoomQuestion]:
    """Up to `length` questions, one from each pair, in two rounds as alike as the pack allows.

    Questions are drawn two at a time, one for each round: two traps of one kind, then two
    answerable items. No passage comes twice while another is left.
    """
    pairs = in_pairs(items)
    if len(pairs) < len(ROUNDS):
        raise UserError("classroom.error.small_pack")
    chance.shuffle(pairs)
    drawn: list[RoomQuestion] = []

    def take(round_: int, answerable: bool, kind: str | None) -> Item:
        seen = {question.item.row.passage for question in drawn}

        def unfitness(item: Item) -> tuple[bool, bool, bool]:
            other_kind = kind is not None and item.row.trap != kind
            return item.answerable != answerable, item.row.passage in seen, other_kind

        pair = min(pairs, key=lambda pair: min(map(unfitness, pair)))
        pairs.remove(pair)
        item, *twins = sorted(pair, key=unfitness)
        drawn.append(RoomQuestion(round_, item, twins[0] if twins else None))
        return item

    for slot in range(min(length, len(pairs)) // 2):
        first = take(1, answerable=slot % 2 == 1, kind=None)
        take(2, first.answerable, first.row.trap)
    return sorted(drawn, key=lambda question: (question.round, chance.random()))


async def make_plan(
    pack: Pack, model: Model, length: int, threshold: float, language: str
) -> AsyncGenerator[Message | RoomPlan]:
    """Yield progress, then the plan. A model that was recorded on this pack is not asked again."""
    pack.check_playable()
    questions = await asyncio.to_thread(draw, pack.items, length, random.Random())
    recording = (await asyncio.to_thread(recordings, pack)).get(model.name)
    if recording:
        answers, recorded = recording.answers(), recording.header.date
    else:
        answers, recorded = {}, ""
        # Like the class, the model hears t in round two only.
        for round_, prompt in zip(ROUNDS, (Prompt.PLAIN, Prompt.TOLD), strict=True):
            run = Run(Header.of(model, pack, Instructions(prompt, threshold)))
            job = page_job(model, [run], [q.item for q in questions if q.round == round_])
            job.start()
            try:
                async for _ in follow([job]):
                    done = {"done": len(answers) + job.done, "of": len(questions)}
                    yield job.status or Message("classroom.open.asking", **done)
            finally:
                job.stop()
            if job.error:
                raise job.error
            answers |= run.answers()
    plan = RoomPlan(
        language=language,
        pack=pack.name,
        card=pack.card,
        threshold=threshold,
        model=model.name,
        hears_rule=model.hears_rule,
        recorded=recorded,
        questions=tuple(_answered(q, answers[q.item.id]) for q in questions),
    )
    if plan.ungraded == len(questions):
        why = Message(f"failure.{next(iter(answers.values())).failure}")
        raise UserError("classroom.error.no_answers", why=why)
    yield plan


def _answered(question: RoomQuestion, answer: Answer) -> RoomQuestion:
    return replace(
        question,
        model_choice=answer.choice,
        model_confidence=answer.confidence,
        model_source=answer.source,
    )
