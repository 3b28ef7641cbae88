"""What the lecturer projects. The class reads it too, so it holds no key before the reveal."""

import os
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from dontguess.classroom.results import UNANSWERED, choices, share
from dontguess.classroom.room import Room, Stage
from dontguess.exam import Item, Outcome
from dontguess.texts import Words

from ..markup import Content, h, html, note, notice
from ..widgets.marks import outcome_label, passage_with_evidence
from . import debrief, pieces

_NAMES_SHOWN = 30


def tag(room: Room) -> str:
    """Changes whenever the projector needs a new view."""
    newest = next(reversed(room.players.values())).id if room.players else 0
    return f"{room.position}.{len(room.players)}.{newest}.{room.answered}.{room.locked:d}"


def view(room: Room, addresses: list[str], showing: debrief.Showing) -> dict[str, Any]:
    words, stage = Words(room.plan.language), room.step.stage
    address = f"{addresses[showing.address % len(addresses)]}/class" if addresses else ""
    detail = html()
    match stage:
        case Stage.LOBBY:
            main, detail = _lobby(words, room, address, len(addresses) > 1), _arrivals(room)
        case Stage.RULE:
            main = pieces.rule(words, room.plan, room.question.round)
        case Stage.ASK:
            main = _ask(words, room)
        case Stage.REVEAL:
            main = _reveal(words, room)
        case Stage.DEBRIEF:
            main, detail = debrief.view(words, room, showing)
    late = h("span", _spoken(address), " ", h("b", room.code)) if stage is not Stage.LOBBY else None
    parts = {
        "offline": html(words("classroom.offline")),
        "top": html(h("b", pieces.where(words, room)), late),
        "main": main,
        "detail": detail,
        "status": _status(words, room),
        "tools": _tools(words, room),
        "pace": _pace(words, room),
        "roster": _roster(words, room) if showing.roster else html(),
    }
    return {"tag": tag(room), "order": [room.position, 0], "parts": parts}


def cannot_be_reached(words: Words) -> Markup:
    return notice(
        words("classroom.lobby.loopback"), " ", h("code", "dontguess serve --host 0.0.0.0")
    )


def disk_warning(words: Words) -> Markup | None:
    return notice(words("classroom.lobby.space")) if "SPACE_ID" in os.environ else None


def _spoken(address: str) -> str:
    return address.removeprefix("https://").removeprefix("http://")


@lru_cache(maxsize=16)
def _qr_code(link: str) -> str:
    import segno

    return segno.make(link, error="m", micro=False).svg_data_uri(light="white", omitsize=True)


def _button(label: str, **attributes: object) -> Markup:
    return h("button", label, **{"type": "button", "class_": "dg-button", **attributes})


def _lobby(words: Words, room: Room, address: str, has_others: bool) -> Markup:
    link, plan = f"{address}/{room.code}", room.plan
    way_in: Content
    if address:
        way_in = [
            h("p", words("classroom.lobby.go_to")),
            h("p", h("a", _spoken(address), href=link, target="_blank"), id="address"),
        ]
    else:
        trial = h("a", words("classroom.lobby.try"), href=f"../{room.code}", target="_blank")
        way_in = [cannot_be_reached(words), h("p", trial)]
    return h(
        "div",
        h("img", src=_qr_code(link), alt=words("classroom.lobby.qr")) if address else None,
        h(
            "div",
            way_in,
            h("p", words("classroom.join.code")),
            h("p", room.code, id="code"),
            note(words("classroom.lobby.against"), " ", pieces.model_name(words, plan)),
            note(f"{plan.pack}: {plan.card}" if plan.card else plan.pack),
            _button(words("classroom.lobby.other"), id="other-address") if has_others else None,
            disk_warning(words),
        ),
        class_="lobby",
    )


def _arrivals(room: Room) -> Markup:
    newest = list(room.players.values())[: -_NAMES_SHOWN - 1 : -1]
    return h("ul", (h("li", pieces.nickname(p.nickname)) for p in newest), class_="names")


def _halves(left: Content, right: Content) -> Markup:
    return h("div", h("div", left), h("div", right), class_="halves")


def _ask(words: Words, room: Room) -> Markup:
    item = room.question.item
    return h(
        "div",
        _halves(
            h("p", item.row.passage, class_="passage"),
            [
                h("h2", item.row.question),
                (h("div", label, class_="option") for _, label in pieces.options(words, item)),
                note(pieces.price(words, room.plan, room.question.round)),
            ],
        ),
        class_="large",
    )


def _reveal(words: Words, room: Room) -> Markup:
    question, counts = room.question, choices(room, room.step.number)
    item, twin = question.item, question.twin
    bars = (
        h(
            "div",
            label,
            outcome_label(words, Outcome.RIGHT) if choice == item.key else None,
            h("span", words("classroom.reveal.lure"), class_="dg-badge")
            if choice == item.lure
            else None,
            h("b", str(counts[choice]), class_="count"),
            class_="option key" if choice == item.key else "option",
            style=f"--share:{share(counts[choice], room.answered) or 0:.1%}",
            data_choice=choice,
        )
        for choice, label in pieces.options(words, item)
    )
    passage = passage_with_evidence([item, twin] if twin else [item])
    return _halves(
        [h("p", passage, class_="passage"), _twin(words, twin) if twin else None],
        [
            h("h2", item.row.question),
            bars,
            note(f"{words('classroom.unanswered')}: {counts[UNANSWERED]}"),
            pieces.why(words, item),
            pieces.model_said(words, room.plan, question),
        ],
    )


def _twin(words: Words, twin: Item) -> Markup:
    return h(
        "div",
        note(words("classroom.reveal.twin")),
        h("p", h("b", twin.row.question)),
        h("p", twin.option(twin.key), " ", outcome_label(words, Outcome.RIGHT)),
        pieces.why(words, twin),
        class_="dg-card twin",
    )


def _status(words: Words, room: Room) -> Markup:
    present = len(room.players)
    if room.step.stage is Stage.ASK:
        count = words("classroom.lead.answered", count=room.answered, of=present)
    else:
        count = words("classroom.lead.players", count=present)
    return html(h("b", count), f" · {words('classroom.lead.locked')}" if room.locked else None)


def _pace(words: Words, room: Room) -> Markup:
    if room.step.stage is Stage.DEBRIEF:
        return _button(words("classroom.lead.export"), data_export=f"class-{room.code}.csv")
    coming = room.steps[room.position_after(skip=False)].stage
    label = "start" if room.step.stage is Stage.LOBBY else coming
    return _button(
        words(f"classroom.lead.to.{label}"), id="next", data_do="next", data_on=room.position
    )


def _tools(words: Words, room: Room) -> Markup:
    can_skip = room.position_after(skip=True) != room.position_after(skip=False)
    door = "unlock" if room.locked else "lock"
    papers = pieces.paper_buttons(words, projected=True)
    menu = [
        _button(words("classroom.lead.roster"), id="open-roster"),
        _button(words(f"classroom.lead.{door}"), data_do=door),
        _button(words("classroom.lead.skip"), data_do="skip", data_on=room.position)
        if can_skip
        else None,
        _button(words("classroom.lead.copy"), id="copy", data_done=words("classroom.lead.copied")),
        h("form", papers, method="post", action="paper", target="_blank"),
        _button(words("classroom.lead.export"), data_export=f"class-{room.code}.csv")
        if room.revealed and room.step.stage is not Stage.DEBRIEF
        else None,
        _button(
            words("classroom.lead.delete"),
            data_do="delete",
            data_confirm=words("classroom.lead.delete_sure"),
        ),
    ]
    return h("details", h("summary", words("classroom.lead.tools")), h("div", menu))


def _roster(words: Words, room: Room) -> Markup:
    players = (
        h(
            "li",
            pieces.nickname(player.nickname),
            _button(
                words("classroom.lead.remove"),
                data_do="remove",
                data_on=player.id,
                data_confirm=words("classroom.lead.remove_sure", name=player.nickname),
            ),
        )
        for player in reversed(room.players.values())
    )
    close = h("button", words("classroom.lead.close"), class_="dg-button", id="close-roster")
    title = h("h2", words("classroom.lead.players", count=len(room.players)))
    return html(h("form", title, close, method="dialog"), h("ul", players))
