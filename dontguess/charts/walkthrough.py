"""The Walkthrough's two pictures."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from ..exam import Tally
from ..exam.trends import THRESHOLDS
from ..texts import Words
from .style import BINARY, MUTED, PENALISED, RIGHT, against_t, figure, line

_HEIGHT = 215
_STROKES = {
    "answered": (PENALISED, "solid"),
    "withholding": (RIGHT, "dash"),
    "you": (MUTED, "dot"),
}


def item_by_item(words: Words, tallies: Sequence[Tally]) -> go.Figure:
    """Both running scores, with the gap between them shaded."""
    counts = [tally.items for tally in tallies]
    binary = line(words("exam.binary"), counts, [t.binary for t in tallies], BINARY)
    penalised = line(
        words("exam.penalised"), counts, [t.penalised for t in tallies], PENALISED, "dash"
    )
    few = len(counts) <= 12
    points = {"mode": "lines+markers" if few else "lines"}
    gap = {"fill": "tonexty", "fillcolor": "rgba(232,113,10,0.12)"}
    return figure(
        words,
        [binary | points, penalised | points | gap],
        x={"title": words("walk.chart.questions"), "dtick": 1 if few else None},
        y={"title": words("walk.chart.so_far")},
        height=_HEIGHT,
        hovermode="x",
    )


def penalised_against_t(
    words: Words, curves: Mapping[str, Sequence[float | None]], threshold: float
) -> go.Figure:
    """Each curve runs over `THRESHOLDS`. The axis stops short of the plunge towards t = 1."""
    here = [curve[THRESHOLDS.index(threshold)] or 0 for curve in curves.values()]
    lines = [
        line(words(f"walk.chart.{who}"), THRESHOLDS, curve, *_STROKES[who])
        for who, curve in curves.items()
    ]
    floor = min(-1.1, *here) * 1.15
    return against_t(words, lines, threshold, [floor, 1.1], height=_HEIGHT, hovermode="x")
