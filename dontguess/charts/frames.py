"""Where things go in a picture that is markup, in per cent of a box.

Unlike a Plotly figure, it needs no script, repaints under a moving slider, glides from one state
to the next, and keeps its text the same size on a phone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[float]

    def along(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


@dataclass(frozen=True)
class Frame:
    x: Axis
    y: Axis

    def place(self, point: Point) -> Point:
        """From the left, and from the top."""
        return self.x.along(point[0]), round(100 - self.y.along(point[1]), 2)

    def path(self, points: Iterable[Point]) -> str:
        return " ".join("{},{}".format(*self.place(point)) for point in points)


def scores_frame(items: int, lowest: float) -> Frame:
    """For mean scores, which are at most 1, after up to so many items."""
    step = max(1, ceil(-lowest / 3))
    floor = -step * max(1, ceil(-lowest / step))
    last = max(items, 2)
    across = Axis(1, last, sorted({1, (last + 1) // 2, last}))
    return Frame(across, Axis(floor, max(1, step / 2), [*range(floor, 1, step), *[1] * (step < 3)]))
