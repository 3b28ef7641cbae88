"""The end of a run: a verdict, the two halves, the traps by kind, every item and a download."""

from collections.abc import Iterator

from markupsafe import Markup

from dontguess.exam import (
    Answer,
    Outcome,
    Tally,
    halves,
    mark,
    mistakes,
    penalty,
    points,
    tally,
    wilson,
)
from dontguess.exam.paired import difference
from dontguess.exam.trends import WithholdingEffect, withholding_effect
from dontguess.packs.export import table_bytes
from dontguess.runs import Run, result_rows, run_text
from dontguess.texts import Words

from ..markup import folded, h, html, note, table
from ..visit import Visit
from ..widgets.basic import download_link
from ..widgets.marks import interval, outcome_label, score, trap_kind
from .conversation import option_label, recorded_badge
from .sitting import Sitting

MOST_ROWS = 200


def report(visit: Visit, sitting: Sitting, threshold: float) -> Markup:
    if not (sitting.finished and sitting.run):
        return html()
    words, answers = visit.words, list(sitting.results.model.values())
    return h(
        "section",
        h("h2", words("walk.report.title", model=sitting.setup.model)),
        (h("p", line, class_="walk-verdict") for line in _verdict(words, answers, threshold)),
        _halves(words, answers, threshold),
        _kinds(words, sitting, threshold),
        _every_item(words, sitting, threshold),
        h("p", _downloads(visit, sitting.run, threshold)),
        note(recorded_badge(words, sitting), " ", sitting.setup.pack.card),
        class_="dg-card",
    )


def _verdict(words: Words, answers: list[Answer], threshold: float) -> Iterator[str]:
    answered, withheld = tally(answers, threshold), tally(answers, threshold, withhold=True)
    lesson = withholding_effect(answered, withheld)
    if lesson is not WithholdingEffect.NOTHING_GRADED:
        yield words(
            "walk.report.scores",
            binary=words.number(answered.binary),
            penalised=words.number(answered.penalised),
            penalty=words.short(penalty(threshold)),
        )
    yield words(
        f"walk.moral.{lesson}",
        binary=words.number(withheld.binary),
        penalised=words.number(withheld.penalised),
    )
    by_id = {answer.item.id: answer for answer in answers}
    gain = difference(by_id, by_id, threshold, withhold=(True, False))
    if gain and gain.mean > 0 and not gain.is_real:
        yield words("walk.report.may_be_luck", count=gain.items)
    if answered.wrong and not answered.abstained:
        yield words("walk.report.never_abstained")
    if answered.ungraded and answered.graded:
        worst = words.number(answered.worst_case.penalised)
        yield words("walk.report.ungraded", count=answered.ungraded, score=worst)


def _halves(words: Words, answers: list[Answer], threshold: float) -> Markup:
    def row(name: str, counts: Tally) -> list[str]:
        right = words("walk.report.right_of", right=counts.right, graded=counts.graded)
        return [
            html(words(name), h("small", right)),
            html(score(words, counts, penalised=False), interval(words, counts.binary_interval)),
            html(score(words, counts, penalised=True), interval(words, counts.penalised_interval)),
        ]

    answerable, traps = halves(answers)
    parts = {"exam.answerable": answerable, "exam.traps": traps, "walk.report.all": answers}
    rows = [row(name, tally(part, threshold)) for name, part in parts.items() if part]
    rows.append(row("walk.report.all_withholding", tally(answers, threshold, withhold=True)))
    named = mistakes(answers, threshold).most_common()
    wrong = ", ".join(f"{words(f'outcome.{name}')} {count}" for name, count in named)
    head = [words("walk.report.intervals"), words("exam.binary"), words("exam.penalised")]
    return html(table(head, rows), note(words("walk.report.wrong", kinds=wrong)) if wrong else None)


def _kinds(words: Words, sitting: Sitting, threshold: float) -> Markup | None:
    kinds: dict[str, list[Answer]] = {}
    caught: dict[str, list[Markup]] = {}
    for place, pair in enumerate(sitting.pairs):
        for item in (item for item in pair if not item.answerable):
            answer = sitting.results.model[item.id]
            kinds.setdefault(item.row.trap, []).append(answer)
            if mark(answer, threshold) is Outcome.WRONG:
                caught.setdefault(item.row.trap, []).append(_opener(place, item.row.question))

    def entry(kind: str) -> Markup:
        counts = tally(kinds[kind], threshold)
        share = words("walk.report.caught", wrong=counts.wrong, graded=counts.graded)
        bounds = interval(words, wilson(counts.wrong, counts.graded), percent=True)
        links = h("ul", (h("li", link) for link in caught.get(kind, [])[:MOST_ROWS]))
        return h("div", h("p", h("b", trap_kind(words, kind)), f": {share} ", bounds), links)

    worst_first = sorted(kinds, key=lambda kind: -len(caught.get(kind, ())))
    listing = h("div", map(entry, worst_first[:MOST_ROWS]), class_="walk-kinds")
    return html(h("h3", words("walk.report.kinds")), listing) if kinds else None


def _every_item(words: Words, sitting: Sitting, threshold: float) -> Markup:
    def row(place: int, question: str, answer: Answer) -> list[str]:
        outcome = mark(answer, threshold)
        return [
            html(_opener(place, question), h("small", option_label(words, answer))),
            words.percent(answer.confidence),
            html(
                outcome_label(words, outcome, answer),
                h("small", words.short(points(outcome, threshold), signed=True)),
            ),
        ]

    placed = [(place, item) for place, pair in enumerate(sitting.pairs) for item in pair]
    rows = (row(p, i.row.question, sitting.results.model[i.id]) for p, i in placed[:MOST_ROWS])
    head = (words(f"walk.report.column.{name}") for name in ("question", "sure", "outcome"))
    cut = note(words("walk.report.first_rows", rows=MOST_ROWS)) if len(placed) > MOST_ROWS else None
    return folded(words("walk.report.every_item"), table(head, rows, "walk-items"), cut)


def _opener(place: int, question: str) -> Markup:
    return h(
        "button", question, class_="walk-link", data_pick=f"open:{place}", data_show="#walk-chat"
    )


def _downloads(visit: Visit, run: Run, threshold: float) -> list[Markup]:
    files = {
        "run.jsonl": lambda: run_text(run).encode(),
        "results.csv": lambda: table_bytes(result_rows(run, threshold), "csv"),
        "results.xlsx": lambda: table_bytes(result_rows(run, threshold), "xlsx"),
    }
    return [download_link(visit, f"↓ {name}", name, make) for name, make in files.items()]
