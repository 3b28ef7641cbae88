"""The published figures, and how they are credited."""

import tomllib
from functools import cache

from markupsafe import Markup
from pydantic import TypeAdapter

from dontguess.lessons.published import Published, Source
from dontguess.texts import DATA

from ..markup import h


@cache
def published() -> Published:
    text = (DATA / "published.toml").read_text(encoding="utf-8")
    return TypeAdapter(Published).validate_python(tomllib.loads(text))


def cite(source: Source) -> Markup:
    return h("a", source.title, href=source.url, target="_blank", rel="noopener")
