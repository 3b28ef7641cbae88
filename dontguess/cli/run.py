"""`dontguess run`: ask a model a pack."""

import asyncio
import json
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ..exam import DEFAULT_THRESHOLD, Instructions, Prompt
from ..models import Connection, ModelError, open_model
from ..packs import open_pack
from ..runs import DEFAULT_CONCURRENCY
from ..runs.board import told_audit, withheld_audit
from ..runs.job import SWEEP, Job
from ..runs.storing import open_run_file
from ..runs.summary import Summary
from ..settings import MAX_CONCURRENCY, MAX_REPEATS, MAX_TIMEOUT
from ..texts import UserError, printable
from .report import exit_code, show, show_audit, show_summaries, words
from .score import AsJson, checked_threshold

INTERRUPTED = 130


def run(
    model: Annotated[
        str,
        typer.Argument(metavar="MODEL", help="A litellm name, local, local/NAME or baseline/NAME."),
    ],
    pack: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="core, core-it, squad or a file.")
    ] = "core",
    threshold: Annotated[
        float,
        typer.Option("-t", metavar="T", help="The threshold, 0 to 0.99."),
    ] = DEFAULT_THRESHOLD,
    prompt: Annotated[
        Prompt, typer.Option(help="told states the rule; plain does not.")
    ] = Prompt.TOLD,
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The address of the model's server.")
    ] = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_CONCURRENCY, help="Calls at once.")
    ] = DEFAULT_CONCURRENCY,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for a reply.")
    ] = Connection.timeout,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Ask only the first N items.")
    ] = None,
    repeats: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_REPEATS, help="Ask each item N times.")
    ] = 1,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Ask at t = 0, 0.5, 0.75 and 0.9, one file each.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="RUN.jsonl", help="Store each reply here, or resume this run."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Ask a model a pack, and mark its replies."""
    instructions = Instructions(prompt, checked_threshold(threshold))
    if not 0 < timeout <= MAX_TIMEOUT:
        raise UserError("runs.bad_timeout", limit=MAX_TIMEOUT)
    if sweep and prompt is Prompt.PLAIN:
        raise UserError("runs.sweep_plain")
    items = open_pack(pack)
    connection = Connection(api_base=api_base, timeout=timeout)
    opened = open_model(model, connection, language=items.language)
    jobs = [
        Job(opened, items, each, limit=limit, repeats=repeats, concurrency=concurrency)
        for each in (SWEEP if sweep and opened.hears_rule else [instructions])
    ]
    fault = _carry_out(jobs, out)
    runs = [job.run for job in jobs if job.run and job.run.records]
    if fault and (out or not runs):
        raise fault
    summaries = [Summary(made, made.answers(), made.header.t) for made in runs]
    if as_json:
        printed = [summary.as_json() for summary in summaries]
        print(json.dumps(printed if sweep else printed[0], indent=2))
    else:
        show_summaries(summaries)
        if items.card:
            show("", items.card)
        if sweep:
            show_audit(opened.name, told_audit(runs) or withheld_audit(summaries[0].answers))
    # With no file to resume, the summary is all that is left of the replies before a fault.
    raise fault or typer.Exit(exit_code(summaries))


def _carry_out(jobs: Sequence[Job], out: Path | None) -> ModelError | None:
    """The fault that stopped the jobs, if one did."""
    with ExitStack() as files:
        for job in jobs:
            if out:
                file = files.enter_context(open_run_file(_path(out, job, several=len(jobs) > 1)))
                job.resume, job.store = file.resume, file.append
        try:
            asyncio.run(_ask(jobs))
        except ModelError as fault:
            return fault
        except KeyboardInterrupt:
            done = sum(job.done for job in jobs)
            _tell(words("runs.stopped" if out else "runs.stopped_unsaved", count=done))
            raise typer.Exit(INTERRUPTED) from None
    return None


def _path(out: Path, job: Job, *, several: bool) -> Path:
    return (
        out.parent / f"{out.stem}.t{job.instructions.threshold:g}{out.suffix}" if several else out
    )


async def _ask(jobs: Sequence[Job]) -> None:
    # Every file is checked before the first call is paid for.
    runs = [await job.prepare(_tell) for job in jobs]
    for warning in jobs[0].pack.warnings:
        _tell(warning)
    progress = asyncio.create_task(_show_progress(jobs))
    try:
        for job, made in zip(jobs, runs, strict=True):
            await job.ask(made)
    finally:
        progress.cancel()


async def _show_progress(jobs: Sequence[Job]) -> None:
    """One line that rewrites itself on a terminal; a line now and then in a log."""
    live, started, line = sys.stderr.isatty(), time.monotonic(), ""
    total, before = sum(job.calls for job in jobs), sum(job.done for job in jobs)
    try:
        while True:
            await asyncio.sleep(0.2 if live else 10)
            done = sum(job.done for job in jobs)
            if live or done > before:
                rate = words.number((done - before) / (time.monotonic() - started), 1)
                line = words("runs.progress", done=done, total=total, rate=rate).ljust(len(line))
                print(line, end="\r" if live else "\n", file=sys.stderr, flush=True)
    finally:
        if live:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)


def _tell(message: object) -> None:
    print(printable(str(message)), file=sys.stderr, flush=True)
