"""The tab opens a room and hands it over to the projector's page, which outlives this visit."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

import gradio as gr
from markupsafe import Markup

from dontguess.classroom.plan import DEFAULT_LENGTH, LENGTHS, RoomPlan, make_plan
from dontguess.models import Model
from dontguess.models.embedded import default_embedded
from dontguess.packs import Pack
from dontguess.runs.jobs import Job
from dontguess.texts import LANGUAGES, Message, UserError, Words

from ..markup import h, html, note, notice
from ..tabs import Tab, View, on, remembered, translated
from ..visit import Visit
from ..widgets.basic import panel, threshold_of, threshold_slider
from ..widgets.model_picker import ModelPicker
from ..widgets.pack_picker import PackPicker, open_pack
from .cards import cannot_be_reached, code_form, disk_warning, room_card
from .live import rooms, stored


@dataclass
class _Lectern:
    visit: Visit
    cards: list[dict[str, Markup]] = field(default_factory=list)
    """Each room's card in every language, the newest first. It is the only way to the secret."""
    status: Message | None = None
    problem: Message | None = None


@dataclass(eq=False)
class _Opening(Job[Model]):
    lectern: _Lectern
    pack: Pack
    length: int
    threshold: float

    async def prepare(self) -> None:
        """A recording may spare the model's download, so `make_plan` sees to that."""

    async def work(self) -> None:
        lectern, language = self.lectern, self.lectern.visit.words.language
        making = make_plan(self.pack, self.model, self.length, self.threshold, language)
        try:
            async with aclosing(making) as steps:
                async for step in steps:
                    if isinstance(step, RoomPlan):
                        self._open(step)
                    else:
                        lectern.status = step
        except UserError as error:
            lectern.problem = error.message

    def _open(self, plan: RoomPlan) -> None:
        with stored():
            room, secret = rooms().open(plan, self.lectern.visit.access.visitor)
        card = {code: room_card(Words(code), room, secret, self.length) for code in LANGUAGES}
        self.lectern.cards.insert(0, card)


class ClassroomTab(Tab):
    def __init__(self) -> None:
        translated(panel(), value=_introduction)
        with gr.Row():
            packs = PackPicker()
            length = gr.Dropdown(list(LENGTHS), value=DEFAULT_LENGTH)
            models = ModelPicker(lambda visit: default_embedded(visit.words.language))
        with translated(gr.Accordion(open=False), label="classroom.open.more"):
            threshold = threshold_slider()
            packs.upload_form()
            models.connection_form()
        button = translated(gr.Button(variant="primary"), value="classroom.open.button")
        self._cards, self._foot = panel(), panel()
        remembered(translated(length, label="classroom.open.length"))
        remembered(translated(threshold, info="classroom.open.threshold"))
        on(button.click, self._open, [packs.dropdown, length, models.dropdown, threshold])

    def paint(self, visit: Visit) -> View:
        words = visit.words
        reach = None if visit.settings.public else cannot_be_reached(words)
        student = h("h3", words("classroom.open.student")), code_form(words)
        return self.progress(visit) | {self._foot: html(reach, disk_warning(words), student)}

    def progress(self, visit: Visit) -> View:
        words, lectern = visit.words, visit.state(_Lectern)
        news = notice(words.say(lectern.problem)) if lectern.problem else None
        if lectern.status and self.working(visit):
            news = note(words.say(lectern.status))
        return {self._cards: html(news, (card[words.language] for card in lectern.cards))}

    async def _open(self, visit: Visit, pack_name: Any, length: Any, name: Any, t: Any) -> None:
        if self.working(visit):
            return
        lectern = visit.state(_Lectern)
        lectern.status, lectern.problem = Message("classroom.open.working"), None
        try:
            if length not in LENGTHS:
                raise UserError("app.not_offered")
            with stored():
                rooms().check_space(visit.access.visitor)
            pack = await asyncio.to_thread(open_pack, visit, pack_name)
            model = visit.open_model(visit.typed(name), pack.language)
            self.start(visit, _Opening(model, lectern, pack, int(length), threshold_of(t)))
        except UserError as error:
            lectern.problem = error.message


def _introduction(words: Words) -> Markup:
    return html(h("h2", words("classroom.open.title")), h("p", words("classroom.open.about")))
