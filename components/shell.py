"""The frame around the tabs.

A tab is imported and built when a visitor first opens it, by its `render(visit)`. So it costs
nothing at start-up, is built in the visitor's language, and can keep that visitor's state in
ordinary Python objects that no other visitor's handlers can reach.
"""

from importlib import import_module
from typing import Any

import gradio as gr

from dontguess.texts import LANGUAGES, Words

from .markup import h
from .server import App
from .visit import BUILDING, QUIET, Trigger, Visit

TABS = ("walkthrough", "compare", "probe", "learn", "classroom")


def build() -> App:
    app = App()
    with app:
        header = gr.HTML(_header(Words()), elem_id="dg-header", js_on_load=None)
        tabs: dict[str, gr.Tab] = {}
        opened = {name: gr.State(False) for name in TABS[1:]}
        with gr.Tabs(elem_id="dg-tabs", overflow_behavior="wrap") as bar:
            for name in TABS:
                with gr.Tab(Words()(f"app.tab.{name}"), id=name, elem_id=name) as tabs[name]:
                    # A state changes only once, where a tab is selected again and again.
                    first = opened[name].change if name in opened else app.load
                    _render_on(first, name, app, tabs[name])
        for name, state in opened.items():
            tabs[name].select(lambda: True, None, state, **QUIET)

        def greet(request: gr.Request) -> dict[Any, Any]:
            visit = _visit(app, request)
            view: dict[Any, Any] = {header: _header(visit.words, visit.token)}
            view |= {tab: gr.Tab(visit.words(f"app.tab.{name}")) for name, tab in tabs.items()}
            if (linked := visit.link.get("tab")) in opened:
                view |= {bar: gr.Tabs(selected=linked), opened[linked]: True}
            return view

        app.load(greet, None, [header, bar, *tabs.values(), *opened.values()], **QUIET)
    return app


def _render_on(trigger: Trigger, name: str, app: App, tab: gr.Tab) -> None:
    def render(request: gr.Request) -> None:
        BUILDING.set(tab)
        import_module(f".{name}.tab", __package__).render(_visit(app, request))

    # One at a time: Gradio reads a session's handlers while a second render would be adding some.
    alone: dict[str, Any] = {"concurrency_id": "render", "concurrency_limit": 1}
    gr.render([], [trigger], show_progress="hidden", **alone)(render)


def _visit(app: App, request: gr.Request) -> Visit:
    newcomer = Visit(Words(_language(request)), app.settings, request)
    return app.visits.by_session.setdefault(str(request.session_hash), newcomer)


def _language(request: gr.Request) -> str:
    """The link's language, or else the first of the browser's that the app speaks."""
    browser = dict(request.headers).get("accept-language", "").split(",")
    wishes = [dict(request.query_params).get("lang", ""), *browser]
    return next((code for wish in wishes if (code := wish.strip()[:2].lower()) in LANGUAGES), "en")


def _header(words: Words, token: str | None = None) -> str:
    switch = (
        h("a", code.upper(), href=f"?lang={code}", data_language=code, lang=code)
        if code != words.language
        else h("b", code.upper(), aria_current="true")
        for code in LANGUAGES
    )
    ended = h("dialog", h("p", words("app.expired")), h("a", words("app.reload"), href=""))
    return h(
        "header",
        h("h1", "dontguess"),
        h("p", words("app.tagline")),
        h("nav", switch),
        ended,
        data_visit=token,
        lang=words.language,
    )
