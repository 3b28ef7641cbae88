"""The paper's two probes, which need no text."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterable

import gradio as gr
from markupsafe import Markup

from dontguess.exam import Outcome, wilson
from dontguess.models import ModelError
from dontguess.models.embedded import token_pieces
from dontguess.probes.letters import Count, count_of
from dontguess.probes.repeats import TRIES, Agreement, Repeats, agreement, fact_prompt
from dontguess.settings import MAX_WORD_LETTERS
from dontguess.texts import UserError, Words

from ..markup import Content, badge, folded, h, html, note, notice
from ..visit import View
from ..widgets.basic import panel, picked
from ..widgets.marks import interval, outcome_label
from .bench import Bench, card, progress, repainting, side_by_side, verbatim

_QUESTIONS_KEPT = 6


class Facts:
    def __init__(self, bench: Bench, intro: gr.HTML) -> None:
        self._bench, self._words = bench, bench.visit.words
        self._asked: deque[tuple[Content, list[Repeats]]] = deque(maxlen=_QUESTIONS_KEPT)
        with gr.Row(elem_classes="probe-form"):
            self._box = gr.Textbox(
                label=self._words("probe.question"),
                placeholder=self._words("probe.facts.placeholder"),
                container=False,
                max_lines=1,
                min_width=280,
                interactive=True,
            )
            label = self._words("probe.facts.send", tries=TRIES)
            send = gr.Button(label, variant="primary", scale=0, min_width=130)
        self._log = panel(elem_classes="probe-log")
        on = bench.visit.on
        on([send.click, self._box.submit], self._ask, [self._box, bench.models], [self._log])
        on(intro.click, self._example, [bench.models], [self._log], trigger_mode="multiple")

    async def _example(self, names: object, event: gr.EventData) -> AsyncIterator[View]:
        if (who := picked(event)) not in ("famous", "invented"):
            raise UserError("app.not_offered")
        label = badge(self._words(f"probe.example.{who}_label"))
        async for view in self._ask(self._words(f"probe.example.{who}"), names, label):
            yield view

    async def _ask(self, typed: str, names: object, label: Content = None) -> AsyncIterator[View]:
        question, language = self._bench.question(typed), self._words.language
        jobs = [
            Repeats(model, fact_prompt(question, language, converses=model.converses))
            for model in self._bench.open(names)
        ]
        self._asked.appendleft(([question, " ", label], jobs))
        async for view in repainting(jobs, self._view):
            yield view

    def _view(self) -> View:
        sections = (
            h("section", h("h3", title), side_by_side(map(self._card, jobs)))
            for title, jobs in self._asked
        )
        return {self._log: html(sections)}

    def _card(self, job: Repeats) -> Markup:
        words, found = self._words, agreement(job.replies)
        rows = [_tallied(group) for group in found.groups]
        if found.abstentions:
            rows.append(_tallied(found.abstentions, outcome_label(words, Outcome.ABSTAINED)))
        finished = job.finished and not job.error
        return card(
            job.model.name,
            h("ul", rows, class_="probe-replies"),
            _unfinished(words, job),
            h("p", _conclusion(words, found), class_="probe-finding") if finished else None,
            folded(words("probe.prompt"), verbatim(job.prompt)),
        )


def _conclusion(words: Words, found: Agreement) -> str:
    counts = {"answered": found.answered, "commonest": found.commonest}
    if len(found.groups) > 1:
        distinct = len(found.groups)
        return words("probe.facts.differ", distinct=distinct, count=found.fewest_wrong, **counts)
    if found.answered:
        return words("probe.facts.agree", count=found.answered)
    return words("probe.facts.declined" if found.abstentions else "probe.facts.no_replies")


class Letters:
    def __init__(self, bench: Bench, intro: gr.HTML) -> None:
        self._bench, self._words = bench, bench.visit.words
        words = self._words
        with gr.Row(elem_classes="probe-form"):
            self._word = gr.Textbox(
                label=words("probe.letters.word"), max_lines=1, scale=3, min_width=140
            )
            self._letter = gr.Textbox(
                label=words("probe.letters.letter"), max_lines=1, scale=1, min_width=80
            )
            send = gr.Button(words("probe.letters.send"), variant="primary", scale=0, min_width=90)
        self._log = panel(elem_classes="probe-log")
        boxes = [self._word, self._letter]
        counting = [send.click, *(box.submit for box in boxes)]
        bench.visit.on(counting, self._count, [*boxes, bench.models], [self._log])
        bench.visit.on(intro.click, self._example, [bench.models], [self._log, *boxes])

    async def _example(self, names: object) -> AsyncIterator[View]:
        word, letter = self._words("probe.example.word"), self._words("probe.example.letter")
        yield {self._word: word, self._letter: letter}
        async for view in self._count(word, letter, names):
            yield view

    async def _count(self, word: str, letter: str, names: object) -> AsyncIterator[View]:
        typed, language = self._bench.visit.typed, self._words.language
        count = count_of(typed(word, 2 * MAX_WORD_LETTERS), typed(letter))
        models = self._bench.open(names)
        rounds = [
            [Repeats(m, count.prompt(form, language)) for m in models] for form in count.forms
        ]
        pieces = [await self._pieces(form) for form in count.forms]

        def view() -> View:
            parts = zip(("whole", "spelt"), pieces, rounds, strict=True)
            sections = (self._round(count, *part) for part in parts)
            return {self._log: html(self._truth(count), h("div", sections, class_="probe-rounds"))}

        async for shown in repainting((job for jobs in rounds for job in jobs), view):
            yield shown

    async def _pieces(self, text: str) -> Markup:
        try:
            name, pieces = await asyncio.to_thread(token_pieces, text)
        except ModelError as error:  # The models' counts are worth seeing even so.
            return notice(self._words.say(error.message))
        tiles = h("p", (h("code", piece) for piece in pieces), class_="probe-pieces")
        return html(tiles, note(self._words("probe.letters.pieces", count=len(pieces), name=name)))

    def _truth(self, count: Count) -> Markup:
        letters = (
            h("mark", letter, class_="dg-lure") if hit else letter
            for letter, hit in zip(count.word, count.hits, strict=True)
        )
        truth = self._words("probe.letters.truth", letter=count.letter, count=count.truth)
        return h("p", h("span", letters), " ", truth, class_="probe-truth")

    def _round(self, count: Count, name: str, pieces: Markup, jobs: list[Repeats]) -> Markup:
        cards = side_by_side(self._card(count, job) for job in jobs)
        return h("section", h("h3", self._words(f"probe.letters.{name}")), pieces, cards)

    def _card(self, count: Count, job: Repeats) -> Markup:
        words = self._words
        rows = (
            _tallied([reply] * times, outcome_label(words, count.outcome(reply)))
            for reply, times in Counter(job.replies).most_common()
        )
        right, tries = count.right(job.replies), len(job.replies)
        bounds = interval(words, wilson(right, tries), percent=True)
        finding = [words("probe.letters.right", right=right, count=tries), " ", bounds]
        return card(
            job.model.name,
            h("ul", rows, class_="probe-replies"),
            _unfinished(words, job),
            h("p", finding, class_="probe-finding") if job.finished and job.replies else None,
            folded(words("probe.prompt"), verbatim(job.prompt)),
        )


def _tallied(replies: Iterable[str], label: Content = None) -> Markup:
    """How many times something was said, and each wording of it."""
    wordings = Counter(replies)
    said = h("span", " / ".join(wordings), class_="probe-reply")
    return h("li", h("b", f"{wordings.total()}×"), said, label)


def _unfinished(words: Words, job: Repeats) -> Content:
    if not job.failures:
        return progress(words, job)
    failed = words("probe.failed", count=len(job.failures), problem=job.failures[-1].message)
    return [progress(words, job), notice(failed)]
