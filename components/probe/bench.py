"""What the tools share: the chosen models, and the frame around one model's work."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing
from dataclasses import dataclass

import gradio as gr
from markupsafe import Markup

from dontguess.models import ChatModel
from dontguess.runs.jobs import Job, watch
from dontguess.settings import MAX_PROBED_MODELS
from dontguess.texts import UserError, Words

from ..markup import Content, h, note, notice
from ..visit import View, Visit


@dataclass(frozen=True)
class Bench:
    visit: Visit
    models: gr.Dropdown

    def open(self, names: object) -> list[ChatModel]:
        """The models that the dropdown's value names, each once."""
        if not isinstance(names, list) or not 1 <= len(names) <= MAX_PROBED_MODELS:
            raise UserError("probe.choose_models", most=MAX_PROBED_MODELS)
        chosen = {}
        for name in names:
            model = self.visit.open_model(str(name), self.visit.words.language)
            if not isinstance(model, ChatModel):
                raise UserError("probe.cannot_chat", name=model.name)
            chosen[model.name] = model
        return list(chosen.values())

    def question(self, typed: str | None) -> str:
        if not (question := self.visit.typed(typed)):
            raise UserError("probe.no_question")
        return question


async def repainting(jobs: Iterable[Job], view: Callable[[], View]) -> AsyncIterator[View]:
    """Run the jobs, showing them whenever they have changed."""
    shown = None
    async with aclosing(watch(jobs)) as ticks:
        async for _ in ticks:
            if (now := view()) != shown:
                yield dict(shown := now)


def progress(words: Words, job: Job) -> Markup | None:
    """Why there is no result yet, or will be none."""
    if job.error:
        return notice(words.say(job.error.message))
    if job.finished:
        return None
    return note(words.say(job.status) if job.status else words("probe.working"))


def card(model: str, *content: Content) -> Markup:
    return h("div", h("h4", model), *content, class_="dg-card probe-card")


def side_by_side(cards: Iterable[Content]) -> Markup:
    return h("div", cards, class_="probe-cards")


def verbatim(text: str) -> Markup:
    return h("div", text, class_="dg-verbatim probe-verbatim", tabindex="0")
