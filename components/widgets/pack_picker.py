"""Choosing a pack, uploading one, and taking one away."""

from itertools import count
from pathlib import Path
from typing import Any

import gradio as gr

from dontguess.packs import BUNDLED, DEFAULT_PACK, Pack, bundled_pack
from dontguess.packs.decoding import read_file
from dontguess.packs.reading import read_pack
from dontguess.settings import MAX_UPLOADED_PACKS
from dontguess.texts import UserError, printable

from ..markup import html, note, notice
from ..visit import View, Visit
from .basic import panel
from .pack_preview import download_links, preview


class PackPicker:
    """A dropdown of the bundled packs and the visitor's own. Listen to `dropdown.change`.

    A pack newly added to `visit.packs`, in any tab, becomes the chosen one.
    """

    def __init__(self, visit: Visit, value: str | None = None) -> None:
        self._visit = visit
        self._limits = visit.settings.limits
        self._newest = None if value else self._newest_now()
        self.first = self._newest or self.open(value or DEFAULT_PACK[visit.words.language])
        """The pack chosen when the tab is built."""
        self._shown = self.first.name
        self.dropdown = gr.Dropdown(
            self._names(),
            value=self.first.name,
            label=visit.words("packs.label"),
            filterable=False,
            interactive=True,
        )
        visit.on(visit.tab_changed, self._catch_up, [], [self.dropdown])

    def upload_form(self) -> None:
        """The upload, its preview and the template, wherever the tab folds its settings."""
        visit, words = self._visit, self._visit.words
        self._preview = panel(preview(words, self.first), elem_classes="dg-pack-preview")
        self._upload = gr.UploadButton(
            words("packs.upload.button"), size="md", elem_classes="dg-pack-upload"
        )
        self._problem = panel(visible=False, elem_classes="dg-pack-problem")
        self._links = panel(self._small_print(self.first))
        shown: list[Any] = [self.dropdown, self._preview, self._problem, self._links]
        visit.on(self._upload.upload, self._receive, [self._upload], [*shown, self._upload])
        visit.on(
            self.dropdown.change, self._show, [self.dropdown], shown, trigger_mode="always_last"
        )

    def open(self, name: str) -> Pack:
        """The pack that the dropdown's value names. It may download: call it off the event loop."""
        if name in BUNDLED:
            return bundled_pack(name)
        if not isinstance(name, str) or name not in self._visit.packs:
            raise UserError("app.not_offered")
        return self._visit.packs[name]

    def _names(self) -> list[str]:
        return [*BUNDLED, *self._visit.packs]

    def _newest_now(self) -> Pack | None:
        return next(reversed(self._visit.packs.values()), None)

    def _catch_up(self) -> View:
        newest = self._newest_now()
        if newest is None or newest is self._newest:
            return {}
        self._newest = newest
        return {self.dropdown: gr.update(choices=self._names(), value=newest.name)}

    def _show(self, name: str) -> View:
        if name == self._shown:
            return {}
        try:
            pack = self.open(name)
        except UserError as error:  # The dropdown must not name a pack that is not in use.
            return {self.dropdown: self._shown} | self._refusal(error)
        self._shown = name
        return {
            self._preview: preview(self._visit.words, pack),
            self._problem: gr.update(visible=False),
            self._links: self._small_print(pack),
        }

    def _receive(self, uploaded: str | None) -> View:
        if not uploaded:
            return {}
        path, packs = Path(uploaded), self._visit.packs
        stem = printable(path.name[:60]).strip()
        names = (stem if n == 1 else f"{stem} ({n})" for n in count(1))
        name = next(name for name in names if name not in self._names())
        try:
            packs[name] = read_pack(name, read_file(path, self._limits), self._limits)
        except UserError as error:
            return {self._upload: None} | self._refusal(error)
        finally:
            path.unlink(missing_ok=True)
        for old in [name for name, pack in packs.items() if pack.row_numbers][:-MAX_UPLOADED_PACKS]:
            del packs[old]
        return {self._upload: None} | self._catch_up() | self._show(name)

    def _refusal(self, error: UserError) -> View:
        said = notice(self._visit.words.say(error.message))
        return {self._problem: gr.update(value=said, visible=True)}

    def _small_print(self, pack: Pack) -> str:
        limits = {"megabytes": self._limits.megabytes, "uploads": MAX_UPLOADED_PACKS}
        hint = note(self._visit.words("packs.upload.hint", **limits))
        return html(hint, download_links(self._visit, pack, self.open))
