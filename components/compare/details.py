"""What opens on demand: the full table, the paired test and behavioural calibration."""

from collections.abc import Iterator, Sequence
from functools import partial

from markupsafe import Markup

from dontguess.exam import Interval, Mistake, Outcome, Tally
from dontguess.packs.export import table_bytes
from dontguess.runs import run_text
from dontguess.runs.board import Board, Entry, told_audit, verdict, withheld_audit
from dontguess.runs.summary import Summary
from dontguess.runs.wording import dollars, evidence, finding, said
from dontguess.texts import NO_VALUE, Words

from ..markup import Content, badge, h, html, note, table
from ..visit import Visit
from ..widgets.basic import download_link
from ..widgets.marks import interval, score

_COUNTED = (*Mistake, Outcome.ABSTAINED, Outcome.UNGRADED)


def full_table(visit: Visit, board: Board, threshold: float) -> Markup:
    words = visit.words
    if not board.entries:
        return html()
    summaries = {entry: entry.summary(threshold) for entry in board.in_order(threshold)}
    head = [
        words("runs.model"),
        *(words(f"exam.{name}") for name in ("penalised", "binary")),
        *(words(f"compare.table.{name}") for name in ("answerable", "traps")),
        *(words(f"outcome.{name}") for name in _COUNTED),
        *(words(f"compare.table.{name}") for name in ("cost", "time")),
    ]
    rows = (_row(words, entry, summary) for entry, summary in summaries.items())
    return html(
        table(head, rows, "dg-full"),
        note(words("compare.table.key"), " ", words("exam.silent_is_a_claim")),
        (note(line) for pair in summaries.items() for line in _remarks(words, *pair)),
        download_link(
            visit,
            words("compare.table.download"),
            "leaderboard.csv",
            lambda: table_bytes(board.rows(threshold), "csv"),
        ),
    )


def _row(words: Words, entry: Entry, summary: Summary) -> list[Content]:
    whole, run = summary.whole, entry.run
    recorded = badge(words("exam.recorded", date=run.header.date)) if run.recorded else None
    counts = (*summary.mistakes.values(), whole.abstained, whole.ungraded)
    return [
        (words.say(entry.label), h("small", recorded)),
        (score(words, whole, penalised=True), interval(words, whole.penalised_interval)),
        (score(words, whole, penalised=False), interval(words, whole.binary_interval)),
        *(
            (_share(words, half.binary, half.binary_interval), _ungraded(words, half))
            for half in summary.halves
        ),
        *map(str, counts),
        dollars(words, run.cost),
        words.number(run.seconds),
    ]


def _ungraded(words: Words, half: Tally) -> Markup | None:
    worst = words.percent(half.worst_case.binary)
    caveat = words("exam.if_wrong", count=half.ungraded, score=worst)
    return h("small", caveat) if half.ungraded else None


def _share(words: Words, share: float | None, bounds: Interval | None) -> Markup:
    return html(words.percent(share), interval(words, bounds, percent=True))


def _remarks(words: Words, entry: Entry, summary: Summary) -> Iterator[str]:
    lines = [said(words, message) for message in summary.notes]
    if not entry.withhold:
        for failure, count in summary.failures.items():
            lines.append(words("runs.ungraded", count=count, reason=words(f"failure.{failure}")))
        if entry.run.repeats > 1:
            lines.append(words("runs.repeats", count=entry.run.repeats))
    if lines:
        yield " ".join([f"{words.say(entry.label)}.", *lines])


def saved_runs(visit: Visit, entries: Sequence[Entry]) -> Markup:
    """A link to each run that would be lost with the page."""
    links = [
        download_link(visit, f"↓ {entry.name}", f"run-{number}.jsonl", partial(_file, entry))
        for number, entry in enumerate(entries, 1)
    ]
    return html(note(visit.words("compare.run.keep")), links) if links else html()


def _file(entry: Entry) -> bytes:
    return run_text(entry.run).encode()


def paired(words: Words, first: Entry | None, second: Entry | None, threshold: float) -> Markup:
    if not first or not second or first is second:
        return note(words("compare.paired.choose"))
    gap = first.against(second, threshold)
    return html(
        h("p", h("b", words.say(verdict(first, second, threshold)))),
        h("p", evidence(words, gap)) if gap else None,
        note(words("compare.paired.method", t=words.short(threshold))),
    )


def calibration_key(words: Words, entries: Sequence[Entry]) -> Markup:
    if not entries:
        return note(words("compare.calibration.none"))
    sources = {
        e.name: "; ".join(words(f"source.{s}") for s in e.summary(0).sources) for e in entries
    }
    return html(
        note(words("compare.calibration.key")),
        (note(f"{name}: {source}.") for name, source in sources.items()),
    )


def behaviour(words: Words, entries: Sequence[Entry]) -> Markup:
    """Behavioural calibration, from all of one model's runs."""
    audit = told_audit(entry.run for entry in entries)
    if not audit and (sure := [entry for entry in entries if entry.has_confidence]):
        audit = withheld_audit(sure[-1].answers)
    hears = any(entry.run.header.hears_rule for entry in entries)
    advice = note(words("compare.behaviour.how" if hears else "compare.behaviour.deaf"))
    if not audit:
        return advice
    rows = [
        (
            words.short(step.tally.threshold),
            (
                _share(words, step.abstention, step.abstention_interval),
                h("small", words("runs.audit.ungraded", count=step.tally.ungraded))
                if step.tally.ungraded
                else None,
            ),
            _share(words, step.accuracy, step.accuracy_interval) if step.answered else NO_VALUE,
            words(f"runs.audit.standard.{step.standard}"),
        )
        for step in audit.steps
    ]
    head = ("t", words("outcome.abstained"), words("runs.audit.accuracy"), "")
    return html(
        h("p", h("b", finding(words, audit))),
        table(head, rows),
        advice if audit.withheld else None,
    )
