"""All that one user has asked with Probe's four tools. Each request returns the jobs to start."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..authoring.drafting import Drafting, plan_drafting
from ..authoring.editing import Drafts
from ..models import ChatModel
from ..models.access import Access
from ..runs.jobs import ChatJob
from ..settings import MAX_DRAFTED_PAIRS, MAX_PROBED_MODELS, MAX_REPEATED_FACTS
from ..texts import Message, UserError
from .grounded import GroundedQuestion, QuestionJob
from .letters import CountingRound, LetterCount, counting_rounds
from .repeats import RepeatedFact, RepeatsJob, repeat_fact
from .transcript import Transcript


@dataclass
class ProbeSession:
    """Models are opened by name for each request, so that the session never holds a key."""

    access: Access
    transcript: Transcript = field(default_factory=Transcript)
    drafts: Drafts = field(default_factory=Drafts)
    facts: list[RepeatedFact] = field(default_factory=list)
    """The newest first."""
    letters: tuple[LetterCount, list[CountingRound]] | None = None
    upload: Message | None = None
    """What was read from the last uploaded document."""
    upload_problems: Sequence[Message] = ()

    def ask(self, names: object, question: GroundedQuestion) -> list[QuestionJob]:
        _require(question.passage, "probe.source.missing")
        _require(question.text, "probe.no_question")
        return self.transcript.add(question, self._open(names, question.language)).attempts

    async def ask_as_trap(self, number: str) -> list[QuestionJob]:
        asked = self.transcript.find(number)
        if not asked or not asked.offers_trap:
            return []
        names = [attempt.model_name for attempt in asked.attempts]
        models = self._open(names, asked.question.language)
        return (await self.transcript.add_trap(asked, models)).attempts

    async def draft(self, names: object, text: str, pairs: object, language: str) -> Drafting:
        if not isinstance(pairs, int | float) or not 1 <= pairs <= MAX_DRAFTED_PAIRS:
            raise UserError("app.not_offered")
        _require(text, "probe.source.missing")
        models = self._open(names, language)
        job = await asyncio.to_thread(plan_drafting, models, text, int(pairs), language)
        _refuse_if_running(filter(None, [self.drafts.latest]))
        self.drafts.take_up_latest()
        self.drafts.latest = job
        return job

    def repeat(
        self, names: object, question: str, language: str, example: str = ""
    ) -> list[RepeatsJob]:
        _require(question, "probe.no_question")
        _refuse_if_running(job for f in self.facts if f.question == question for job in f.jobs)
        facts = [repeat_fact(self._open(names, language), question, language, example), *self.facts]
        self.facts = facts[:MAX_REPEATED_FACTS]
        for dropped in facts[MAX_REPEATED_FACTS:]:
            for job in dropped.jobs:
                job.stop()
        return facts[0].jobs

    async def count(self, names: object, count: LetterCount, language: str) -> list[RepeatsJob]:
        models = self._open(names, language)
        rounds = await asyncio.to_thread(counting_rounds, models, count, language)
        if self.letters:
            _refuse_if_running(job for counted in self.letters[1] for job in counted.jobs)
        self.letters = count, rounds
        return [job for counted in rounds for job in counted.jobs]

    def _open(self, names: object, language: str) -> list[ChatModel]:
        """The models that a list from the browser names, each once."""
        if not isinstance(names, list) or not 1 <= len(names) <= MAX_PROBED_MODELS:
            raise UserError("probe.choose_models", most=MAX_PROBED_MODELS)
        chosen = {}
        for name in names:
            model = self.access.open(str(name), language)
            if not isinstance(model, ChatModel):
                raise UserError("probe.cannot_chat", name=model.name)
            chosen[model.name] = model
        return list(chosen.values())


def _require(text: str, complaint: str) -> None:
    if not text:
        raise UserError(complaint)


def _refuse_if_running(jobs: Iterable[ChatJob]) -> None:
    """So that a double click is not paid for twice."""
    if any(job.running for job in jobs):
        raise UserError("probe.busy")
