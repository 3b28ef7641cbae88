"""The parts that the pictures are made of."""

from collections.abc import Mapping

from markupsafe import Markup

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
