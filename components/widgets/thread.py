"""A conversation in bubbles.

Gradio's Chatbot has two speakers, reads each message as Markdown again on every repaint, and gives
screen readers its raw HTML.
"""

from typing import Literal

from markupsafe import Markup

from dontguess.texts import Words

from ..markup import Content, h


def bubble(
    words: Words,
    who: Literal["host", "model", "you"],
    *content: Content,
    name: str = "",
    **attributes: object,
) -> Markup:
    """A speaker with a `name` has it written above their words."""
    speaker = h("p", name, class_="dg-speaker", aria_hidden="true") if name else None
    label = name or words(f"app.speaker.{who}")
    return h("article", speaker, *content, class_=f"dg-{who}", aria_label=label, **attributes)


def thread(words: Words, *bubbles: Content, **attributes: object) -> Markup:
    label = words("app.conversation")
    return h("div", *bubbles, class_="dg-thread", role="log", aria_label=label, **attributes)
