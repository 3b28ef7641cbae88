"""The parts that the pictures are made of. Gradio patches markup in place, so a part that keeps
its position in the markup glides when its style changes."""

from collections.abc import Callable, Iterable, Mapping

from markupsafe import Markup

from dontguess.charts.lessons import Frame, Point
from dontguess.exam import Outcome
from dontguess.lessons.leaderboards import AnswerRates
from dontguess.lessons.published import Citation
from dontguess.texts import Words

from ..markup import Content, badge, h, html, note
from ..widgets.marks import SIGNS

GRADED = (Outcome.RIGHT, Outcome.WRONG, Outcome.ABSTAINED)
_ROOM_FOR_LABEL = 14


def cite(source: Citation) -> Markup:
    return h("a", source.title, href=source.url, target="_blank", rel="noopener")


def grouped(words: Words, number: int) -> str:
    return f"{number:,}".replace(",", words("learn.thousands_mark"))


def rule(text: str) -> Markup:
    """The marking in force, to stand beneath the slider that sets it."""
    return h("p", text, class_="learn-rule")


def headline(*content: Content) -> Markup:
    """What the picture shows as it stands. It is read out when it changes."""
    return h("p", *content, class_="learn-headline", role="status")


def provenance(words: Words, kind: str, *content: Content) -> Markup:
    return note(badge(words(f"learn.provenance.{kind}")), " ", *content)


def tabs(labels: Mapping[str, str], chosen: str | None) -> Markup:
    buttons = (
        h("button", label, data_pick=name, aria_pressed=str(name == chosen).lower())
        for name, label in labels.items()
    )
    return h("div", buttons, class_="learn-tabs")


def legend(words: Words) -> Markup:
    keys = (
        h("span", h("i", SIGNS[outcome], class_=f"learn-{outcome}"), words(f"learn.key.{outcome}"))
        for outcome in GRADED
    )
    return h("div", keys, class_="learn-legend")


def answers_bar(words: Words, result: AnswerRates) -> Markup:
    """A model's answers, split into right, wrong and abstained."""

    def label(outcome: Outcome, share: float) -> Markup:
        """The space and the % are in spans, which a narrow screen hides."""
        return html(SIGNS[outcome], h("span", " "), words.number(share, 0), h("span", "%"))

    shares = zip(GRADED, (result.right, result.wrong, result.abstained), strict=True)
    parts = (
        h(
            "i",
            label(outcome, share) if share >= _ROOM_FOR_LABEL else None,
            class_=f"learn-{outcome}",
            style=f"width:{share:.2f}%",
            title=f"{words(f'learn.key.{outcome}')}: {words.number(share, 1)}%",
        )
        for outcome, share in shares
    )
    return h("div", parts, class_="learn-bar")


class Plot:
    """Lines stretch with the box, in SVG. Dots and words are laid over them, at a fixed size."""

    def __init__(self, frame: Frame, style: str) -> None:
        self._frame, self._style = frame, style
        self._shapes: list[Markup] = []
        self._overlay: list[Markup] = []
        for tick in frame.y.ticks:
            self.line([(frame.x.low, tick), (frame.x.high, tick)], "grid" if tick else "zero")

    def line(self, points: Iterable[Point], style: str) -> None:
        self._shapes.append(h("polyline", points=self._frame.path(points), class_=style))

    def area(self, points: Iterable[Point], style: str) -> None:
        self._shapes.append(h("polygon", points=self._frame.path(points), class_=style))

    def mark(self, point: Point, style: str, text: str = "") -> None:
        left, top = self._frame.place(point)
        place = f"left:{left}%;top:{top}%"
        self._overlay.append(h("div", h("span", text), class_=f"mark {style}", style=place))

    def draw(
        self, y_title: str, x_title: str, x: Callable[[float], str], y: Callable[[float], str]
    ) -> Markup:
        """`x` and `y` write the ticks of each axis."""
        frame = self._frame
        for tick in frame.x.ticks:
            self.mark((tick, frame.y.low), "tick below", x(tick))
        for tick in frame.y.ticks:
            self.mark((frame.x.low, tick), "tick left", y(tick))
        shapes = h("svg", self._shapes, viewBox="0 0 100 100", preserveAspectRatio="none")
        box = h(
            "div",
            shapes,
            self._overlay,
            class_=f"learn-plot {self._style}",
            role="img",
            aria_label=f"{y_title} / {x_title}",
        )
        return html(
            h("p", f"↑ {y_title}", class_="learn-axis"),
            box,
            h("p", f"{x_title} →", class_="learn-axis learn-across"),
        )
