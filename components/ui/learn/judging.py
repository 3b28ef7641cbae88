"""Lesson 5: one model's errors as a judge and as a generator, while it trains."""

from markupsafe import Markup

from ...charts.lessons import DELTA_FRAME, ERRORS_FRAME, ruled_out
from ...lessons.judging import READ, RESIDENTS, STEPS, Errors, both_towns
from ..markup import h, html, table
from .drawing import Plot, grouped, provenance, slider
from .lesson import Prediction

_RATIOS = {"half": 0.5, "same": 1, "double": 2}


class Judging(Prediction):
    name = "judging"
    step: float = STEPS

    def choices(self) -> list[str]:
        return [self.say(f"choice.{name}") for name in _RATIOS]

    def correct(self) -> int:
        end = both_towns()["random"][-1]
        misses = [abs(ratio * end.judging - end.generating) for ratio in _RATIOS.values()]
        return misses.index(min(misses))

    def figures(self) -> dict[str, str]:
        end = both_towns()["random"][-1]
        return {
            "judging": self.words.percent(end.judging),
            "generating": self.words.percent(end.generating),
            "residents": grouped(self.words, RESIDENTS),
            "read": grouped(self.words, READ),
        }

    def lay_out(self) -> None:
        self.slide(slider(self.say("steps"), STEPS, self.step), "step")
        self.figure.render()

    def picture(self) -> Markup:
        now = {town: history[int(self.step)] for town, history in both_towns().items()}
        head = ["", *(self.say(f"column.{name}") for name in ("judging", "generating", "floor"))]
        return html(
            self._errors_plot(now),
            h("div", table(head, map(self._row, now.items())), role="status"),
            self._delta_plot(now),
            provenance(self.words, "simulated", self.say("method", **self.figures())),
        )

    def _row(self, measured: tuple[str, Errors]) -> list[str]:
        town, errors = measured
        percent = self.words.percent
        name = html(
            h("b", self.say(f"town.{town}"), class_=f"learn-town {town}"),
            h("small", self.say(f"rule.{town}")),
        )
        floor = percent(errors.floor) if errors.floor > 0 else self.say("no_floor")
        return [name, percent(errors.judging), percent(errors.generating), floor]

    def _errors_plot(self, now: dict[str, Errors]) -> Markup:
        plot = Plot(ERRORS_FRAME, "tall")
        # The larger δ gives the weaker bound, which is then true of both towns.
        plot.area(ruled_out(max(now.values(), key=lambda errors: errors.delta)), "ruled-out")
        plot.mark((ERRORS_FRAME.x.high, 0), "corner", self.say("ruled_out"))
        for town, history in both_towns().items():
            trail = [(errors.judging, errors.generating) for errors in history]
            plot.line(trail[: int(self.step) + 1], f"trail {town}")
            plot.mark(trail[0], f"start {town}")
            side = "above-right" if town == "pattern" else "above-left"
            plot.mark(trail[int(self.step)], f"dot {town} {side}", self.say(f"town.{town}"))
        return plot.draw(self.say("y"), self.say("x"), self.words.percent, self.words.percent)

    def _delta_plot(self, now: dict[str, Errors]) -> Markup:
        plot = Plot(DELTA_FRAME, "low")
        for town, history in both_towns().items():
            plot.line([(step, errors.delta) for step, errors in enumerate(history)], town)
            plot.mark((self.step, now[town].delta), f"dot {town}")
        deltas = {town: self.words.number(errors.delta) for town, errors in now.items()}
        short = self.words.short
        return plot.draw(self.say("delta", **deltas), self.say("steps"), short, short)
