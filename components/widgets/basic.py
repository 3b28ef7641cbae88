"""Gradio's components, set up as every tab wants them."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr
from markupsafe import Markup

from dontguess.exam import DEFAULT_THRESHOLD, MAX_THRESHOLD, check_threshold, penalty
from dontguess.texts import UserError, Words

from ..markup import h
from ..visit import View, Visit

_REST_SECONDS = 0.12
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
    """Read its value with `threshold_of`."""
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


def follow_threshold(
    visit: Visit,
    slider: gr.Slider,
    marks: tuple[Callable[[float], View], Sequence[Any]],
    charts: tuple[Callable[[], View], Sequence[Any]],
) -> None:
    """Wire a slider to two handlers, each given with its outputs.

    The marks follow at once. The charts wait until it rests, since Plotly blocks the page to draw.
    """
    moves = 0

    async def mark(value: Any) -> View | None:
        nonlocal moves
        try:
            threshold = threshold_of(value)
        except UserError:  # A number still being typed.
            return None
        moves += 1
        return await asyncio.to_thread(marks[0], threshold)

    async def draw() -> View | None:
        seen = moves
        await asyncio.sleep(_REST_SECONDS)
        return await asyncio.to_thread(charts[0]) if moves == seen else None

    quick: dict[str, Any] = {"queue": False, "preprocess": False}
    marked = visit.on(slider.change, mark, [slider], marks[1], trigger_mode="always_last", **quick)
    visit.on(marked.then, draw, [], charts[1], trigger_mode="multiple", **quick)


def threshold_of(value: Any) -> float:
    try:
        return check_threshold(round(float(value), 2))
    except (TypeError, ValueError):
        raise UserError("exam.bad_threshold") from None


def price(words: Words, threshold: float) -> str:
    """The rule in one line."""
    return words("exam.price", wrong=words.short(-penalty(threshold)))
