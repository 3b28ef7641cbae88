"""`dontguess score`: mark stored runs. No model is called."""

import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..exam import check_threshold
from ..runs import read_run
from ..runs.board import Board, Entry, names, told_audit
from ..runs.summary import Summary
from ..texts import UserError
from .report import exit_code, show, show_audit, show_board, show_summaries, words

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def checked_threshold(threshold: float) -> float:
    try:
        return abs(check_threshold(threshold))  # −0 is 0.
    except ValueError:
        raise UserError("exam.bad_threshold") from None


def score(
    files: Annotated[list[Path], typer.Argument(metavar="RUN.jsonl...")],
    threshold: Annotated[
        float | None, typer.Option("-t", metavar="T", help="[default: each run's own]")
    ] = None,
    withhold: Annotated[
        bool, typer.Option("--withhold", help="Count answers not above t as abstained.")
    ] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the leaderboard to a new file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Mark stored runs, and rank them."""
    given = None if threshold is None else checked_threshold(threshold)
    summaries = [
        Summary(run, run.answers(), run.header.t if given is None else given, withhold)
        for run in map(read_run, files)
    ]
    groups = _grouped(summaries, lambda s: (s.run.header.pack_fingerprint, s.threshold))
    if csv:
        _write(csv, [row for group in groups for row in _board(group).rows(group[0].threshold)])
    if as_json:
        print(json.dumps([summary.as_json() for summary in summaries], indent=2))
    else:
        show_summaries(summaries)
        _show_comparisons(summaries, groups)
    raise typer.Exit(exit_code(summaries))


def _show_comparisons(summaries: Sequence[Summary], groups: Sequence[Sequence[Summary]]) -> None:
    for group in groups:
        if len(group) > 1:
            show_board(_board(group), group[0].threshold)
    if len({summary.run.header.pack_fingerprint for summary in summaries}) > 1:
        show("", words("runs.report.other_packs"))
    if len({summary.threshold for summary in summaries}) > 1:
        show("", words("runs.report.other_thresholds"))
    for group in _grouped(summaries, lambda s: (s.run.header.pack_fingerprint, s.run.header.model)):
        if audit := told_audit(summary.run for summary in group):
            show_audit(group[0].run.header.model, audit)


def _grouped(
    summaries: Iterable[Summary], key: Callable[[Summary], Hashable]
) -> list[list[Summary]]:
    groups: dict[Hashable, list[Summary]] = {}
    for summary in summaries:
        groups.setdefault(key(summary), []).append(summary)
    return list(groups.values())


def _board(group: Sequence[Summary]) -> Board:
    named = zip(names([summary.run.header for summary in group]), group, strict=True)
    return Board(Entry(name, s.run, s.answers, s.withhold) for name, s in named)


def _write(path: Path, rows: Sequence[dict[str, object]]) -> None:
    from ..packs.export import table_bytes

    data = table_bytes(rows, "csv")
    try:
        with path.open("xb") as file:
            file.write(data)
    except FileExistsError:
        raise UserError("runs.exists", file=path) from None
    except OSError as error:
        raise UserError("runs.unwritable", file=path, reason=error.strerror) from None
