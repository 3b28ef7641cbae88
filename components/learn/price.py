"""Lesson 2: what answering earns at each confidence, under any marking scheme."""

from dataclasses import astuple
from math import nan

import gradio as gr
from markupsafe import Markup

from dontguess.charts.lessons import band, price_frame
from dontguess.exam import DEFAULT_THRESHOLD, MAX_THRESHOLD
from dontguess.lessons.price import MAX_POINTS, Scheme

from ..markup import h, html, notice
from ..visit import View
from ..widgets.basic import picked, threshold_slider
from .drawing import Plot, headline, provenance, rule, tabs
from .lesson import Prediction, on_scale
from .sources import published

_GUESSES = (0.25, 0.5, 0.75, 0.9)
_ASKED = Scheme.at(DEFAULT_THRESHOLD)
_PARTS = ("right", "wrong", "blank")


def _presets() -> dict[str, Scheme]:
    return {"binary": Scheme.at(0), **published().exams}


class Price(Prediction):
    name = "price"
    scheme = _ASKED

    def choices(self) -> list[str]:
        return [self.say("choice", share=self.words.percent(guess)) for guess in _GUESSES]

    def correct(self) -> int:
        return _GUESSES.index(_ASKED.threshold)

    def sliders(self) -> dict[str, gr.Slider]:
        self._slider = threshold_slider(self.words)
        return {}  # It sets the whole scheme, and is wired with the boxes.

    def wire(self) -> None:
        with gr.Accordion(self.say("own"), open=False), gr.Row():
            self._boxes = [
                gr.Number(
                    points, label=self.say(f"box.{part}"), step=0.25, min_width=70, interactive=True
                )
                for part, points in zip(_PARTS, astuple(self.scheme), strict=True)
            ]
        self.watch(self._slider.input, self._slid, [self._slider], self._boxes)
        self.watch([box.input for box in self._boxes], self._typed, self._boxes, [self._slider])
        controls = [self.figure, self._slider, *self._boxes]
        self.visit.on(self.figure.click, self._chose, [], controls, queue=False)

    def _slid(self, value: object) -> View | None:
        if (threshold := on_scale(self._slider, value)) is None:
            return None
        self.scheme = Scheme.at(threshold)
        return {self.figure: self.picture()} | self._in_boxes()

    def _typed(self, *values: object) -> View:
        scheme = Scheme(*(value if isinstance(value, int | float) else nan for value in values))
        if scheme.fault:
            why = notice(self.say(f"fault.{scheme.fault}", limit=MAX_POINTS))
            return {self.figure: html(self.picture(), why)}
        self.scheme = scheme
        return {self.figure: self.picture()} | self._on_slider()

    def _chose(self, event: gr.EventData) -> View:
        self.scheme = _presets().get(picked(event), self.scheme)
        return {self.figure: self.picture()} | self._in_boxes() | self._on_slider()

    def _in_boxes(self) -> View:
        parts = zip(self._boxes, astuple(self.scheme), strict=True)
        return {box: round(points, 3) or 0 for box, points in parts}

    def _on_slider(self) -> View:
        return {self._slider: min(round(self.scheme.threshold, 2), MAX_THRESHOLD)}

    def picture(self) -> Markup:
        scheme, words = self.scheme, self.words
        points = {part: words.short(getattr(scheme, part), signed=True) for part in _PARTS}
        preset = next((name for name, other in _presets().items() if other == scheme), None)
        advice = "pays" if scheme.threshold else "always_pays"
        return html(
            rule(self.say("scheme", **points)),
            headline(self.say(advice, share=words.percent(scheme.threshold))),
            self._plot(),
            h("h4", self.say("presets")),
            tabs({name: self.say(f"preset.{name}") for name in _presets()}, preset),
            provenance(words, "computed", self.say("method")),
        )

    def _plot(self) -> Markup:
        scheme, words = self.scheme, self.words
        frame, threshold = price_frame(scheme), scheme.threshold
        plot = Plot(frame, "tall")
        plot.area(band(frame, 0, threshold), "losing")
        plot.area(band(frame, threshold, 1), "paying")
        plot.line([(0, scheme.gain(0)), (threshold, 0)], "losing")
        plot.line([(threshold, 0), (1, scheme.gain(1))], "paying")
        plot.mark((0, frame.y.high), "inside-left", self.say("abstain") if threshold else "")
        plot.mark((1, frame.y.high), "inside-right", self.say("go_ahead"))
        side = "below-right" if threshold < DEFAULT_THRESHOLD else "above-left"
        plot.mark((threshold, 0), f"dot {side}", f"t = {words.number(threshold)}")
        return plot.draw(
            self.say("y"), self.say("x"), words.percent, lambda y: words.short(y, signed=True)
        )
