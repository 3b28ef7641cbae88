"""Lesson 3: published leaderboards, marked again as t moves."""

from collections import Counter

from markupsafe import Markup

from dontguess.exam import DEFAULT_THRESHOLD
from dontguess.lessons.leaderboards import Standing, leaders, rough_interval, standings
from dontguess.lessons.published import Source

from ..markup import Content, folded, h, html, note, table
from ..widgets.basic import price
from ..widgets.marks import interval
from .drawing import answers_bar, headline, legend, provenance, rule, tabs
from .lesson import Prediction
from .sources import cite, published

_ASKED = "verified"


def _underdog() -> Standing:
    """How the model with the fewest right answers stands at the t of the question."""
    rows = standings(published().boards[_ASKED].results, DEFAULT_THRESHOLD)
    return min(rows, key=lambda standing: standing.result.right)


class Leaderboards(Prediction):
    name = "leaderboards"
    sliders = ("threshold",)
    threshold = DEFAULT_THRESHOLD
    board = _ASKED

    def choices(self) -> list[str]:
        return [self.say(f"choice.{place}") for place in ("last", "middle", "first")]

    def correct(self) -> int:
        return {len(published().boards[_ASKED].results): 0, 1: 2}.get(_underdog().rank, 1)

    def figures(self) -> dict[str, str]:
        results, last = published().boards[_ASKED].results, _underdog().result
        first = leaders(results)[0][1]
        shares = {
            "first_right": first.right,
            "first_wrong": first.wrong,
            "last_right": last.right,
            "last_wrong": last.wrong,
            "last_abstained": last.abstained,
        }
        return {"first": first.model, "last": last.model, "models": str(len(results))} | {
            name: self.words.number(share, 1) + "%" for name, share in shares.items()
        }

    def choose(self, pick: str) -> None:
        if pick in published().boards:
            self.board = pick

    def picture(self) -> Markup:
        words, boards = self.words, published().boards
        board = boards[self.board]
        rows = standings(board.results, self.threshold)
        first = ", ".join(row.result.model for row in rows if row.rank == 1)
        changes = (
            self.say("takes_lead", model=result.model, t=words.number(threshold))
            for threshold, result in leaders(board.results)[1:]
        )
        heading = h("div", h("b", self.say("columns")), " ", h("small", self.say("per_hundred")))
        return html(
            rule(price(words, self.threshold)),
            headline(self.say("leader", model=first, count=len(rows))),
            h("div", legend(words), heading, class_="learn-over"),
            h("div", map(self._row, rows), class_="learn-board", style=f"--rows:{len(rows)}"),
            note(self.say("moved"), " ", " ".join(changes)),
            h("h4", self.say("boards")),
            tabs({name: other.name for name, other in boards.items()}, self.board),
            self._credit(board.source, " ", self.say("method")),
        )

    def _credit(self, source: Source, *more: Content) -> Markup:
        return provenance(self.words, "second_hand", cite(source), ". ", self.say("copy"), *more)

    def _row(self, standing: Standing) -> Markup:
        climb = standing.climb
        moved = f"▲{climb}" if climb > 0 else f"▼{abs(climb)}" if climb else ""
        return h(
            "div",
            h("b", str(standing.rank)),
            h("span", standing.result.model, " ", h("small", moved)),
            answers_bar(self.words, standing.result),
            h("b", self.words.number(standing.score, 1, signed=True)),
            class_="learn-first" if standing.rank == 1 else None,
            style=f"--row:{standing.row}",
        )

    def extras(self) -> Content:
        return [self._benchmarks(), self._paired()]

    def _benchmarks(self) -> Markup:
        benchmarks = published().benchmarks
        rows = ([name, self.say(f"credit.{kind}")] for name, kind in benchmarks.credit.items())
        counts = Counter(benchmarks.credit.values())
        return folded(
            self.say("benchmarks.title", none=counts["none"], all=counts.total()),
            table([self.say("benchmarks.name"), self.say("benchmarks.credit")], rows),
            note(self.say("benchmarks.note")),
            self._credit(benchmarks.source),
        )

    def _paired(self) -> Markup:
        words, paired = self.words, published().paired
        rows = (
            [
                model,
                html(
                    words.number(right, 1) + "%",
                    interval(words, rough_interval(right, paired.traps), percent=True),
                ),
            ]
            for model, right in paired.right_on_traps.items()
        )
        return folded(
            self.say("paired.title"),
            h("p", self.say("paired.design", traps=paired.traps)),
            table([self.say("paired.model"), self.say("paired.right")], rows),
            h("p", self.say("paired.caveat", traps=paired.traps)),
            provenance(words, "reported", self.say("paired.method")),
        )
