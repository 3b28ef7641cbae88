"""Whole pages without Gradio. Each is one request, with its style and script inside."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from markupsafe import Markup
from starlette.responses import HTMLResponse

from dontguess.texts import Words

from ..markup import Content, h

SAFE_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

_STATIC = Path(__file__).parent / "static"
_PARTS = {
    "phone": {"top": "header", "main": "main"},
    "projector": {
        "top": "header",
        "main": "main",
        "detail": "section",
        "status": "div",
        "tools": "div",
        "pace": "div",
        "roster": "dialog",
    },
}


@cache
def _joined(*names: str) -> Markup:
    return Markup("\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names))


def page(
    words: Words, kind: str, *body: Content, live: bool = False, status: int = 200
) -> HTMLResponse:
    """`kind` names the page's own style and, if it is `live`, its script."""
    scripts = [] if kind == "paper" else ["dark.js", *(("live.js", f"{kind}.js") if live else ())]
    script = _joined(*scripts)
    head = h(
        "head",
        Markup(
            '<meta charset="utf-8"><link rel="icon" href="data:,">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
        ),
        h("title", f"dontguess · {words('app.tab.classroom')}"),
        h("style", _joined("../../page.css", "room.css", f"{kind}.css")),
    )
    whole = h("html", head, h("body", *body, h("script", script)), lang=words.language)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline';"
        " img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'"
    )
    return HTMLResponse(f"<!doctype html>{whole}", status, {"Content-Security-Policy": policy})


def live_page(words: Words, kind: str, secret: str | None = None) -> HTMLResponse:
    """Empty parts, which the page's script fills. It is the same for every room, real or not."""
    return page(
        words,
        kind,
        h("p", words("classroom.offline"), id="offline", role="status", hidden=True),
        h("p", id="problem", class_="dg-notice", role="alert", hidden=True),
        (h(tag, id=name) for name, tag in _PARTS[kind].items()),
        h("input", type="hidden", id="handed", value=secret) if secret else None,
        h("noscript", words("classroom.needs_script")),
        live=True,
    )
