"""What a live page is sent: its parts, a tag that changes when they do, and their order in time."""

from typing import Any, Literal

from markupsafe import escape
from pydantic import BaseModel, Field

from dontguess.classroom.room import Player, Room
from dontguess.exam import MAX_THRESHOLD
from dontguess.texts import Words

from .pages import templates


class ProjectorOptions(BaseModel):
    """What the lecturer has chosen to look at. It changes nothing in the room."""

    slide: Literal["guessing", "boards", "traps"] = "guessing"
    t: float | None = Field(default=None, ge=0, le=MAX_THRESHOLD, allow_inf_nan=False)
    same: bool = False
    roster: bool = False
    address: int = 0


def phone_tag(room: Room) -> str:
    return str(room.position)


def projector_tag(room: Room) -> str:
    newest = next(reversed(room.players.values())).id if room.players else 0
    return f"{room.position}.{len(room.players)}.{newest}.{room.answered}.{room.locked:d}"


def phone_view(room: Room, player: Player | None, *, was_in: bool = False) -> dict[str, Any]:
    """Someone who has not joined gets no tag, which tells their page to stop asking."""
    draw = _macros(room, "phone-parts.html")
    view = _view(room, top=draw.top(room, player), main=draw.main(room, player, was_in))
    if not player:
        return view
    return view | {"tag": phone_tag(room), "order": [room.position, len(player.choices)]}


def projector_view(room: Room, addresses: list[str], options: ProjectorOptions) -> dict[str, Any]:
    draw = _macros(room, "projector-parts.html")
    address = f"{addresses[options.address % len(addresses)]}/class" if addresses else ""
    view = _view(
        room,
        top=draw.top(room, address),
        main=draw.main(room, options, address, len(addresses) > 1),
        detail=draw.detail(room, options),
        status=draw.status(room),
        tools=draw.tools(room),
        pace=draw.pace(room),
        roster=draw.roster(room) if options.roster else "",
    )
    return view | {"tag": projector_tag(room), "order": [room.position, 0]}


def _macros(room: Room, name: str) -> Any:
    return templates(Words(room.plan.language)).get_template(name).module


def _view(room: Room, **parts: str) -> dict[str, Any]:
    """`parts` holds the markup for each of the page's elements, by its id."""
    language = room.plan.language
    offline = escape(Words(language)("classroom.offline"))
    return {"language": language, "parts": {"offline": offline, **parts}}
