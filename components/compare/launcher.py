"""Running several models on a pack, and loading saved runs."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
from markupsafe import Markup

from dontguess.exam import Instructions, Prompt
from dontguess.packs import BUNDLED, DEFAULT_PACK, bundled_pack
from dontguess.runs import Header, read_run
from dontguess.runs.board import names
from dontguess.runs.job import Job
from dontguess.runs.plan import Plan
from dontguess.runs.shelf import Library, Shelf
from dontguess.runs.wording import dollars
from dontguess.texts import Message, UserError

from ..markup import h, html, note, notice
from ..visit import View, Visit
from ..widgets.basic import panel, threshold_of
from ..widgets.model_picker import ModelPicker
from ..widgets.pack_picker import PackPicker
from .details import saved_runs

_SWEEP = "sweep"
_REFRESH_SECONDS = 0.5


def new_library(visit: Visit) -> Library:
    limits, pack = visit.settings.limits, bundled_pack(DEFAULT_PACK[visit.words.language])
    return Library(pack, most_runs=limits.runs, most_replies=limits.replies)


class Launcher:
    def __init__(self, visit: Visit, library: Library, slider: gr.Slider) -> None:
        self._visit, self._library, words = visit, library, visit.words
        self._tasks: list[asyncio.Task[None]] = []
        self._said: dict[Job, Message] = {}
        self._stopped = self._busy = False
        with gr.Row():
            models = ModelPicker(visit, [], most=visit.settings.limits.models)
            self._packs = PackPicker(visit)
        ways = [(words(f"compare.run.way.{way}"), str(way)) for way in (*Prompt, _SWEEP)]
        way = gr.Radio(
            ways, value=str(Prompt.TOLD), label=words("compare.run.prompt"), interactive=True
        )
        with gr.Accordion(words("compare.run.settings"), open=False):
            with gr.Row():
                first = gr.Textbox(
                    label=words("compare.run.items"),
                    placeholder=words("compare.run.all"),
                    interactive=True,
                )
                repeats = gr.Textbox(
                    "1",
                    label=words("compare.run.repeats"),
                    info=words("compare.run.repeats_info"),
                    interactive=True,
                )
            models.connection_form()
            self._packs.upload_form()
        self._form: list[Any] = [models.dropdown, self._packs.dropdown, way, first, repeats]
        self._slider = slider
        self._estimate = panel(note(words("compare.run.choose")), elem_id="dg-estimate")
        with gr.Row():
            self._start = gr.Button(words("compare.run.start"), variant="primary")
            self._stop = gr.Button(words("compare.run.stop"), variant="stop", visible=False)
            self._load = gr.UploadButton(words("compare.run.load"), file_count="multiple")
        self._status = panel(elem_id="dg-run-status")

    def wire(self, redraw: Callable[[], View], drawn: Sequence[Any]) -> None:
        """`redraw` shows the library as it now is, in the components `drawn`."""
        self._redraw = redraw
        on, form, pack = self._visit.on, [*self._form, self._slider], self._packs.dropdown
        edited = [field.change for field in self._form]
        on(edited, self._quote, form, [self._estimate], trigger_mode="always_last")
        on(pack.change, self._turn_to, [pack], drawn)
        on(self._start.click, self._run, form, [self._start, self._stop, self._status, *drawn])
        on(self._stop.click, self._halt)
        on(self._load.upload, self._read, [self._load], [self._load, self._status, *drawn])

    def _plan(
        self, chosen: Any, pack_name: Any, way: Any, first: Any, repeats: Any, threshold: Any
    ) -> Plan:
        limits = self._visit.settings.limits
        if not chosen or not isinstance(chosen, list):
            raise UserError("compare.run.choose")
        if len(chosen) > limits.models or way not in (*Prompt, _SWEEP):
            raise UserError("app.not_offered")
        pack = self._packs.open(str(pack_name))
        limit = self._count(first, "items", limits.questions)
        times = self._count(repeats, "repeats", limits.repeats) or 1
        instructions = Instructions(
            Prompt.TOLD if way == _SWEEP else Prompt(way), threshold_of(threshold)
        )
        plan = Plan(
            list(map(self._visit.typed, chosen)), pack, instructions, way == _SWEEP, limit, times
        )
        if plan.calls > limits.calls:
            raise UserError("compare.run.too_many", calls=plan.calls, limit=limits.calls)
        if plan.embedded_calls > limits.embedded_calls:
            raise UserError("compare.run.too_many_embedded", limit=limits.embedded_calls)
        self._library.check_room(plan.runs, plan.calls)
        return plan

    def _count(self, typed: Any, field: str, most: int) -> int | None:
        text = self._visit.typed(typed)
        if text and not (text.isdecimal() and 1 <= int(text) <= most):
            raise UserError(
                "compare.run.bad_count", field=Message(f"compare.run.{field}"), most=most
            )
        return int(text) if text else None

    def _quote(self, *form: Any) -> View:
        words = self._visit.words
        try:
            plan = self._plan(*form)
        except UserError as error:
            return {self._estimate: note(words.say(error.message))}
        cost, unknown = plan.estimate()
        sentences = [words("compare.run.calls", count=plan.calls)]
        if cost:
            sentences.append(words("compare.run.about", cost=dollars(words, cost)))
        if unknown:
            sentences.append(words("compare.run.unpriced", names=", ".join(unknown)))
        if not cost and not unknown:
            sentences.append(words("compare.run.free"))
        return {self._estimate: h("p", " ".join(sentences))}

    def _turn_to(self, pack_name: Any) -> View | None:
        """Show a pack's runs if it has any. Baselines alone would only clear the page."""
        pack = self._packs.open(str(pack_name))
        if pack.name in BUNDLED or pack.fingerprint in self._library.shelves:
            self._library.current = self._library.shelf_of(pack)
            return self._redraw()
        return None

    async def _run(self, *form: Any) -> AsyncIterator[View]:
        if self._busy:
            return
        self._busy, self._stopped = True, False
        try:
            plan = await asyncio.to_thread(self._plan, *form)
            jobs = await asyncio.to_thread(plan.jobs, self._visit.open_model)
            shelf = await asyncio.to_thread(self._library.shelf_of, plan.pack)
            self._said = {}
            self._tasks = [asyncio.create_task(self._work(job, shelf)) for job in jobs]
            yield {self._start: gr.update(visible=False), self._stop: gr.update(visible=True)}
            while not all(task.done() for task in self._tasks):
                yield {self._status: self._progress(jobs)}
                await asyncio.wait(self._tasks, timeout=_REFRESH_SECONDS)
            buttons = {self._start: gr.update(visible=True), self._stop: gr.update(visible=False)}
            yield buttons | await asyncio.to_thread(self._keep, jobs, shelf)
            for task in self._tasks:
                if not task.cancelled():
                    task.result()  # A fault of ours belongs in the log.
        finally:
            await self._halt()
            self._busy = False

    async def _work(self, job: Job, shelf: Shelf) -> None:
        """One model's failure leaves the others running."""
        job.resume = shelf.resume
        try:
            run = await job.prepare(lambda step: self._said.update({job: step}))
            self._said.pop(job, None)
            await job.ask(run)
        except UserError as error:
            self._said[job] = error.message

    async def _halt(self) -> None:
        self._stopped = True
        for task in self._tasks:
            task.cancel()

    def _keep(self, jobs: Sequence[Job], shelf: Shelf) -> View:
        made = [job.run for job in jobs if job.run and job.run.records]
        # Of one model's four thresholds, the rankings show only the last.
        last = {run.header.model: run for run in made}
        for run in made:
            shelf.put(run, show=run is last[run.header.model])
        if made:
            self._library.current = shelf
        ending = note(self._visit.words("compare.run.stopped")) if self._stopped else None
        return {self._status: html(self._progress(jobs), ending, self._saved()), **self._redraw()}

    def _progress(self, jobs: Sequence[Job]) -> Markup:
        words = self._visit.words
        titles = names([Header.of(job.model, job.pack, job.instructions) for job in jobs])
        return html(
            h(
                "div",
                h("span", title),
                h("progress", value=job.done, max=job.calls, aria_label=title),
                h("span", f"{job.done}/{job.calls}"),
                notice(words.say(said)) if (said := self._said.get(job)) else None,
                class_="dg-job",
            )
            for job, title in zip(jobs, titles, strict=True)
        )

    def _saved(self) -> Markup:
        held = [entry for shelf in self._library.shelves.values() for entry in shelf.entries]
        own = [entry for entry in held if not entry.run.recorded and not entry.is_baseline]
        return saved_runs(self._visit, own)

    def _read(self, files: Any) -> View:
        words, lines = self._visit.words, []
        known = [*map(bundled_pack, DEFAULT_PACK.values()), *self._visit.packs.values()]
        for path in map(Path, dict.fromkeys(files or ())):
            try:
                run = read_run(path, path.name)
                self._library.load(run, path.name, known)
                values = {"file": path.name, "model": run.header.model, "pack": run.header.pack}
                lines.append(note("✓ ", words("compare.run.loaded", **values)))
            except UserError as error:
                lines.append(notice(words.say(error.message)))
            finally:
                path.unlink(missing_ok=True)
        return {self._load: None, self._status: html(lines, self._saved()), **self._redraw()}
