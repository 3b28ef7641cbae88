"""One visitor's stay: their language, keys and packs, and how their tabs' events are wired."""

import asyncio
import inspect
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import gradio as gr
from gradio.blocks import Block
from gradio.events import Dependency

from dontguess.models import Model
from dontguess.models.access import Access
from dontguess.packs import Pack
from dontguess.settings import Settings
from dontguess.texts import UserError, Words

from .markup import html
from .origin import is_relayed, network_of

Trigger = Callable[..., Dependency]
View = dict[Block, Any]
"""What a handler returns: new values or updates, for just the components that change."""
# Without `show_progress_on`, the browser copies the state of every output on every event.
QUIET: dict[str, Any] = {
    "api_visibility": "private",
    "show_progress": "hidden",
    "show_progress_on": [],
}
BUILDING: ContextVar[gr.Tab] = ContextVar("the tab being built")


@dataclass(eq=False)
class Visit:
    words: Words
    settings: Settings
    request: gr.Request
    """The request that opened the page."""
    packs: dict[str, Pack] = field(default_factory=dict)
    """Packs that this visitor uploaded or drafted, by name, the newest last."""
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    last_seen: float = field(default_factory=time.monotonic)
    downloads: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    access: Access = field(init=False, repr=False)

    def __post_init__(self) -> None:
        headers = dict(self.request.headers)
        if is_relayed(headers):
            self.settings = replace(self.settings, public=True)
        self.access = Access(self.settings, network_of(self.request.client.host, headers))

    @property
    def tab_changed(self) -> Trigger:
        """Fires when the visitor comes back to the tab being built.

        Tabs cannot share an event: each render replaces the listeners that others gave it.
        """
        return BUILDING.get().select

    @property
    def link(self) -> Mapping[str, str]:
        """The query of the address that was opened. Anyone can write one: check every value."""
        return dict(self.request.query_params)

    def open_model(self, name: str, language: str) -> Model:
        """A model that this visitor may use, or a `UserError` that says why not."""
        return self.access.open(name, language)

    def typed(self, text: str | None, limit: int | None = None) -> str:
        """Text from a box, trimmed, and refused if it is past the limit."""
        text, limit = str(text or "").strip(), limit or self.settings.max_typed_characters
        if len(text) > limit:
            raise UserError("app.too_long", length=len(text), limit=limit)
        return text

    def offer(self, filename: str, make: Callable[[], bytes]) -> str:
        """An address at which this visitor can download what `make` returns. No file is kept."""
        self.downloads[filename] = make
        return f"visit/{self.token}/{filename}"

    def on(
        self,
        triggers: Trigger | Sequence[Trigger],
        handler: Callable[..., Any],
        inputs: Sequence[Any] = (),
        outputs: Sequence[Any] = (),
        **options: Any,
    ) -> Dependency:
        """Wire a handler, which returns or yields a `View` (None changes nothing).

        A plain function runs in a thread; a coroutine or async generator on the event loop. It
        gets the inputs' values, then the event's data if it has a parameter named `event`. A
        `UserError` is shown as a sentence. `options` are those of `gr.on`.
        """
        wants_event = "event" in inspect.signature(handler).parameters

        def bound(event: gr.EventData, values: Sequence[Any]) -> Callable[[], Any]:
            return lambda: handler(*values, **({"event": event} if wants_event else {}))

        async def once(event: gr.EventData, *values: Any) -> Any:
            call = bound(event, values)
            with self._handling():
                is_async = inspect.iscoroutinefunction(handler)
                return self._shown(await (call() if is_async else asyncio.to_thread(call)))
            return gr.skip()

        async def stream(event: gr.EventData, *values: Any) -> AsyncIterator[Any]:
            # Gradio streams each step as edits, which the browser makes in place to the last one.
            # A table or chart that it has yet to draw would be emptied by a step that leaves it
            # out, so those are wrapped, and no empty step follows the last.
            silent = True
            with self._handling():
                async with aclosing(bound(event, values)()) as views:
                    async for view in views:
                        silent = False
                        yield self._shown({c: _wrapped(c, v) for c, v in (view or {}).items()})
            if silent:
                yield gr.skip()

        listen = partial(gr.on, list(triggers)) if isinstance(triggers, Sequence) else triggers
        wired: Dependency = listen(
            stream if inspect.isasyncgenfunction(handler) else once,
            list(inputs),
            list(outputs),
            # Gradio would otherwise keep a queue for every handler of every visitor, for ever.
            concurrency_id="visits",
            **QUIET | options,
        )
        return wired

    def _shown(self, view: View | None) -> Any:
        self.last_seen = time.monotonic()
        return view or gr.skip()

    @contextmanager
    def _handling(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            gr.Warning(html(self.words.say(error.message)), title=self.words("app.warning"))


def _wrapped(component: Block, value: Any) -> Any:
    bare = isinstance(component, gr.Dataframe | gr.Plot) and not isinstance(value, dict)
    return gr.update(value=value) if bare else value
