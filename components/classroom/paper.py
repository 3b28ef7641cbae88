"""A room's questions on paper, and their key, for when the Wi-Fi fails."""

from collections.abc import Callable

from markupsafe import Markup

from dontguess.classroom.plan import ROUNDS, Plan, Question
from dontguess.texts import Words

from ..markup import Content, h, html, note
from . import pieces


def sheet(words: Words, plan: Plan) -> Markup:
    def asked(question: Question) -> Content:
        item = question.item
        boxes = (h("div", "☐ ", label) for _, label in pieces.options(words, item))
        return h("p", item.row.passage), h("h2", item.row.question), h("div", boxes, class_="boxes")

    return _rounds(words, plan, "sheet", h("p", words("classroom.paper.blanks")), asked)


def key(words: Words, plan: Plan) -> Markup:
    def explained(question: Question) -> Content:
        item, twin = question.item, question.twin
        return (
            h("h2", item.row.question),
            h("p", words("classroom.reveal.key", said=pieces.said(words, item, item.key))),
            pieces.why(words, item),
            note(f"{words('classroom.reveal.twin')}: {twin.row.question} {twin.option(twin.key)}")
            if twin
            else None,
            pieces.model_said(words, plan, question),
        )

    return _rounds(words, plan, "key", None, explained)


def _rounds(
    words: Words, plan: Plan, name: str, preface: Content, show: Callable[[Question], Content]
) -> Markup:
    """Each round starts a page, so that the second rule can be handed out after the first round."""
    return html(
        h(
            "section",
            h(
                "h1",
                f"{words(f'classroom.paper.{name}')} · {words('classroom.stage.rule', round=r)}",
            ),
            h("p", h("b", pieces.price(words, plan, r)), ". ", pieces.advice(words, plan, r)),
            pieces.small_print(words, plan, r),
            preface,
            h(
                "ol",
                (
                    h("li", show(q), value=n)
                    for n, q in enumerate(plan.questions, 1)
                    if q.round == r
                ),
            ),
            note(f"dontguess · {plan.pack}. {plan.card}"),
        )
        for r in ROUNDS
    )
