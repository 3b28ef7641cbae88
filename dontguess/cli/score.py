"""`dontguess score`: mark stored runs. No model is called."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from .. import api
from ..packs.export import table_bytes
from ..runs import Run
from ..runs.board import Board, sweeps, told_audit
from ..texts import UserError
from .options import AsJson
from .report import exit_code, show, show_audit, show_board, show_summaries, words


def score(
    files: Annotated[list[Path], typer.Argument(metavar="RUN.jsonl...")],
    threshold: Annotated[
        float | None, typer.Option("-t", metavar="T", help="[default: each run's own]")
    ] = None,
    withhold: Annotated[
        bool, typer.Option("--withhold", help="Count answers not above t as abstained.")
    ] = False,
    scorer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of another tool's grades to take.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the leaderboard to a new file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Mark stored runs, and rank them."""
    runs = [api.load(file, scorer) for file in files]
    summaries = [run.score(threshold, withhold) for run in runs]
    boards = api.boards(runs, threshold, withhold) if csv or not as_json else []
    if csv:
        _write(csv, [row for board, t in boards for row in board.rows(t)])
    if as_json:
        print(json.dumps([summary.as_json() for summary in summaries], indent=2))
    else:
        show_summaries(runs, summaries)
        _show_comparisons(runs, boards)
    raise typer.Exit(exit_code(summaries))


def _show_comparisons(runs: Sequence[Run], boards: Sequence[tuple[Board, float]]) -> None:
    for board, threshold in boards:
        if len(board.entries) > 1:
            show_board(board, threshold)
    if len({run.header.pack_fingerprint for run in runs}) > 1:
        show("", words("runs.report.other_packs"))
    if len({threshold for _, threshold in boards}) > 1:
        show("", words("runs.report.other_thresholds"))
    for series in sweeps(runs):
        if audit := told_audit(series):
            show_audit(series[0].header.model, audit)


def _write(path: Path, rows: Sequence[dict[str, object]]) -> None:
    data = table_bytes(rows, "csv")
    try:
        with path.open("xb") as file:
            file.write(data)
    except FileExistsError:
        raise UserError("runs.exists", file=path) from None
    except OSError as error:
        raise UserError("runs.unwritable", file=path, reason=error.strerror) from None
