"""The user's text: pasted or uploaded, with a word on where it goes."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

import gradio as gr

from dontguess.authoring.documents import read_document
from dontguess.settings import MAX_DOCUMENT_CHARACTERS, MAX_DOCUMENT_PAGES
from dontguess.texts import UserError

from ..markup import html, note, notice
from ..visit import View
from ..widgets.basic import panel
from .bench import Bench


class Source:
    def __init__(self, bench: Bench) -> None:
        self._visit = visit = bench.visit
        self._last = ""
        words = visit.words
        self.box = gr.Textbox(
            label=words("probe.source.label"),
            placeholder=words("probe.source.placeholder"),
            lines=4,
            max_lines=4,
            autoscroll=False,
            interactive=True,
            elem_id="probe-text",
        )
        with gr.Row(elem_id="probe-upload"):
            upload = gr.UploadButton(
                words("probe.source.upload"), size="sm", scale=0, min_width=190
            )
            with gr.Column(min_width=280):
                self._destination = panel(self._where(bench.models.value))
        self._read = panel(elem_id="probe-read")

        visit.on(upload.upload, self._upload, [upload], [self.box, self._read, upload])
        self._button = upload
        visit.on(bench.models.change, self._redirect, [bench.models], [self._destination])

    def text(self, typed: str | None) -> str:
        text = self._visit.typed(typed, MAX_DOCUMENT_CHARACTERS)
        if not text:
            raise UserError("probe.source.missing")
        if text != self._last:  # So that many questions share one copy of a long text.
            self._last = text
        return self._last

    async def _upload(self, uploaded: str | None) -> AsyncIterator[View]:
        if uploaded:
            # Started first, so that the file is deleted even if the visitor leaves now.
            reading = asyncio.get_running_loop().run_in_executor(None, self._take, Path(uploaded))
            yield {self._read: note(self._visit.words("probe.source.reading"))}
            yield await reading

    def _take(self, path: Path) -> View:
        words = self._visit.words
        try:
            document = read_document(path)
        except UserError as error:
            problem = words("probe.source.refused", name=path.name, problem=error.message)
            return {self._read: notice(problem), self._button: None}
        finally:
            path.unlink(missing_ok=True)
        read = note(words("probe.source.read", name=path.name, count=len(document.text)))
        warnings = (notice(words.say(warning)) for warning in document.warnings)
        return {self.box: document.text, self._read: html(read, warnings), self._button: None}

    def _redirect(self, names: list[str] | None) -> View:
        return {self._destination: self._where(names)}

    def _where(self, names: list[str] | None) -> str:
        words, settings = self._visit.words, self._visit.settings
        remote = [str(name) for name in names or () if str(name).partition("/")[0] != "local"]
        where = "probe.source.sent" if remote else "probe.source.stays"
        limits = {"pages": MAX_DOCUMENT_PAGES, "megabytes": settings.limits.megabytes}
        return note(
            words("probe.source.limits", millions=MAX_DOCUMENT_CHARACTERS // 10**6, **limits),
            " ",
            words(where, models=", ".join(remote)),
            " ",
            words("probe.source.forgotten"),
        )
