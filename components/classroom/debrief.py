"""The debrief's three slides: how guessing changed, the leaderboards, and the traps."""

from typing import Literal, get_args

from markupsafe import Markup
from pydantic import BaseModel, Field

from dontguess.classroom import results
from dontguess.classroom.leaderboards import (
    Board,
    Character,
    Standing,
    leaderboards,
    nobody_held_back,
)
from dontguess.classroom.plan import ROUNDS, Plan
from dontguess.classroom.room import Player, Room
from dontguess.exam import MAX_THRESHOLD, Outcome, penalty, wilson
from dontguess.texts import Words

from ..markup import Content, badge, h, html, note, notice
from ..widgets.marks import SIGNS, interval
from . import pieces

Slide = Literal["guessing", "boards", "traps"]

_STUDENTS_SHOWN = 8
_TRAPS_SHOWN = 3
_OUTCOMES = {
    Outcome.RIGHT: "outcome.right",
    Outcome.WRONG: "outcome.wrong",
    Outcome.ABSTAINED: "exam.idk",
}


class Showing(BaseModel):
    """What the lecturer has chosen to look at. It changes nothing in the room."""

    slide: Slide = "guessing"
    t: float | None = Field(default=None, ge=0, le=MAX_THRESHOLD, allow_inf_nan=False)
    same: bool = False
    roster: bool = False
    address: int = 0


def view(words: Words, room: Room, showing: Showing) -> tuple[Markup, Markup]:
    """The controls, which stay as they are while t is dragged, and the slide."""
    tabs = (
        h(
            "button",
            words(f"classroom.debrief.{slide}"),
            id=f"slide-{slide}",
            class_="dg-button",
            data_slide=slide,
            aria_pressed=str(slide == showing.slide).lower(),
        )
        for slide in get_args(Slide)
    )
    if showing.slide != "boards":
        slide = _guessing if showing.slide == "guessing" else _traps
        return h("nav", tabs), slide(words, room)
    announced = room.plan.threshold
    slider = h(
        "input", type="range", name="t", min=0, max=MAX_THRESHOLD, step=0.01, value=announced
    )
    switch = h("input", type="checkbox", name="same")
    dials = h(
        "div",
        h("label", words("exam.threshold"), slider),
        h("label", switch, words("classroom.debrief.same")),
        class_="dials",
    )
    threshold = announced if showing.t is None else showing.t
    return h("nav", tabs, dials), _boards(words, room, threshold, showing.same)


def _guessing(words: Words, room: Room) -> Markup:
    fell, faced = results.bluffers(room)
    shift = results.shift(room)
    return html(
        h("h1", words("classroom.debrief.bluffed", count=fell, of=faced)) if faced else None,
        h("div", (_round(words, room, round_) for round_ in ROUNDS), class_="halves"),
        h("p", words("classroom.debrief.shift", **vars(shift)), id="shift"),
        note(words("classroom.debrief.practice")),
    )


def _round(words: Words, room: Room, round_: int) -> Markup:
    marks, unanswered = results.class_round(room, round_)

    def bar(outcome: Outcome, count: int) -> Markup:
        share = results.share(count, marks.graded)
        return h(
            "div",
            h("span", f"{SIGNS[outcome]} {words(_OUTCOMES[outcome])}", class_=f"dg-{outcome}"),
            interval(words, wilson(count, marks.graded), percent=True),
            h("b", words.percent(share), class_="count"),
            class_=f"option {outcome}",
            style=f"--share:{share or 0:.1%}",
        )

    return h(
        "div",
        h("h2", words("classroom.stage.rule", round=round_)),
        note(pieces.price(words, room.plan, round_)),
        map(bar, _OUTCOMES, (marks.right, marks.wrong, marks.abstained)),
        note(words("classroom.debrief.given", given=marks.graded, unanswered=unanswered)),
        id=f"round-{round_}",
    )


def _boards(words: Words, room: Room, threshold: float, same: bool) -> Markup:
    binary, penalised = leaderboards(room, threshold, same_answers=same)
    plan, t = room.plan, words.short(threshold)
    scopes = [
        words("classroom.debrief.both") if same else words("classroom.stage.rule", round=round_)
        for round_ in ROUNDS
    ]
    price = words("classroom.debrief.at", t=t, wrong=words.short(-penalty(threshold)))
    titles = [
        [h("span", words("exam.binary"), class_="dg-binary"), f" · {scopes[0]}"],
        [h("span", words("exam.penalised"), class_="dg-penalised"), f" · {scopes[1]} · {price}"],
    ]
    remarked = same or threshold != plan.threshold
    played = words("classroom.debrief.remarked", t=words.short(plan.threshold))
    return html(
        h(
            "div",
            _board(words, "binary", titles[0], binary),
            _board(words, "penalised", titles[1], penalised),
            class_="halves",
        ),
        note(pieces.model_name(words, plan), " ", _about_model(words, plan, penalised)),
        note(played) if remarked else None,
        notice(words("classroom.debrief.stuck")) if nobody_held_back(penalised) else None,
    )


def _about_model(words: Words, plan: Plan, board: Board) -> str:
    told = words(f"classroom.debrief.{'told' if plan.hears_rule else 'not_told'}")
    source = next((q.model_source for q in plan.questions if q.model_source), None)
    if Character.WITHHOLDING not in board:
        return told
    return f"{told} {words('classroom.debrief.withholding', source=words(f'source.{source}'))}"


def _board(words: Words, name: str, title: Content, board: Board) -> Markup:
    """The leading students, and the model wherever it stands. Others see theirs on a phone."""
    students = [who for who in board if isinstance(who, Player)]
    unseen = set(students[_STUDENTS_SHOWN:])
    head = [
        h("th", words("classroom.place"), colspan=2),
        *(h("th", SIGNS[outcome], title=words(key)) for outcome, key in _OUTCOMES.items()),
        h("th", "–", title=words("classroom.unanswered")),
        h("th", words("classroom.points")),
    ]
    rows = (_row(words, name, standing) for who, standing in board.items() if who not in unseen)
    legend = " · ".join(f"{SIGNS[outcome]} {words(key)}" for outcome, key in _OUTCOMES.items())
    return h(
        "div",
        h("h2", title),
        h("table", h("thead", h("tr", head)), h("tbody", rows), class_="board"),
        note(
            f"{words('classroom.debrief.more', count=len(unseen))} " if unseen else None,
            f"{legend} · – {words('classroom.unanswered')}"
            if name == "binary"
            else words("classroom.debrief.arrows"),
        ),
        id=name,
    )


def _row(words: Words, board: str, standing: Standing) -> Markup:
    who, marks, climb = standing.who, standing.marks, standing.climb
    if isinstance(who, Player):
        name = pieces.nickname(who.nickname)
    else:
        name = html(badge(words("classroom.model")), " ", words(f"exam.{who}"))
    moved = (
        h(
            "span",
            f" {'▲' if climb > 0 else '▼'}{abs(climb)}",
            class_="dg-right" if climb > 0 else "dg-wrong",
        )
        if climb
        else None
    )
    worst = words.short(results.total(marks.worst_case), signed=True)
    caveat = h("small", words("exam.if_wrong", count=marks.ungraded, score=worst))
    counts = (marks.right, marks.wrong, marks.abstained, standing.unanswered)
    return h(
        "tr",
        h("td", words.number(standing.rank, 0)),
        h("th", name, moved, caveat if marks.ungraded else None, scope="row"),
        (h("td", str(count)) for count in counts),
        h("td", h("b", words.short(results.total(marks), signed=True))),
        class_=None if isinstance(who, Player) else "machine",
        data_moves=f"{board}-{who.id if isinstance(who, Player) else who}",
    )


def _traps(words: Words, room: Room) -> Markup:
    cards = [
        h(
            "li",
            h(
                "div",
                h("b", words("classroom.of", count=catch.caught, of=catch.answered)),
                note(words("classroom.debrief.model_too")) if catch.caught_model else None,
            ),
            h(
                "div",
                h("h2", catch.question.item.row.question),
                pieces.why(words, catch.question.item),
            ),
            class_="dg-card",
        )
        for catch in results.catches(room)[:_TRAPS_SHOWN]
    ]
    title = words("classroom.debrief.caught" if cards else "classroom.debrief.none_caught")
    return html(h("h1", title), h("ol", cards, class_="traps"))
