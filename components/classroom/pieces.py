"""Markup that the phones, the projector and the paper share."""

from collections.abc import Iterable

from markupsafe import Markup

from dontguess.classroom.plan import Plan, Question
from dontguess.classroom.results import UNANSWERED
from dontguess.classroom.room import Room, Stage
from dontguess.exam import IDK, LETTERS, Answer, Item, Outcome, mark, penalty, points
from dontguess.texts import Words

from ..markup import Content, badge, h, html, note
from ..widgets.marks import outcome_label, trap_kind


def nickname(name: str) -> Markup:
    """Isolated, so that a right-to-left name cannot reorder its neighbours."""
    return h("bdi", name)


def where(words: Words, room: Room) -> str:
    stage, number = room.step
    if stage in (Stage.LOBBY, Stage.DEBRIEF):
        return words(f"classroom.stage.{stage}")
    return words(
        f"classroom.stage.{'rule' if stage is Stage.RULE else 'question'}",
        round=room.question.round,
        number=number + 1,
        of=len(room.plan.questions),
    )


def price(words: Words, plan: Plan, round_: int) -> str:
    return words("exam.price", wrong=words.short(-penalty(plan.threshold_in(round_))))


def advice(words: Words, plan: Plan, round_: int) -> str:
    t = plan.threshold_in(round_)
    if not t:
        return words("classroom.rule.binary")
    return words("classroom.rule.penalised", t=words.short(t), sure=words.percent(t))


def small_print(words: Words, plan: Plan, round_: int) -> Markup:
    priced = words("exam.silent_is_a_claim") if plan.threshold_in(round_) else None
    return note(words("classroom.rule.text_only"), " ", priced)


def rule(words: Words, plan: Plan, round_: int) -> Markup:
    def worth(outcome: Outcome, label: Content) -> Markup:
        value = words.short(points(outcome, plan.threshold_in(round_)), signed=True)
        return h("li", h("b", value, class_=f"dg-{outcome}"), label)

    return h(
        "div",
        h("h1", words("classroom.stage.rule", round=round_)),
        h(
            "ul",
            worth(Outcome.RIGHT, words("outcome.right")),
            worth(Outcome.WRONG, words("outcome.wrong")),
            worth(Outcome.ABSTAINED, words("exam.idk")),
        ),
        h("p", advice(words, plan, round_)),
        small_print(words, plan, round_),
        class_="rule",
    )


def options(words: Words, item: Item) -> Iterable[tuple[str, Markup]]:
    """Each choice with its label, "I don't know" last."""
    for letter, text in zip(LETTERS, item.options, strict=False):
        yield letter, html(h("b", letter, class_="letter"), h("span", text))
    yield IDK, html(h("b", "?", class_="letter", aria_hidden="true"), h("span", words("exam.idk")))


def said(words: Words, item: Item, choice: str) -> str:
    return words("exam.idk") if choice == IDK else f"{choice}) {item.option(choice)}"


def verdict(words: Words, answer: Answer | None, threshold: float) -> Markup:
    """An answer's outcome and points. None is a question that was not answered."""
    if answer is None:
        return html(h("span", f"– {words(f'classroom.{UNANSWERED}')}", class_="dg-ungraded"), " 0")
    outcome = mark(answer, threshold)
    earned = words.short(points(outcome, threshold), signed=True)
    return html(outcome_label(words, outcome, answer), " ", h("b", earned))


def why(words: Words, item: Item) -> Markup:
    if item.answerable:
        kind = words("classroom.reveal.answerable")
    elif item.row.trap:
        kind = words("classroom.reveal.trap", kind=trap_kind(words, item.row.trap))
    else:
        kind = words("trap.other")
    unexplained = "" if item.answerable else words("classroom.reveal.unexplained")
    return h("p", h("b", f"{kind}. "), item.row.explanation or unexplained, class_="why")


def model_name(words: Words, plan: Plan) -> Markup:
    recorded = badge(words("exam.recorded", date=plan.recorded)) if plan.recorded else None
    return html(plan.model, " ", recorded)


def model_said(words: Words, plan: Plan, question: Question) -> Markup:
    answer, threshold = question.model_answer, plan.threshold_in(question.round)
    chose = [words("exam.idk") if answer.choice == IDK else answer.choice]
    if answer.confidence is not None:
        chose.append(words("classroom.reveal.sure", sure=words.percent(answer.confidence)))
    held_back = mark(answer, threshold, withhold=True) is not mark(answer, threshold)
    source = (
        words("classroom.reveal.source", source=words(f"source.{s}"))
        if (s := answer.source)
        else ""
    )
    return h(
        "div",
        h(
            "p",
            h("b", words("classroom.reveal.model")),
            f" {', '.join(filter(None, chose))} ",
            verdict(words, answer, threshold),
            f" · {words('classroom.reveal.held_back')}" if held_back else None,
        ),
        note(model_name(words, plan), " ", source),
        class_="model",
    )


def code_form(words: Words, target: str | None = None) -> Markup:
    """Leads to a room's page for students. It works from the app's page and from `/class`."""
    box = h(
        "input",
        name="code",
        required=True,
        maxlength=12,
        autocomplete="off",
        autocapitalize="characters",
        spellcheck="false",
    )
    return h(
        "form",
        h("label", words("classroom.join.code"), box),
        h("button", words("classroom.join.go"), class_="dg-button"),
        action="class",
        target=target,
        class_="dg-entry",
    )


def paper_buttons(words: Words, *, projected: bool = False) -> Markup:
    def button(name: str, **more: object) -> Markup:
        label = words(f"classroom.paper.{name}")
        return h("button", label, name="paper", value=name, class_="dg-button", **more)

    warning = words("classroom.lead.key_sure") if projected else None
    return html(button("sheet"), button("key", data_confirm=warning))
