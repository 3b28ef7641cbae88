"""Where a text's sentences begin and end."""

import re
from collections.abc import Iterator

from ..replies.quotations import Span

# A single line break ends nothing, since PDFs and plain text wrap their lines, unless a list item,
# a heading or a table's row follows.
_BREAK = re.compile(
    r"(?P<stop>[.!?…][\"'”’»)]{0,3})\s++"
    r"|(?<=[。！？])"
    r"|\n[ \t]*+\n\s*+"
    r"|\n[ \t]*+(?=[|#•]|[-*] |\(?\w{1,3}\) |\d+(?:\.\d+)*\. )"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:mrs?|ms|dr|prof|st|nos?|nr?|artt?|sec|cl|par|pp?|fig|vs|cf|sig|dott|avv|ing|pag|lgs)"
    r"|\b(?-i:[A-Z])|\.[^\W\d]|(?:^|\n|[.!?] ) *\d{1,3}(?:\.\d+)*)\Z",
    re.IGNORECASE,
)
_LOOK_BACK = 16


def sentences(text: str) -> Iterator[Span]:
    start = len(text) - len(text.lstrip())
    for gap in _BREAK.finditer(text, start):
        if gap["stop"] and gap[0].count("\n") < 2 and _goes_on(text, gap):
            continue
        end = gap.end("stop") if gap["stop"] else gap.start()
        if end > start:
            yield start, end
        start = gap.end()
    if (end := len(text.rstrip())) > start:
        yield start, end


def _goes_on(text: str, gap: re.Match[str]) -> bool:
    """Whether a full stop closes only an abbreviation, an initial or a clause's number."""
    if text[gap.end() : gap.end() + 1].islower():
        return True
    return bool(_ABBREVIATION.search(text, max(gap.start() - _LOOK_BACK, 0), gap.start()))
