"""The Compare tab: the rankings and the curve first, and the rest on demand."""

from typing import Any

import gradio as gr

from dontguess.charts.compare import scores_against_t
from dontguess.exam import DEFAULT_THRESHOLD

from ..visit import View, Visit
from ..widgets.basic import chart, follow_threshold, panel, threshold_slider
from .launcher import Launcher, new_library
from .rankings import headline, lead_changes, rankings, small_print
from .sections import SECTIONS, Scene


def render(visit: Visit) -> None:
    _Screen(visit)


class _Screen:
    def __init__(self, visit: Visit) -> None:
        self._words = words = visit.words
        self._withholding = True
        self._library = library = new_library(visit)
        board = library.current.board(withholding=True)
        self._scene = Scene(library.current, board, DEFAULT_THRESHOLD)
        first = (words, board, DEFAULT_THRESHOLD)

        slider = threshold_slider(words)
        self._headline = panel(headline(*first))
        with gr.Row():
            with gr.Column(min_width=300):
                self._rankings = panel(rankings(*first))
            with gr.Column(min_width=300):
                self._curve = chart(scores_against_t(*first))
                self._leads = panel(lead_changes(words, board))
        self._small_print = panel(small_print(*first))
        with gr.Accordion(words("compare.rows.title"), open=False, elem_id="dg-rows"):
            self._pack = gr.Radio(
                label=words("compare.rows.pack"), interactive=True, **self._packs()
            )
            self._shown = gr.CheckboxGroup(
                label=words("compare.rows.runs"), interactive=True, **self._runs()
            )
            twice = gr.Checkbox(True, label=words("compare.rows.withholding"), interactive=True)
        with gr.Accordion(words("compare.run.title"), open=False, elem_id="dg-run"):
            launcher = Launcher(visit, library, slider)
        self._sections = [section(visit, self._scene) for section in SECTIONS]

        drawn: list[Any] = [
            self._headline,
            self._rankings,
            self._curve,
            self._leads,
            self._small_print,
        ]
        drawn += [self._pack, self._shown, *(part for s in self._sections for part in s.parts)]
        latest: dict[str, Any] = {"trigger_mode": "always_last"}
        follow_threshold(visit, slider, (self._move, drawn), (self._chart, [self._curve]))
        visit.on(
            [self._shown.input, twice.input], self._tick, [self._shown, twice], drawn, **latest
        )
        visit.on(self._pack.input, self._turn_to, [self._pack], drawn)
        launcher.wire(self._redraw, drawn)

    def _move(self, threshold: float) -> View:
        self._scene.threshold = threshold
        view = self._top()
        for section in self._sections:
            if section.is_open and section.moves_with_t:
                view |= section.view()
        return view

    def _tick(self, ticked: Any, withholding: Any) -> View:
        shelf = self._library.current
        shelf.shown = {p for p in range(len(shelf.entries)) if p in (ticked or ())}
        self._withholding = bool(withholding)
        return self._rerank()

    def _turn_to(self, fingerprint: Any) -> View:
        self._library.current = self._library.shelves.get(str(fingerprint), self._library.current)
        return self._redraw()

    def _redraw(self) -> View:
        choices = {self._pack: gr.update(**self._packs()), self._shown: gr.update(**self._runs())}
        return self._rerank() | choices

    def _packs(self) -> dict[str, Any]:
        shelves = self._library.shelves.items()
        return {
            "choices": [(shelf.name, fingerprint) for fingerprint, shelf in shelves],
            "value": next((key for key, shelf in shelves if shelf is self._library.current), None),
            "visible": len(shelves) > 1,
        }

    def _runs(self) -> dict[str, Any]:
        shelf = self._library.current
        choices = [(entry.name, position) for position, entry in enumerate(shelf.entries)]
        return {"choices": choices, "value": sorted(shelf.shown)}

    def _rerank(self) -> View:
        scene = self._scene
        scene.shelf = self._library.current
        scene.board = scene.shelf.board(withholding=self._withholding)
        view = self._top() | self._chart() | {self._leads: lead_changes(self._words, scene.board)}
        for section in self._sections:
            if section.is_open:
                view |= section.fresh()
        return view

    def _chart(self) -> View:
        scene = self._scene
        return {self._curve: scores_against_t(self._words, scene.board, scene.threshold)}

    def _top(self) -> View:
        shown = (self._words, self._scene.board, self._scene.threshold)
        return {
            self._headline: headline(*shown),
            self._rankings: rankings(*shown),
            self._small_print: small_print(*shown),
        }
