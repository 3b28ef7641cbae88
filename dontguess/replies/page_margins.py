"""The headers and footers that a document's pages leave in the middle of its sentences."""

import re
from collections import defaultdict
from itertools import pairwise

from . import phrases

_SHORT_LINE = re.compile(r"^.{1,120}$", re.MULTILINE)
_PAGE_NUMBER = re.compile(
    r"^\W*\d{1,4}(?: ?(?:/|of|di) ?\d{1,4})?\W*$"
    r"|(?:^|[-–—|·] ?|  )(?:page|pagina|pag\.|p\.) ?\d{1,4}\s*(?:$|[-–—|·/])"
    r"|\b(?:page|pagina|pag\.) \d{1,4} (?:of|di) \d",
    re.IGNORECASE,
)
_SHORTEST_PAGE = 200


def without_margins(text: str) -> str:
    """With spaces in their place, so that all else stays where it was.

    They are the lines that number a page, or come back a page later with only figures changed.
    """
    places = defaultdict(list)
    for line in _SHORT_LINE.finditer(text):
        places[_shape(line[0])].append(line.start())
    running = {
        shape
        for shape, starts in places.items()
        if min((b - a for a, b in pairwise(starts)), default=0) >= _SHORTEST_PAGE
        # A heading such as "Not covered:" recurs too, and changes the meaning of what follows.
        and not (shape.endswith(":") or phrases.NEGATION.match(shape))
    }

    def blanked(line: re.Match[str]) -> str:
        in_margin = _shape(line[0]) in running or _PAGE_NUMBER.search(line[0])
        return " " * len(line[0]) if in_margin else line[0]

    return _SHORT_LINE.sub(blanked, text)


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())
