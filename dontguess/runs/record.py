"""Record the embedded models on the bundled packs: `python -m dontguess.runs.record [PACK...]`."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace

from ..exam import Instructions, Prompt, Row
from ..models import Model, ModelError
from ..models.embedded import EMBEDDED, open_embedded
from ..packs import BUNDLED, Pack, bundled_pack
from ..texts import Message, UserError
from .asking import RunJob
from .files import read_run, run_text
from .recordings import recording_path
from .run import Header, Record, Run
from .terminal import finish


def is_current(model: Model, pack: Pack) -> bool:
    """Whether a whole recording of these weights on this very pack exists."""
    try:
        run = read_run(recording_path(model.name, pack.name))
    except (OSError, ValueError, UserError):
        return False
    same = (run.header.revision, run.header.pack_fingerprint) == (model.revision, pack.fingerprint)
    return same and not any(run.needs(item.id) for item in pack.items)


def record(model: Model, pack: Pack) -> Run:
    """A real run, in the pack's order and with none of its text."""
    asked = Run(Header.of(model, pack, Instructions(Prompt.PLAIN)))
    finish(job := RunJob(model, [asked], pack.items))
    if job.error:
        raise job.error
    run = Run(asked.header)
    for item in pack.items:
        reply = asked.records[item.id, 0].reply
        if reply.failure:
            raise ModelError(reply.failure, reply.detail)
        wordless = replace(item, options=(), row=Row(id=item.id, passage="", question=""))
        run.add(Record(wordless, reply))
    return run


def record_pack(pack: Pack, *, force: bool) -> None:
    for name in EMBEDDED:
        model = open_embedded(name, pack.language)
        if not force and is_current(model, pack):
            print(Message("embedded.up_to_date", name=name, pack=pack.name))
            continue
        text = run_text(record(model, pack))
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
