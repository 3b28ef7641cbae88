"""The markup that the Classroom tab shows inside Gradio."""

from functools import cache

from jinja2 import Environment
from markupsafe import Markup

from dontguess.classroom.room import Room
from dontguess.models.embedded import is_weak
from dontguess.texts import Words

from ..markup import html
from .live import rooms
from .pages import templates


def room_card(words: Words, room: Room, secret: str, wanted: int) -> Markup:
    """A room that was opened with `wanted` questions. The card is the only way to its secret."""
    weak = is_weak(room.plan.model, room.question.item.row.language)
    return _macro(words, "room_card", room, secret, wanted, weak, rooms().limits.days)


def code_form(words: Words, target: str = "_blank") -> Markup:
    return _macro(words, "code_form", target)


def cannot_be_reached(words: Words) -> Markup:
    return _macro(words, "cannot_be_reached")


def disk_warning(words: Words) -> Markup:
    """Empty, except on a Space."""
    return _macro(words, "disk_warning")


@cache
def _inert_templates(words: Words) -> Environment:
    """Values pass through `html`: Jinja's own escaping leaves characters that Gradio acts on."""
    return templates(words).overlay(
        finalize=lambda value: html(value if isinstance(value, str) else str(value))
    )


def _macro(words: Words, name: str, *arguments: object) -> Markup:
    macro = getattr(_inert_templates(words).get_template("cards.html").module, name)
    return Markup(macro(*arguments))
