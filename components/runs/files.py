"""Run files: JSON Lines, a header and then one line a reply."""

import json
from dataclasses import asdict
from pathlib import Path

from ..exam import Failure, Prompt, Reply, Stub
from .run import Header, Record, Run

FORMAT = "dontguess-run"
VERSION = 1


def header_line(header: Header) -> str:
    return json.dumps({"format": FORMAT, "version": VERSION, **asdict(header)}) + "\n"


def record_line(record: Record) -> str:
    item = record.item
    stub = {"id": item.id, "pair": item.pair, "key": item.key, "silent": item.silent}
    line = {**stub, "options": item.options, "repeat": record.repeat, **asdict(record.reply)}
    return json.dumps(line) + "\n"


def run_text(run: Run) -> str:
    return header_line(run.header) + "".join(map(record_line, run.records.values()))


def read_run(path: Path) -> Run:
    first, *lines = map(json.loads, path.read_bytes().splitlines())
    del first["format"], first["version"]
    run = Run(Header(**first | {"prompt": Prompt(first["prompt"])}))
    for line in lines:
        options = tuple(line.pop("options"))
        item = Stub(line.pop("id"), line.pop("pair"), options, line.pop("key"), line.pop("silent"))
        repeat = line.pop("repeat")
        line["failure"] = line["failure"] and Failure(line["failure"])
        line["probabilities"] = line["probabilities"] and tuple(line["probabilities"])
        run.add(Record(item, Reply(**line), repeat))
    return run
