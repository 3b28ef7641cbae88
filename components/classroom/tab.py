"""The tab opens a room and hands it over to the projector's page, which outlives this visit."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

import gradio as gr
from markupsafe import Markup

from dontguess.classroom.plan import DEFAULT_LENGTH, LENGTHS, RoomPlan, make_plan
from dontguess.models.embedded import default_embedded
from dontguess.texts import UserError

from ..markup import h, html, note, notice
from ..visit import View, Visit
from ..widgets.basic import panel, threshold_of, threshold_slider
from ..widgets.model_picker import ModelPicker
from ..widgets.pack_picker import PackPicker
from .cards import cannot_be_reached, code_form, disk_warning, room_card
from .live import address_of, rooms, stored


def render(visit: Visit) -> None:
    _Screen(visit)


class _Screen:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._opened: list[Markup] = []
        """Every room of this visit, the newest first: a card is the only way to its secret."""
        words = visit.words
        panel(html(h("h2", words("classroom.open.title")), h("p", words("classroom.open.about"))))
        with gr.Row():
            self._packs = PackPicker(visit)
            length = gr.Dropdown(
                list(LENGTHS),
                value=DEFAULT_LENGTH,
                label=words("classroom.open.length"),
                interactive=True,
            )
            models = ModelPicker(visit, default_embedded(self._packs.first.language))
        with gr.Accordion(words("classroom.open.more"), open=False):
            threshold = threshold_slider(words, info=words("classroom.open.threshold"))
            self._packs.upload_form()
            models.connection_form()
        button = gr.Button(words("classroom.open.button"), variant="primary")
        self._cards = panel()
        reach = None if visit.settings.public else cannot_be_reached(words)
        student = h("h3", words("classroom.open.student")), code_form(words)
        panel(html(reach, disk_warning(words), student))
        inputs = [self._packs.dropdown, length, models.dropdown, threshold]
        visit.on(button.click, self._open, inputs, [self._cards])

    async def _open(self, pack_name: str, length: Any, name: str, t: Any) -> AsyncIterator[View]:
        visit, words = self._visit, self._visit.words
        address = address_of(visit.request)
        try:
            if length not in LENGTHS:
                raise UserError("app.not_offered")
            with stored():
                rooms().check_space(address)
            yield self._showing(note(words("classroom.open.working")))
            pack = await asyncio.to_thread(self._packs.open, pack_name)
            model = visit.open_model(name, pack.language)
            making = make_plan(pack, model, int(length), threshold_of(t), words.language)
            async with aclosing(making) as steps:
                async for step in steps:
                    if isinstance(step, RoomPlan):
                        with stored():
                            room, secret = rooms().open(step, address)
                        self._opened.insert(0, room_card(words, room, secret, length))
                        yield self._showing(None)
                    else:
                        yield self._showing(note(words.say(step)))
        except UserError as error:
            yield self._showing(notice(words.say(error.message)))

    def _showing(self, news: Markup | None) -> View:
        return {self._cards: html(news, self._opened)}
