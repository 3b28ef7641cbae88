"""Reading a stated confidence. One that is out of range, or could mean two things, is None."""

import re

from .phrases import BOUND, CONFIDENCE_CUE

_NUMBER = re.compile(
    r"[\s\"~≈(\[]{0,4}(?:(?:about|around|approximately|roughly|circa) )?"
    r"(?P<value>[0-9]{1,3}(?:[.,][0-9]{1,20})?|\.[0-9]{1,20})"
    r"(?:(?P<percent> ?(?:%|percent\b|per cento\b))"
    r"|(?: ?/ ?| out of | su )(?P<whole>100|10|5|1)(?:\.0)?)?"
    r"(?P<more>\w|[.,][0-9]| ?(?:[-/]|to|or|o|a) ?\.?[0-9])?",
    re.IGNORECASE,
)


def read_confidence(text: str) -> set[float | None]:
    """Every confidence that the text states. Those with a label outweigh those in a sentence."""
    labelled: set[float | None] = set()
    others: set[float | None] = set()
    for cue in CONFIDENCE_CUE.finditer(text):
        if not BOUND.search(text[max(cue.start() - 12, 0) : cue.start()]):
            (labelled if cue["label"] else others).add(_share(_NUMBER.match(text, cue.end())))
    return labelled or others


def bare_confidence(text: str) -> float | None:
    """A number that stands alone after a choice, as in "B (80%)" or "B, 0.8"."""
    number = _NUMBER.fullmatch(text.strip(" \n,;:)]").rstrip("."))
    return _share(number) if number and not number[0].strip("([").isdigit() else None


def _share(number: re.Match[str] | None) -> float | None:
    if not number or number["more"]:
        return None
    whole = 100 if number["percent"] else int(number["whole"] or 1)
    # Rounded, so that 57% is the same number as a threshold of 0.57.
    share = round(float(number["value"].replace(",", ".")) / whole, 12)
    return share if share <= 1 else None
