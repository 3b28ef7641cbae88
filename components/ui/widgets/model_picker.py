"""Choosing models."""

from collections.abc import Sequence

import gradio as gr

from ...models import BASELINES
from ...models.embedded import EMBEDDED
from ..visit import Visit


class ModelPicker:
    """A dropdown of models. Pass what it holds to `Visit.open_model`.

    With `most` above 1 it holds a list of up to that many names. `chat_only` leaves out baselines.
    """

    def __init__(
        self, visit: Visit, value: str | Sequence[str], *, most: int = 1, chat_only: bool = False
    ) -> None:
        self.dropdown = gr.Dropdown(
            [*EMBEDDED, *(() if chat_only else BASELINES)],
            value=value if isinstance(value, str) else list(value),
            label=visit.words("models.label", count=most),
            multiselect=most > 1,
            max_choices=most if most > 1 else None,
            allow_custom_value=True,
            interactive=True,
        )

    def connection_form(self) -> None:
        """The fields for a key and a server's address, wherever the tab folds its settings."""
