"""Gradio's components, set up as every tab wants them."""

from collections.abc import Callable
from typing import Any

import gradio as gr
from markupsafe import Markup

from ...exam import DEFAULT_THRESHOLD, MAX_THRESHOLD, check_threshold, penalty
from ...texts import UserError, Words
from ..markup import h
from ..visit import Visit

_REPORT_PICKS = """
(props.within ? element.closest(props.within) : element).addEventListener("click", ({ target }) => {
  const picked = target.closest("[data-pick]");
  if (picked) trigger("click", { pick: picked.dataset.pick });
});
"""


def panel(content: str = "", *, picks_within: str = "", **options: Any) -> gr.HTML:
    """A place for markup. Its `click` fires for elements with `data_pick`: see `picked`.

    They are those inside it, or inside the ancestor that the selector `picks_within` names.
    """
    return gr.HTML(content, js_on_load=_REPORT_PICKS, within=picks_within, **options)


def picked(event: gr.EventData) -> str:
    """The `data_pick` that was clicked in a panel. It comes from the browser: check it."""
    return str(getattr(event, "pick", ""))


def chart(figure: Any = None, **options: Any) -> gr.Plot:
    return gr.Plot(figure, show_label=False, container=False, elem_classes="dg-chart", **options)


def chat(messages: Any = None, **options: Any) -> gr.Chatbot:
    """A chat whose messages are each one element made by `h`."""
    bare: dict[str, Any] = {"show_label": False, "buttons": [], "feedback_options": None}
    return gr.Chatbot(messages, latex_delimiters=[], elem_classes="dg-chat", **bare | options)


def download_link(visit: Visit, label: str, filename: str, make: Callable[[], bytes]) -> Markup:
    """`filename` is the app's own choice, never outside text."""
    return h("a", label, href=visit.offer(filename, make), download=filename, class_="dg-button")


def threshold_slider(words: Words, value: float = DEFAULT_THRESHOLD, **options: Any) -> gr.Slider:
    """Listen to its `change` with `trigger_mode="always_last"`, and read it with `threshold_of`."""
    return gr.Slider(
        0,
        MAX_THRESHOLD,
        value,
        step=0.01,
        label=words("exam.threshold"),
        interactive=True,
        elem_classes="dg-threshold",
        **options,
    )


def threshold_of(value: Any) -> float:
    try:
        return check_threshold(round(float(value), 2))
    except (TypeError, ValueError):
        raise UserError("exam.bad_threshold") from None


def price(words: Words, threshold: float) -> str:
    """The rule in one line."""
    return words("exam.price", wrong=words.short(-penalty(threshold)))
