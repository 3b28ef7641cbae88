"""Probe: does this model make things up about my text? Four tools, one on screen at a time."""

import gradio as gr

from dontguess.models.embedded import default_embedded
from dontguess.settings import MAX_PROBED_MODELS
from dontguess.texts import UserError, Words

from ..markup import h
from ..visit import View, Visit
from ..widgets.basic import panel
from ..widgets.model_picker import ModelPicker
from .ask import Ask
from .bench import Bench
from .draft import Draft
from .experiments import Facts, Letters
from .source import Source

EXAMPLES = {"ask": ["text"], "draft": [], "facts": ["famous", "invented"], "letters": ["word"]}
_ON_A_TEXT = ("ask", "draft")
# On a phone an example's result is below the screen, so scroll to it when it starts to arrive.
_REVEAL = """() => new MutationObserver((_, observer) => {
  if (!document.querySelector("#probe-%(tool)s section")) return;
  observer.disconnect();
  dgShow("#probe-%(tool)s .probe-log", "#probe-%(tool)s button.primary");
}).observe(document.querySelector("#probe-%(tool)s .probe-log"), { childList: true, subtree: true })
"""


def render(visit: Visit) -> None:
    words = visit.words
    first = linked if (linked := visit.link.get("tool")) in EXAMPLES else "ask"
    chooser = gr.Radio(
        [(words(f"probe.{tool}.name"), tool) for tool in EXAMPLES],
        value=first,
        label=words("probe.tool"),
        container=False,
        interactive=True,
        elem_id="probe-tools",
    )
    intros = {tool: panel(_intro(words, tool), visible=tool == first) for tool in EXAMPLES}
    for tool, intro in intros.items():  # Wired first, since an event's listeners take turns.
        intro.click(None, js=_REVEAL % {"tool": tool}, api_visibility="private")
    with gr.Row(elem_id="probe-models"):
        with gr.Column(min_width=280):
            default = [default_embedded(words.language)]
            picker = ModelPicker(visit, default, most=MAX_PROBED_MODELS, chat_only=True)
        with gr.Column(min_width=280), gr.Accordion(words("probe.connect"), open=False):
            picker.connection_form()
    bench = Bench(visit, picker.dropdown)
    with gr.Column(visible=first in _ON_A_TEXT, elem_id="probe-source") as text:
        source = Source(bench)

    def body(tool: str) -> gr.Column:
        return gr.Column(visible=tool == first, elem_id=f"probe-{tool}")

    bodies = {}
    with body("ask") as bodies["ask"]:
        Ask(bench, source, intros["ask"])
    with body("draft") as bodies["draft"]:
        Draft(bench, source)
    with body("facts") as bodies["facts"]:
        Facts(bench, intros["facts"])
    with body("letters") as bodies["letters"]:
        Letters(bench, intros["letters"])

    def choose(chosen: str) -> View:
        if chosen not in EXAMPLES:
            raise UserError("app.not_offered")
        view: View = {text: gr.update(visible=chosen in _ON_A_TEXT)}
        for tool in EXAMPLES:
            view |= {
                part: gr.update(visible=tool == chosen) for part in (intros[tool], bodies[tool])
            }
        return view

    visit.on(
        chooser.change,
        choose,
        [chooser],
        [text, *intros.values(), *bodies.values()],
        trigger_mode="always_last",
    )


def _intro(words: Words, tool: str) -> str:
    examples = (
        h(
            "button",
            words(f"probe.try.{name}"),
            data_pick=name,
            class_=f"dg-button probe-try-{name}",
        )
        for name in EXAMPLES[tool]
    )
    return h("div", h("p", words(f"probe.{tool}.intro")), h("div", examples), class_="probe-intro")
