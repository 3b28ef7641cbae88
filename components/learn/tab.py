"""Six lessons, one on screen at a time."""

import gradio as gr
from markupsafe import Markup

from ..markup import h, html
from ..visit import View, Visit
from ..widgets.basic import picked
from .birthdays import Birthdays
from .dilemma import Dilemma
from .helps import Helps
from .judging import Judging
from .leaderboards import Leaderboards
from .lesson import Lesson
from .price import Price

LESSONS: tuple[type[Lesson], ...] = (Dilemma, Price, Leaderboards, Birthdays, Judging, Helps)

# Any button in the tab can name a lesson. The address follows, and focus returns to the top.
_FOLLOW_LESSONS = """
document.addEventListener("click", ({ target }) => {
  const name = target.closest("#learn [data-lesson]")?.dataset.lesson;
  if (!name) return;
  const address = new URL(location);
  address.searchParams.set("tab", "learn");
  address.searchParams.set("lesson", name);
  history.replaceState(null, "", address);
  element.querySelector(`[data-lesson="${name}"]`).focus({ preventScroll: true });
  scrollTo(0, 0);
  trigger("click", { pick: name });
});
"""


def render(visit: Visit) -> None:
    names = [lesson.name for lesson in LESSONS]
    linked = visit.link.get("lesson", "")
    first = linked if linked in names else names[0]

    def contents(current: str) -> Markup:
        steps = (
            h(
                "button",
                h("b", str(number)),
                h("span", visit.words(f"learn.{name}.short")),
                data_lesson=name,
                aria_current="step" if name == current else None,
            )
            for number, name in enumerate(names, 1)
        )
        title = visit.words(f"learn.{current}.title")
        return html(h("nav", steps, aria_label=visit.words("learn.lessons")), h("h2", title))

    top = gr.HTML(contents(first), js_on_load=_FOLLOW_LESSONS, elem_id="learn-contents")
    pages: dict[str, gr.Column] = {}
    for lesson, following in zip(LESSONS, [*names[1:], None], strict=True):
        name = lesson.name
        with gr.Column(visible=name == first, elem_id=f"learn-{name}") as pages[name]:
            lesson(visit, following)

    def turn(event: gr.EventData) -> View | None:
        if (chosen := picked(event)) not in pages:
            return None
        shown: View = {page: gr.update(visible=name == chosen) for name, page in pages.items()}
        return shown | {top: contents(chosen)}

    visit.on(top.click, turn, [], [top, *pages.values()], queue=False, trigger_mode="multiple")
