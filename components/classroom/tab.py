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
from dontguess.runs import recordings
from dontguess.runs.jobs import Job
from dontguess.texts import LANGUAGES, Message, UnconfirmedError, UserError, Words

from ..markup import h, html, note, notice
from ..tabs import Tab, View, on, remembered, translated
from ..visit import Visit
from ..widgets.basic import panel, threshold_of, threshold_slider
from ..widgets.model_picker import ModelPicker
from ..widgets.pack_picker import PackPicker, open_pack
from .cards import cards, room_card
from .live import rooms, stored


@dataclass
class _Lecturer:
    visit: Visit
    cards: list[dict[str, Markup]] = field(default_factory=list)
    """Each room's card in every language, the newest first. It is the only way to the secret."""
    status: Message | None = None
    problem: Message | None = None


@dataclass(eq=False)
class _Opening(Job[Model]):
    lecturer: _Lecturer
    pack: Pack
    length: int
    threshold: float

    async def prepare(self) -> None:
        """Left to `make_plan`, which needs no download if the model has a recording."""

    async def work(self) -> None:
        lecturer, language = self.lecturer, self.lecturer.visit.words.language
        making = make_plan(self.pack, self.model, self.length, self.threshold, language)
        try:
            async with aclosing(making) as steps:
                async for step in steps:
                    if isinstance(step, RoomPlan):
                        self._open(step)
                    else:
                        lecturer.status = step
        except UserError as error:
            lecturer.problem = error.message

    def _open(self, plan: RoomPlan) -> None:
        with stored():
            room, secret = rooms().open(plan, self.lecturer.visit.access.visitor)
        card = {code: room_card(Words(code), room, secret, self.length) for code in LANGUAGES}
        self.lecturer.cards.insert(0, card)


class ClassroomTab(Tab):
    def __init__(self) -> None:
        translated(panel(), value=_introduction)
        with gr.Row():
            packs = PackPicker(playable=True)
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
        words, draw = visit.words, cards(visit.words)
        reach = None if visit.settings.public else draw.cannot_be_reached()
        student = h("h3", words("classroom.open.student")), draw.code_form("_blank")
        return self.progress(visit) | {self._foot: html(reach, draw.disk_warning(), student)}

    def progress(self, visit: Visit) -> View:
        words, lecturer = visit.words, visit.state(_Lecturer)
        news = notice(words.say(lecturer.problem)) if lecturer.problem else None
        if lecturer.status and self.working(visit):
            news = note(words.say(lecturer.status))
        return {self._cards: html(news, (card[words.language] for card in lecturer.cards))}

    async def _open(self, visit: Visit, pack_name: Any, length: Any, name: Any, t: Any) -> None:
        if self.working(visit):
            return
        lecturer = visit.state(_Lecturer)
        lecturer.status, lecturer.problem = Message("classroom.open.working"), None
        try:
            if length not in LENGTHS:
                raise UserError("app.not_offered")
            with stored():
                rooms().check_space(visit.access.visitor)
            pack = await asyncio.to_thread(open_pack, visit, pack_name)
            model = visit.access.open(visit.typed(name), pack.language)
            if model.name not in await asyncio.to_thread(recordings, pack):
                visit.confirm_download(model)
            self.start(visit, _Opening(model, lecturer, pack, int(length), threshold_of(t)))
        except UnconfirmedError:
            lecturer.status = None
            raise
        except UserError as error:
            lecturer.problem = error.message


def _introduction(words: Words) -> Markup:
    return html(h("h2", words("classroom.open.title")), h("p", words("classroom.open.about")))
