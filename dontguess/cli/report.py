"""Summaries and leaderboards for the terminal."""

import sys
from collections.abc import Iterable, Sequence

from ..exam import Interval, Outcome, Tally, binary_interval, penalised_interval
from ..exam.calibration import Audit
from ..runs.board import Board, verdict
from ..runs.summary import Summary
from ..runs.wording import dollars, evidence, finding, lead_lines
from ..texts import Words, printable

SOME_UNGRADED = 1
words = Words()


def show(*lines: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        # A plain hyphen, so that a score can be pasted into a program.
        text = printable(line).replace("−", "-").rstrip()
        print(text.encode(encoding, "replace").decode(encoding))


def exit_code(summaries: Iterable[Summary]) -> int:
    return SOME_UNGRADED if any(summary.whole.ungraded for summary in summaries) else 0


def show_summaries(summaries: Iterable[Summary]) -> None:
    for position, summary in enumerate(summaries):
        if position:
            print()
        _show_summary(summary)


def _show_summary(summary: Summary) -> None:
    run, header = summary.run, summary.run.header
    how = words("exam.withholding" if summary.withhold else "exam.as_answered")
    values = {"model": header.model, "pack": header.pack, "prompt": header.prompt, "how": how}
    show(words("runs.report.title", t=f"{summary.threshold:g}", **values))
    counted = (summary.whole, *summary.halves)
    rows = [["", words("runs.report.all"), words("exam.answerable"), words("exam.traps")]]
    rows += [[words(f"outcome.{o}"), *(str(getattr(c, o)) for c in counted)] for o in Outcome]
    for score in ("binary", "penalised"):
        rows.append([words(f"exam.{score}"), *(_score(c, score) for c in counted)])
        if summary.whole.ungraded:
            worst = (words.number(getattr(c.worst_case, score)) for c in counted)
            rows.append([words("runs.report.worst"), *worst])
    show(*_columns(rows), *_small_print(summary))
    show(
        words("runs.report.cost", cost=dollars(words, run.cost), seconds=words.number(run.seconds)),
        *map(str, summary.notes),
    )


def _small_print(summary: Summary) -> Iterable[str]:
    run = summary.run
    kinds = (f"{words(f'outcome.{kind}')} {count}" for kind, count in summary.mistakes.items())
    yield words("runs.report.wrong", kinds=", ".join(kinds))
    details = {record.reply.failure: record.reply.detail for record in run.records.values()}
    for failure, count in summary.failures.items():
        reason = f"{words(f'failure.{failure}')} {details.get(failure, '')[:200]}"
        yield words("runs.ungraded", count=count, reason=reason)
    sources = "; ".join(words(f"source.{source}") for source in summary.sources)
    yield words("runs.confidence", source=sources or words("runs.none_given"))
    if run.repeats > 1:
        yield words("runs.repeats", count=run.repeats)
    if summary.sources and not run.header.hears_rule and not summary.withhold:
        yield words("runs.report.deaf")


def show_board(board: Board, threshold: float) -> None:
    pack = board.entries[0].run.header.pack
    show("", words("runs.report.board", pack=pack, t=f"{threshold:g}"))
    standings = board.standings(threshold)
    rows = [["", words("runs.model"), words("exam.penalised"), words("exam.binary"), ""]]
    for standing in standings:
        own = standing.entry.summary(threshold).whole
        worst = words.number(own.worst_case.penalised)
        rows.append(
            [
                str(standing.penalised_rank),
                str(standing.entry.label),
                _score(standing.tally, "penalised"),
                f"{_score(standing.tally, 'binary')} #{standing.binary_rank}",
                words("exam.if_wrong", count=own.ungraded, score=worst) if own.ungraded else "",
            ]
        )
    show(*_columns(rows) if standings else (), *map(str, board.notes(threshold)))
    if len(standings) > 1:
        first, second = (standing.entry for standing in standings[:2])
        if gap := first.against(second, threshold):
            show(str(verdict(first, second, threshold)), evidence(words, gap))
        show(*lead_lines(words, board))


def show_audit(model: str, audit: Audit) -> None:
    show("", words("runs.audit.title", model=model))
    rows = [["t", words("outcome.abstained"), words("runs.audit.accuracy"), "", ""]]
    rows += [
        [
            f"{step.tally.threshold:g}",
            _within(step.abstention, step.abstention_interval),
            _within(step.accuracy, step.accuracy_interval),
            words(f"runs.audit.standard.{step.standard}"),
            words("runs.audit.ungraded", count=step.tally.ungraded) if step.tally.ungraded else "",
        ]
        for step in audit.steps
    ]
    show(*_columns(rows), finding(words, audit))


def _score(counted: Tally, score: str) -> str:
    interval = binary_interval if score == "binary" else penalised_interval
    return _within(getattr(counted, score), interval(counted))


def _within(value: float | None, bounds: Interval | None) -> str:
    if bounds is None:
        return words.number(value)
    return f"{words.number(value)} [{words.number(bounds.low)}, {words.number(bounds.high)}]"


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)) for row in cells]
