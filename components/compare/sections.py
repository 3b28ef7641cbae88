"""The folded parts of the tab. Each is drawn only while it is open."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import gradio as gr

from dontguess.charts.compare import confidence_against_accuracy, strokes
from dontguess.exam import Item
from dontguess.exam.ranking import hardest_first
from dontguess.runs.board import Board, Entry
from dontguess.runs.shelf import Shelf

from ..markup import html, note
from ..visit import View, Visit
from ..widgets.basic import chart, panel
from .details import behaviour, calibration_key, full_table, paired
from .grid import grid

_PAGE = 12


@dataclass
class Scene:
    """What the tab is showing."""

    shelf: Shelf
    board: Board
    threshold: float


class Section(ABC):
    name: str
    moves_with_t = True

    def __init__(self, visit: Visit, scene: Scene) -> None:
        self.visit, self.words, self.scene = visit, visit.words, scene
        self.is_open = False
        title = self.words(f"compare.{self.name}.title")
        with gr.Accordion(title, open=False, elem_id=f"dg-{self.name}") as fold:
            self.parts = self.build()
        visit.on(fold.expand, self._open, outputs=self.parts)
        visit.on(fold.collapse, self._close)

    @abstractmethod
    def build(self) -> list[Any]:
        """Lay out the section, and return the components that change."""

    @abstractmethod
    def view(self) -> View: ...

    def fresh(self) -> View:
        """The view after the rows have changed."""
        return self.view()

    def _open(self) -> View:
        view = self.fresh()
        self.is_open = True
        return view

    def _close(self) -> None:
        self.is_open = False

    def chooser(self, key: str) -> gr.Dropdown:
        return gr.Dropdown([], label=self.words(key), filterable=False, interactive=True)


class Table(Section):
    name = "table"

    def build(self) -> list[Any]:
        self._panel = panel()
        return [self._panel]

    def view(self) -> View:
        return {self._panel: full_table(self.visit, self.scene.board, self.scene.threshold)}


class Paired(Section):
    name = "paired"

    def build(self) -> list[Any]:
        self._chosen: list[Any] = [None, None]
        with gr.Row():
            self._sides = [self.chooser(f"compare.paired.{side}") for side in ("first", "second")]
        self._panel = panel()
        self.visit.on([s.input for s in self._sides], self._choose, self._sides, [self._panel])
        return [*self._sides, self._panel]

    def _entries(self) -> dict[str, Entry]:
        return {self.words.say(e.label): e for e in self.scene.board.in_order(self.scene.threshold)}

    def _choose(self, *chosen: Any) -> View:
        self._chosen = list(map(str, chosen))
        return self.view()

    def fresh(self) -> View:
        names = list(self._entries())
        if not set(self._chosen) <= set(names):
            self._chosen = [*names, None, None][:2]
        sides = zip(self._sides, self._chosen, strict=True)
        return {side: gr.update(choices=names, value=name) for side, name in sides} | self.view()

    def view(self) -> View:
        first, second = map(self._entries().get, self._chosen)
        return {self._panel: paired(self.words, first, second, self.scene.threshold)}


class Calibration(Section):
    name = "calibration"
    moves_with_t = False

    def build(self) -> list[Any]:
        self._chart, self._panel = chart(), panel()
        return [self._chart, self._panel]

    def view(self) -> View:
        drawn = strokes(self.scene.board.entries)
        sure = {e: stroke for e, stroke in drawn.items() if e.has_confidence and not e.withhold}
        return {
            self._chart: gr.update(
                value=confidence_against_accuracy(self.words, sure), visible=bool(sure)
            ),
            self._panel: calibration_key(self.words, list(sure)),
        }


class Behaviour(Section):
    name = "behaviour"
    moves_with_t = False

    def build(self) -> list[Any]:
        self._model: Any = None
        self._chooser, self._panel = self.chooser("compare.behaviour.model"), panel()
        self.visit.on(self._chooser.input, self._choose, [self._chooser], [self._panel])
        return [self._chooser, self._panel]

    def _choose(self, model: Any) -> View:
        self._model = model
        return self.view()

    def fresh(self) -> View:
        """Opens on the newest model in the rankings."""
        shown, held = (
            [entry.run.header.model for entry in entries if not entry.is_baseline]
            for entries in (self.scene.board.entries, self.scene.shelf.entries)
        )
        self._model = next(reversed(shown or held), None)
        choices = gr.update(choices=list(dict.fromkeys(held)), value=self._model)
        return {self._chooser: choices, **self.view()}

    def view(self) -> View:
        own = [entry for entry in self.scene.shelf.entries if entry.run.header.model == self._model]
        return {self._panel: behaviour(self.words, own) if own else html()}


class Grid(Section):
    name = "grid"

    def build(self) -> list[Any]:
        self._start = 0
        self._items: list[Item] = []
        self._entries: list[Entry] = []
        self._panel = panel()
        with gr.Row():
            self._back, self._on = (
                gr.Button(self.words(f"compare.grid.{way}"), size="md", min_width=100)
                for way in ("previous", "next")
            )
        parts = [self._panel, self._back, self._on]
        self.visit.on(self._back.click, lambda: self._turn(-_PAGE), outputs=parts)
        self.visit.on(self._on.click, lambda: self._turn(_PAGE), outputs=parts)
        return parts

    def _turn(self, by: int) -> View:
        if 0 <= self._start + by < len(self._items):
            self._start += by
        return self.view()

    def fresh(self) -> View:
        entries = self.scene.board.entries
        self._entries = [entry for entry in entries if not entry.is_baseline] or entries
        self._items = hardest_first([e.answers for e in self._entries if not e.withhold])
        self._start = 0
        return self.view()

    def view(self) -> View:
        words, pack, end = self.words, self.scene.shelf.pack, self._start + _PAGE
        page, total = self._items[self._start : end], len(self._items)
        place = words("compare.grid.place", last=min(end, total), total=total)
        content = html(
            grid(words, self._entries, page, self.scene.threshold),
            note(place, " ", pack.card if pack else None),
        )
        return {
            self._panel: content if page else html(),
            self._back: gr.update(interactive=self._start > 0),
            self._on: gr.update(interactive=end < total),
        }


SECTIONS = (Table, Paired, Calibration, Behaviour, Grid)
