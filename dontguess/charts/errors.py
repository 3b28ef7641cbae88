"""Error against the share answered, as Compare and the report both draw it."""

from collections.abc import Iterable, Mapping
from math import ceil

from ..exam.cutoff import error_curve, surest
from ..runs.board import Entry
from .frames import Axis, Frame, Point

_QUARTERS = (0, 0.25, 0.5, 0.75, 1)


def error_lines(entries: Iterable[Entry]) -> dict[Entry, list[Point]]:
    """A line for each run that has confidences, from its surest tenth: fewer are only noise."""
    lines, drawn = {}, set()
    for entry in sorted(entries, key=lambda entry: entry.withhold):
        if entry.has_confidence and entry.run not in drawn:
            drawn.add(entry.run)
            if curve := error_curve(entry.answers.values()):
                steady = curve[curve.index(surest(curve)) :]
                lines[entry] = [(kept.answered, kept.error) for kept in steady]
    return lines


def error_frame(lines: Mapping[Entry, list[Point]]) -> Frame:
    worst = max((error for line in lines.values() for _, error in line), default=0)
    top = max(1, ceil(worst / 0.2)) * 0.2
    return Frame(Axis(0, 1, _QUARTERS), Axis(0, top, [top * share for share in _QUARTERS]))
