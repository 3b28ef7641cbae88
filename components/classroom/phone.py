"""What a student sees. Until the reveal it is made from the passage, question and options alone."""

from typing import Any

from markupsafe import Markup

from dontguess.classroom.leaderboards import announced_boards
from dontguess.classroom.plan import ROUNDS, Question
from dontguess.classroom.results import tally_of, total
from dontguess.classroom.room import Player, Room, Stage
from dontguess.exam import chosen
from dontguess.settings import MAX_NICKNAME
from dontguess.texts import Words

from ..markup import h, html, note, notice, table
from ..widgets.marks import passage_with_evidence
from . import pieces


def tag(room: Room) -> str:
    """Changes when every phone needs a new view."""
    return str(room.position)


def view(room: Room, player: Player | None, *, was_in: bool = False) -> dict[str, Any]:
    words = Words(room.plan.language)
    parts = {"offline": html(words("classroom.offline"))}
    if not player:
        parts |= {"top": html(h("b", "dontguess"), room.code), "main": _door(words, was_in)}
        return {"parts": parts}
    screens = {
        Stage.LOBBY: _lobby,
        Stage.RULE: _rule,
        Stage.ASK: _ask,
        Stage.REVEAL: _reveal,
        Stage.DEBRIEF: _results,
    }
    parts["top"] = html(pieces.nickname(player.nickname), h("span", pieces.where(words, room)))
    parts["main"] = screens[room.step.stage](words, room, player)
    order = [room.position, len(player.choices)]
    return {"tag": tag(room), "order": order, "parts": parts}


def entrance(words: Words, problem: str) -> Markup:
    title = h("h1", words("classroom.join.title"))
    return h("main", title, notice(problem) if problem else None, pieces.code_form(words))


def _door(words: Words, removed: bool) -> Markup:
    box = h("input", name="nickname", required=True, maxlength=MAX_NICKNAME, autocomplete="off")
    return html(
        notice(words("classroom.error.removed")) if removed else None,
        h("h1", words("classroom.join.title")),
        h(
            "form",
            h("label", words("classroom.join.nickname"), box),
            h("button", words("classroom.join.go"), class_="dg-button"),
            class_="dg-entry",
        ),
        note(words("classroom.join.privacy")),
    )


def _lobby(words: Words, room: Room, player: Player) -> Markup:
    return html(h("h1", words("classroom.phone.in")), h("p", words("classroom.phone.wait")))


def _rule(words: Words, room: Room, player: Player) -> Markup:
    return pieces.rule(words, room.plan, room.question.round)


def _ask(words: Words, room: Room, player: Player) -> Markup:
    number, item = room.step.number, room.question.item
    tapped = player.choices.get(number)
    buttons = (
        h(
            "button",
            label,
            class_="option",
            data_choice=choice,
            aria_pressed=str(choice == tapped).lower(),
        )
        for choice, label in pieces.options(words, item)
    )
    return html(
        h("p", item.row.passage, class_="passage"),
        h("h2", item.row.question),
        h("fieldset", buttons, data_number=number, disabled=bool(tapped)),
        h(
            "p",
            words("classroom.phone.saved" if tapped else "classroom.phone.first_tap"),
            id="receipt",
            role="status",
            data_sending=words("classroom.phone.sending"),
        ),
        note(pieces.price(words, room.plan, room.question.round)),
    )


def _marked(words: Words, room: Room, question: Question, choice: str | None) -> Markup:
    item = question.item
    answer = chosen(item, choice) if choice else None
    mistaken = choice and choice != item.key
    return html(
        h(
            "p",
            pieces.verdict(words, answer, room.plan.threshold_in(question.round)),
            class_="verdict",
        ),
        h("h2", item.row.question),
        h("p", words("classroom.phone.yours", said=pieces.said(words, item, choice)))
        if choice and mistaken
        else None,
        h("p", words("classroom.reveal.key", said=pieces.said(words, item, item.key))),
    )


def _reveal(words: Words, room: Room, player: Player) -> Markup:
    question = room.question
    so_far = words.short(total(tally_of(room, player, question.round)), signed=True)
    return html(
        _marked(words, room, question, player.choices.get(room.step.number)),
        pieces.why(words, question.item),
        h("p", passage_with_evidence([question.item]), class_="passage"),
        h("p", h("b", words("classroom.phone.so_far", points=so_far)), id="so-far"),
    )


def _results(words: Words, room: Room, player: Player) -> Markup:
    columns = []
    for round_, board in zip(ROUNDS, announced_boards(room), strict=True):
        marks, standing = tally_of(room, player, round_), board.get(player)
        place = (
            words("classroom.of", count=standing.rank, of=len(board))
            if standing
            else words.short(None)
        )
        unanswered = len(room.counted(round_)) - marks.items
        counts = (marks.right, marks.wrong, marks.abstained, unanswered)
        columns.append([h("b", words.short(total(marks), signed=True)), place, *map(str, counts)])
    names = ["classroom.points", "classroom.place", "outcome.right", "outcome.wrong"]
    names += ["exam.idk", "classroom.unanswered"]
    answers = (
        h("li", _marked(words, room, question, player.choices.get(number)), class_="dg-card")
        for number, question in room.counted(*ROUNDS).items()
    )
    return html(
        h("h1", words("classroom.phone.results")),
        table(
            ["", *(words("classroom.stage.rule", round=round_) for round_ in ROUNDS)],
            zip(map(words, names), *columns, strict=True),
        ),
        h("ol", answers, class_="answers"),
    )
