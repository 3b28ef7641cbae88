"""`dontguess pack draft`: have a chat model write a pack from a document."""

import asyncio
import os
import sys
from contextlib import aclosing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..authoring.documents import read_document
from ..authoring.drafting import DEFAULT_CONCURRENCY, DEFAULT_PAIRS, Drafting, Drop, plan_drafting
from ..models import Connection, open_model
from ..packs.export import kind_of_file, write_pack
from ..runs.jobs import watch
from ..settings import MAX_DRAFTED_PAIRS, MAX_TIMEOUT
from ..texts import Message, UserError, printable
from .pack import UNFINISHED
from .report import show
from .run import INTERRUPTED


class Language(StrEnum):
    EN = "en"
    IT = "it"


def draft(
    document: Annotated[
        Path, typer.Argument(metavar="DOCUMENT", help="Text, Markdown, PDF or Word.")
    ],
    model: Annotated[str, typer.Option(metavar="NAME", help="The chat model that writes.")],
    out: Annotated[Path, typer.Option(metavar="PACK", help="A new .jsonl, .csv or .xlsx file.")],
    pairs: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_DRAFTED_PAIRS, help="How many pairs to try.")
    ] = DEFAULT_PAIRS,
    language: Annotated[Language, typer.Option(help="Of the questions.")] = Language.EN,
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The address of the model's server.")
    ] = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_DRAFTED_PAIRS, help="Pairs at once.")
    ] = DEFAULT_CONCURRENCY,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=1, max=MAX_TIMEOUT, help="For each reply.")
    ] = Connection.timeout,
) -> None:
    """Draft a pack from a document. Sections of it are sent to the model."""
    kind_of_file(out)
    # Checked before any call is paid for. A pack that exists may hold someone's edits.
    if os.path.lexists(out) or not os.access(f"{out.parent}/", os.W_OK):
        raise UserError("drafting.bad_out")
    read = read_document(document)
    writer = open_model(model, Connection(api_base=api_base, timeout=timeout), language=language)
    job = plan_drafting([writer], read.text, pairs, language.value, concurrency)
    for warning in read.warnings:
        print(printable(warning), file=sys.stderr)
    stopped = False
    try:
        asyncio.run(_carry_out(job))
    except KeyboardInterrupt:
        stopped = True

    if job.results:
        show(*map(str, job.report()))
    if job.rows:  # Whatever went wrong later, these were paid for.
        write_pack(job.pack(out.stem), out)
        show(str(Message("drafting.written", name=out)))
    if stopped:
        raise typer.Exit(INTERRUPTED)
    if job.error:
        raise job.error
    if not job.rows or job.dropped[Drop.FAILED]:
        raise typer.Exit(UNFINISHED)


async def _carry_out(job: Drafting) -> None:
    told = None
    async with aclosing(watch([job])) as ticks:
        async for _ in ticks:
            if not job.done and (now := str(job.progress())) != told:
                print(printable(told := now), file=sys.stderr, flush=True)
