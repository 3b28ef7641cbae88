"""Choosing a pack."""

import gradio as gr

from ...packs import BUNDLED, DEFAULT_PACK, Pack, bundled_pack
from ...texts import UserError
from ..visit import Visit


class PackPicker:
    """A dropdown of the bundled packs and the visitor's own. Listen to `dropdown.change`.

    A pack newly added to `visit.packs`, in any tab, becomes the chosen one.
    """

    def __init__(self, visit: Visit, value: str | None = None) -> None:
        self._visit = visit
        self.first = bundled_pack(value or DEFAULT_PACK[visit.words.language])
        """The pack chosen when the tab is built."""
        self.dropdown = gr.Dropdown(
            list(BUNDLED), value=self.first.name, label=visit.words("packs.label"), interactive=True
        )

    def upload_form(self) -> None:
        """The upload, its preview and the template, wherever the tab folds its settings."""

    def open(self, name: str) -> Pack:
        """The pack that the dropdown's value names. It may download: call it off the event loop."""
        if name in self._visit.packs:
            return self._visit.packs[name]
        if name not in BUNDLED:
            raise UserError("app.not_offered")
        return bundled_pack(name)
