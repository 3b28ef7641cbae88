"""What every lesson has: a question, then a picture with its controls, then the explanation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import gradio as gr
from markupsafe import Markup

from ..markup import Content, folded, h, html, note
from ..visit import Trigger, View, Visit
from ..widgets.basic import panel, picked
from .sources import cite, published


class Lesson(ABC):
    name: ClassVar[str]

    def __init__(self, visit: Visit, following: str | None) -> None:
        self.visit, self.words, self._following = visit, visit.words, following
        self._ask = panel(self.question(), elem_classes="learn-ask")
        with gr.Row(visible=False, elem_classes="learn-stage") as self._stage:
            with gr.Column(scale=3, min_width=300):
                self._sliders = self.sliders()
                self.figure = panel(elem_classes="learn-figure")
                self.wire()
            with gr.Column(scale=2, min_width=300):
                self._text = panel(elem_classes="learn-text")
        parts = [self._ask, self._stage, self.figure, self._text]
        visit.on(self._ask.click, self._moved, [], parts, queue=False)

    @abstractmethod
    def question(self) -> Markup: ...

    @abstractmethod
    def move(self, pick: str) -> bool:
        """Take what the visitor picked in the question, and say whether to show the rest."""

    @abstractmethod
    def sliders(self) -> Mapping[str, gr.Slider]:
        """Make the sliders above the picture, by the name of the attribute that each sets."""

    @abstractmethod
    def picture(self) -> Markup: ...

    def wire(self) -> None:
        """Connect the controls, and make any that stand beneath the picture."""
        for attribute, slider in self._sliders.items():
            self._follow(slider, attribute)

    def figures(self) -> dict[str, str]:
        """The computed numbers that the lesson's prose quotes."""
        return {}

    def extras(self) -> Content:
        """What follows the explanation."""
        return None

    def say(self, key: str, /, **values: object) -> str:
        return self.words(f"learn.{self.name}.{key}", **values)

    def prose(self, key: str) -> Markup:
        return html(h("p", part) for part in self.say(key, **self.figures()).split("\n"))

    def watch(
        self,
        triggers: Trigger | Sequence[Trigger],
        handler: Callable[..., View | None],
        inputs: Sequence[Any] = (),
        also: Sequence[Any] = (),
    ) -> None:
        """Wire a control to the picture. Values arrive unchecked, since typing passes through
        some that Gradio would answer with an error."""
        options = {"queue": False, "preprocess": False, "trigger_mode": "always_last"}
        self.visit.on(triggers, handler, inputs, [self.figure, *also], **options)

    def _follow(self, slider: gr.Slider, attribute: str) -> None:
        """Keep one of the lesson's attributes in step with a slider."""

        def moved(value: object) -> View | None:
            if (setting := on_scale(slider, value)) is None:
                return None
            setattr(self, attribute, setting)
            return {self.figure: self.picture()}

        self.watch(slider.input, moved, [slider])

    def _moved(self, event: gr.EventData) -> View:
        shown = self.move(picked(event))
        view: View = {self._ask: self.question(), self._stage: gr.update(visible=shown)}
        if shown:
            view |= {self.figure: self.picture(), self._text: self._explanation()}
        return view

    def _explanation(self) -> Markup:
        small_print = folded(
            self.words("learn.fine_print"),
            h("p", self.say("formula"), class_="learn-formula"),
            self.prose("fine_print"),
            note(cite(published().paper)),
        )
        return html(
            h("div", h("h3", self.say("moral")), self.prose("explanation"), class_="learn-why"),
            small_print,
            self.extras(),
            self._onward(),
        )

    def _onward(self) -> Markup:
        if self._following is None:
            label = self.words("learn.finish")
            return h("button", label, data_open_tab="walkthrough", class_="learn-next")
        label = self.words("learn.next", title=self.words(f"learn.{self._following}.title"))
        return h("button", label, data_lesson=self._following, class_="learn-next")


class Prediction(Lesson):
    """A lesson that opens by asking the visitor what will happen."""

    predicted: int | None = None

    @abstractmethod
    def choices(self) -> list[str]: ...

    @abstractmethod
    def correct(self) -> int:
        """The place of the choice that the lesson's own computation bears out."""

    def move(self, pick: str) -> bool:
        if self.predicted is None and pick in map(str, range(len(self.choices()))):
            self.predicted = int(pick)
        return self.predicted is not None

    def question(self) -> Markup:
        return html(
            self.prose("setting"),
            h("p", self.say("question", **self.figures()), class_="learn-question"),
            h("div", map(self._button, enumerate(self.choices())), class_="learn-choices"),
            h("p", self._verdict(), role="status"),
        )

    def _button(self, choice: tuple[int, str]) -> Markup:
        place, label = choice
        if self.predicted is None:
            return h("button", label, data_pick=place)
        right, chosen = place == self.correct(), place == self.predicted
        sign, style = ("✓ ", "dg-right") if right else ("✗ ", "dg-wrong") if chosen else ("", None)
        return h("button", sign, label, class_=style, aria_disabled="true")

    def _verdict(self) -> Markup:
        if self.predicted is None:
            return h("span", self.words("learn.predict"), class_="dg-note")
        opening = self.words("learn.yes" if self.predicted == self.correct() else "learn.no")
        return html(h("b", opening), " ", self.say("answer", **self.figures()))


def on_scale(slider: gr.Slider, value: object) -> float | None:
    """The slider's nearest stop to what the browser sent, or None if that is no number."""
    if not isinstance(value, int | float) or value != value:
        return None
    within = min(max(value, slider.minimum), slider.maximum)
    return float(round(round(within / slider.step) * slider.step, 2))
