"""`dontguess pack draft`: have a chat model write a pack from a document."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..authoring.documents import read_document
from ..authoring.drafting import DEFAULT_CONCURRENCY, DEFAULT_PAIRS, plan_drafting
from ..models import Connection, open_model
from ..packs.export import kind_of_file, write_pack
from ..runs.terminal import finish, tell
from ..settings import MAX_DRAFTED_PAIRS
from ..texts import Message, UserError
from .options import INTERRUPTED, UNFINISHED, ApiBase, Timeout
from .report import show


def draft(
    document: Annotated[
        Path, typer.Argument(metavar="DOCUMENT", help="Text, Markdown, PDF or Word.")
    ],
    model: Annotated[str, typer.Option(metavar="NAME", help="The chat model that writes.")],
    out: Annotated[Path, typer.Option(metavar="PACK", help="A new .jsonl, .csv or .xlsx file.")],
    pairs: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_DRAFTED_PAIRS, help="How many pairs to try.")
    ] = DEFAULT_PAIRS,
    language: Annotated[Literal["en", "it"], typer.Option(help="Of the questions.")] = "en",
    api_base: ApiBase = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_DRAFTED_PAIRS, help="Pairs at once.")
    ] = DEFAULT_CONCURRENCY,
    timeout: Timeout = Connection.timeout,
) -> None:
    """Draft a pack from a document. Sections of it are sent to the model."""
    kind_of_file(out)
    # Checked before any call is paid for. A pack that exists may hold someone's edits.
    if os.path.lexists(out) or not os.access(f"{out.parent}/", os.W_OK):
        raise UserError("drafting.bad_out")
    read = read_document(document)
    writer = open_model(model, Connection(api_base=api_base, timeout=timeout), language=language)
    job = plan_drafting([writer], read.text, pairs, language, concurrency)
    tell(*read.warnings)
    with suppress(KeyboardInterrupt):
        finish(job)

    if job.done:
        show(*job.report())
    if job.rows:  # Whatever went wrong later, these were paid for.
        write_pack(job.pack(out.stem), out)
        show(Message("drafting.written", name=out))
    if job.stopped:
        raise typer.Exit(INTERRUPTED)
    if job.error:
        raise job.error
    if not job.rows or job.failures:
        raise typer.Exit(UNFINISHED)
