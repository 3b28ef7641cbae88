"""Choosing models, and giving the keys and addresses that they need."""

from collections.abc import Iterator, Sequence
from typing import Any

import gradio as gr
from markupsafe import Markup

from dontguess.models import BASELINES
from dontguess.models.embedded import EMBEDDED
from dontguess.models.remote.providers import PROVIDERS, split_name

from ..markup import html, note
from ..visit import View, Visit
from .basic import panel


class ModelPicker:
    """A dropdown of models. Pass what it holds to `Visit.open_model`.

    With `most` above 1 it holds a list of up to that many names. `chat_only` leaves out baselines.
    """

    def __init__(
        self, visit: Visit, value: str | Sequence[str], *, most: int = 1, chat_only: bool = False
    ) -> None:
        self._visit = visit
        self._baselines = () if chat_only else tuple(BASELINES)
        self._listed = self._choices()
        self.dropdown = gr.Dropdown(
            self._listed,
            value=value if isinstance(value, str) else list(value),
            label=visit.words("models.label", count=most),
            multiselect=most > 1,
            max_choices=most if most > 1 else None,
            allow_custom_value=True,
            interactive=True,
        )

    def connection_form(self) -> None:
        """The fields for a key and a server's address, wherever the tab folds its settings."""
        _ConnectionForm(self._visit, self)

    def relisted(self) -> View:
        """The dropdown's new choices, if a server has reported models since it was last drawn."""
        before, self._listed = self._listed, self._choices()
        return {} if before == self._listed else {self.dropdown: gr.update(choices=self._listed)}

    def _choices(self) -> list[tuple[str, str]]:
        words, offered = self._visit.words, self._visit.access.offered()
        return [
            *((words("models.keyless", name=n.removeprefix("local/")), n) for n in EMBEDDED),
            *((name, name) for name, keyed in offered.items() if not keyed),
            *((name, name) for name in self._baselines),
            *((words("models.keyed", name=name), name) for name, keyed in offered.items() if keyed),
        ]


class _ConnectionForm:
    """What is given here serves all of the visitor's tabs."""

    def __init__(self, visit: Visit, picker: ModelPicker) -> None:
        self._visit, self._picker = visit, picker
        words, access = visit.words, visit.access
        first = access.providers[0]
        with gr.Column(elem_classes="dg-connection"):
            with gr.Row():
                self._provider = gr.Dropdown(
                    [(PROVIDERS[name].label, name) for name in access.providers],
                    value=first,
                    label=words("models.provider"),
                    filterable=False,
                    interactive=True,
                    min_width=130,
                )
                self._key = gr.Textbox(
                    label=words("models.key"),
                    type="password",
                    html_attributes=gr.InputHTMLAttributes(autocomplete="off"),
                    interactive=True,
                    min_width=130,
                )
                self._address = gr.Textbox(
                    label=words("models.address"),
                    max_lines=1,
                    visible=visit.settings.takes_addresses,
                    min_width=220,
                    **self._address_box(first),
                )
            with gr.Row():
                connect = gr.Button(words("models.connect"), size="md", scale=0, min_width=110)
                self._forget = gr.Button(
                    words("models.forget"),
                    size="md",
                    scale=0,
                    min_width=110,
                    visible=bool(access.links),
                )
            self._status = panel(self._held())
        fields = [self._provider, self._key, self._address]
        shown = [self._status, self._forget, picker.dropdown]
        given = [connect.click, self._key.submit, self._address.submit]
        visit.on(given, self._connect, fields, [self._key, self._address, *shown])
        visit.on(self._forget.click, self._forget_all, outputs=shown)
        visit.on(visit.tab_changed, self._view, outputs=shown)
        visit.on(self._provider.change, self._fit_address, [self._provider], [self._address])
        visit.on(picker.dropdown.change, self._follow, [picker.dropdown, self._provider], fields)

    async def _connect(self, provider: str, key: str, address: str) -> View:
        visit = self._visit
        await visit.access.connect(provider, visit.typed(key), visit.typed(address))
        return self._view() | {self._key: "", self._address: ""}

    def _forget_all(self) -> View:
        self._visit.access.links.clear()
        return self._view()

    def _follow(self, chosen: Any, shown: str) -> View | None:
        """Turn to the provider of the model just chosen, dropping what was typed for another."""
        name = chosen[-1] if isinstance(chosen, list) and chosen else chosen
        provider = split_name(str(name))[0]
        if provider == shown or provider not in self._visit.access.providers:
            return None
        return {self._provider: provider, self._key: "", self._address: ""}

    def _fit_address(self, provider: str) -> View | None:
        if provider not in PROVIDERS:
            return None
        box = self._address_box(provider)
        return {self._address: gr.update(**(box if box["interactive"] else box | {"value": ""}))}

    def _address_box(self, provider: str) -> dict[str, Any]:
        takes = self._visit.access.takes_address(provider)
        hint = PROVIDERS[provider].usual_address or self._visit.words("models.optional")
        return {"placeholder": hint if takes else "", "interactive": takes}

    def _view(self) -> View:
        forget = gr.update(visible=bool(self._visit.access.links))
        return {self._status: self._held(), self._forget: forget, **self._picker.relisted()}

    def _held(self) -> Markup:
        return html(map(note, self._sentences()))

    def _sentences(self) -> Iterator[str]:
        words, access, settings = self._visit.words, self._visit.access, self._visit.settings
        for name, provider in PROVIDERS.items():
            if (link := access.links.get(name)) and (address := link.connection.api_base):
                key = "models.serves" if link.reported else "models.serves_unlisted"
                values = {"address": address, "count": len(link.reported), "prefix": name}
                yield "✓ " + words(key, provider=provider.label, **values)
            elif link:
                yield "✓ " + words("models.key_held", provider=provider.label)
            elif access.has_environment_key(name):
                yield words("models.key_in_environment", provider=provider.label)
        if settings.public and settings.host_models:
            names, budget = ", ".join(settings.host_models), words.number(settings.visitor_budget)
            yield words("models.host_pays", names=names, budget=budget)
        yield words("models.privacy")
