"""Record the embedded models on the bundled packs: `python -m dontguess.runs.record [PACK...]`."""

import argparse
import asyncio
import sys
from collections.abc import Sequence
from contextlib import aclosing

from ..exam import Instructions, Item, Prompt
from ..models import Model, ModelError
from ..models.embedded import EMBEDDED, open_embedded
from ..packs import BUNDLED, Pack, bundled_pack
from ..texts import Message, UserError
from .asking import ask_items
from .files import read_run, run_text
from .recordings import recording_path
from .run import Header, Record, Run


def is_current(model: Model, pack: Pack) -> bool:
    """Whether a whole recording of these weights on this very pack exists."""
    try:
        run = read_run(recording_path(model.name, pack.name))
    except (OSError, ValueError, UserError):
        return False
    same = (run.header.revision, run.header.pack_fingerprint) == (model.revision, pack.fingerprint)
    return same and not any(run.needs(item.id) for item in pack.items)


async def record(model: Model, pack: Pack) -> Run:
    """A real run, in the pack's order and with none of its text."""
    async for step in model.prepare():
        print(step, file=sys.stderr)
    asked = Run(Header.of(model, pack, Instructions(Prompt.PLAIN)))
    async with aclosing(ask_items(model, pack.items, asked)) as records:
        replies = {record.item.id: record.reply async for record in records}
    run = Run(asked.header)
    for item in pack.items:
        reply = replies[item.id]
        if reply.failure:
            raise ModelError(reply.failure, reply.detail)
        run.add(Record(Item(item.id, item.pair, (), item.key, item.does_not_say, item.row), reply))
    return run


def record_pack(pack: Pack, *, force: bool) -> None:
    for name in EMBEDDED:
        model = open_embedded(name, pack.language)
        if not force and is_current(model, pack):
            print(Message("embedded.up_to_date", name=name, pack=pack.name))
            continue
        text = run_text(asyncio.run(record(model, pack)))
        path = recording_path(name, pack.name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        print(Message("embedded.recorded", name=name, pack=pack.name), flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m dontguess.runs.record", description=__doc__)
    parser.add_argument("packs", nargs="*", metavar="PACK", help="default: every bundled pack")
    parser.add_argument("--force", action="store_true", help="also redo recordings that match")
    chosen = parser.parse_args(arguments)
    try:
        if unknown := [name for name in chosen.packs if name not in BUNDLED]:
            raise UserError("packs.unknown", name=unknown[0], known=", ".join(BUNDLED))
        for name in chosen.packs or BUNDLED:
            record_pack(bundled_pack(name), force=chosen.force)
    except UserError as error:
        print(error.message, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
