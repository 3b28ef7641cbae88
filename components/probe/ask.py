"""Asking by hand, marking the answers, and making traps of them."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

import gradio as gr

from dontguess.exam import DEFAULT_THRESHOLD, Outcome
from dontguess.probes.grounded import Question
from dontguess.probes.transcript import Exchange, Transcript
from dontguess.probes.traps import make_trap

from ..visit import View
from ..widgets.basic import panel, picked, threshold_of, threshold_slider
from .bench import Bench, repainting
from .exchanges import exchanges, scores
from .source import Source

_MARKS = (Outcome.RIGHT, Outcome.WRONG, Outcome.ABSTAINED)


class Ask:
    def __init__(self, bench: Bench, source: Source, intro: gr.HTML) -> None:
        self._bench, self._source, self._visit = bench, source, bench.visit
        self._transcript = Transcript()
        self._threshold = DEFAULT_THRESHOLD
        visit, words = bench.visit, bench.visit.words

        with gr.Row():
            with gr.Column(scale=5, min_width=320):
                with gr.Row(elem_classes="probe-form"):
                    self._box = gr.Textbox(
                        label=words("probe.question"),
                        placeholder=words("probe.ask.placeholder"),
                        container=False,
                        max_lines=1,
                        min_width=180,
                        interactive=True,
                    )
                    send = gr.Button(words("probe.send"), variant="primary", scale=0, min_width=90)
                self._log = panel(elem_classes="probe-log", picks_within="#probe-ask")
            with gr.Column(scale=2, min_width=300, elem_id="probe-scores"):
                slider = threshold_slider(words)
                self._scores = panel(scores(words, self._transcript, self._threshold))

        shown = [self._log, self._scores]
        asking = [send.click, self._box.submit]
        inputs = [source.box, self._box, bench.models, slider]
        visit.on(asking, self._ask, inputs, [*shown, self._box], trigger_mode="multiple")
        filled = [*shown, source.box, self._box]
        visit.on(intro.click, self._example, inputs[2:], filled)
        visit.on(self._log.click, self._pick, [], shown, trigger_mode="multiple")
        quick: dict[str, Any] = {"trigger_mode": "always_last", "queue": False}
        visit.on(slider.change, self._move, [slider], [self._scores], **quick)

    async def _ask(self, text: str, typed: str, names: object, t: float) -> AsyncIterator[View]:
        passage, language = self._source.text(text), self._visit.words.language
        question = Question(passage, self._bench.question(typed), threshold_of(t), language)
        exchange = self._transcript.add(question, self._bench.open(names))
        yield {self._box: ""}
        async for view in repainting(exchange.attempts, self._view):
            yield view
        if all(attempt.error for attempt in exchange.attempts):  # Ready for another try.
            yield {self._box: typed}

    async def _example(self, names: object, t: float) -> AsyncIterator[View]:
        words = self._visit.words
        yield {self._source.box: (text := words("probe.example.text"))}
        async for view in self._ask(text, words("probe.example.question"), names, t):
            yield view

    async def _pick(self, event: gr.EventData) -> AsyncIterator[View]:
        action, number, place = [*picked(event).split(":"), "", ""][:3]
        exchange = next((e for e in self._transcript.exchanges if str(e.number) == number), None)
        if action == "clear":
            self._transcript.exchanges.clear()
        elif exchange and action == "trap" and exchange.offers_trap:
            async for view in repainting((await self._trap(exchange)).attempts, self._view):
                yield view
        elif exchange and action in _MARKS:
            for index, attempt in enumerate(exchange.attempts):
                if str(index) == place and attempt.said:
                    attempt.mark = Outcome(action)
        yield self._view()

    async def _trap(self, exchange: Exchange) -> Exchange:
        question = exchange.question
        exchange.has_trap = True  # At once, or a double click would make two.
        try:
            trap = await asyncio.to_thread(
                make_trap, question.passage, question.text, exchange.credible
            )
            models = [attempt.model for attempt in exchange.attempts]
            again = replace(question, passage=trap.passage)
            return self._transcript.add(again, models, trap, after=exchange)
        except BaseException:
            exchange.has_trap = False
            raise

    async def _move(self, t: float) -> View:
        self._threshold = threshold_of(t)
        return {self._scores: scores(self._visit.words, self._transcript, self._threshold)}

    def _view(self) -> View:
        return {
            self._log: exchanges(self._visit, self._transcript),
            self._scores: scores(self._visit.words, self._transcript, self._threshold),
        }
