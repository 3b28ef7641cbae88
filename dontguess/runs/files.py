"""Run files: JSON Lines, a header and then one line a reply."""

import json
from codecs import BOM_UTF8
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic_core import SchemaValidator, ValidationError, from_json
from pydantic_core import core_schema as schema

from ..exam import LETTERS, MAX_THRESHOLD, Failure, Item, Prompt, Reply, Row
from ..settings import MAX_REPEATS, MAX_RUN_MEGABYTES
from ..texts import UserError, printable
from .run import Header, Record, Run

FORMAT = "dontguess-run"
VERSION = 1
_OPENING = json.dumps({"format": FORMAT}).encode()[:-1]
_LETTERS = {letter: position for position, letter in enumerate(LETTERS)}


def header_line(header: Header) -> str:
    return _line({"format": FORMAT, "version": VERSION, **asdict(header)})


def record_line(record: Record) -> str:
    item = record.item
    stub = {"id": item.id, "pair": item.pair, "key": item.key, "silent": item.does_not_say}
    return _line({**stub, "options": item.options, "repeat": record.repeat, **asdict(record.reply)})


def _line(values: dict[str, Any]) -> str:
    # A reply that ends in half an emoji would make a line that strict parsers refuse.
    whole = json.dumps(values, ensure_ascii=False).encode(errors="replace")
    return json.dumps(json.loads(whole)) + "\n"


def run_text(run: Run) -> str:
    return header_line(run.header) + "".join(map(record_line, run.records.values()))


def _fields(**fields: schema.CoreSchema) -> SchemaValidator:
    typed = {name: schema.typed_dict_field(field) for name, field in fields.items()}
    config = schema.CoreConfig(strict=True, allow_inf_nan=False)
    return SchemaValidator(schema.typed_dict_schema(typed, config=config), config)


def _default(field: schema.CoreSchema, default: object) -> schema.CoreSchema:
    inner = schema.nullable_schema(field) if default is None else field
    return schema.with_default_schema(inner, default=default)


def _several(field: schema.CoreSchema) -> schema.CoreSchema:
    return schema.tuple_schema([field], variadic_item_index=0, max_length=len(LETTERS))


# Pydantic's core, without the rest of it: a command starts sooner and a line is parsed only once.
_TEXT = schema.str_schema()
_NAME = schema.str_schema(max_length=1_000)
_LETTER = schema.literal_schema(list(LETTERS))
_COUNT = schema.int_schema(ge=0, le=10**12)
_AMOUNT = schema.float_schema(ge=0, le=10**12)
_HEADER = _fields(
    model=_NAME,
    revision=_default(_NAME, ""),
    prompt=schema.enum_schema(Prompt, list(Prompt)),
    t=schema.float_schema(ge=0, le=MAX_THRESHOLD),
    hears_rule=_default(schema.bool_schema(), True),
    pack=_NAME,
    pack_fingerprint=_NAME,
    pack_items=_COUNT,
    date=_NAME,
)
_RECORD = _fields(
    id=_TEXT,
    pair=_default(_TEXT, ""),
    options=_several(_TEXT),
    key=_LETTER,
    silent=_LETTER,
    repeat=_default(schema.int_schema(ge=0, lt=MAX_REPEATS), 0),
    text=_TEXT,
    probabilities=_default(_several(schema.float_schema(ge=0, le=1)), None),
    failure=_default(schema.enum_schema(Failure, list(Failure)), None),
    detail=_default(_TEXT, ""),
    tokens_in=_default(_COUNT, None),
    tokens_out=_default(_COUNT, None),
    cost=_default(_AMOUNT, None),
    seconds=_default(_AMOUNT, 0.0),
)


def read_run(path: Path, name: str = "") -> Run:
    """`name` is what an error calls the file, where its path is not the user's business."""
    file = printable(name or str(path))
    try:
        check_size(path.stat().st_size, file)
        return parse_run(path.read_bytes(), file)
    except OSError as error:
        raise UserError("runs.unreadable", file=file, reason=error.strerror) from None


def check_size(size: int, file: str) -> None:
    if size > MAX_RUN_MEGABYTES * 10**6:
        raise UserError("runs.too_large", file=file, limit=MAX_RUN_MEGABYTES)


def intact(data: bytes) -> bytes:
    """Without a last line that a kill left half written. Any other damage stays, to be reported."""
    start = data.rstrip().rfind(b"\n") + 1
    last = data[start:].strip()
    ours = last.startswith(b"{") if start else _OPENING.startswith(last[: len(_OPENING)])
    return data[:start] if ours and _syntax_fault(last).startswith("EOF") else data


def parse_run(data: bytes, file: str) -> Run:
    """The run in a file's bytes, or a `UserError` that names the line at fault."""
    lines = intact(data).removeprefix(BOM_UTF8).splitlines()
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    number, line = next(numbered, (0, b""))
    _check_format(line, file)
    try:
        run = Run(Header(**_HEADER.validate_json(line)))
        for number, line in numbered:
            values = _RECORD.validate_json(line)
            if field := _at_odds(values):
                raise UserError("runs.bad_field", file=file, line=number, field=field)
            id_, pair, options, key, silent, repeat, *reply = values.values()
            stub = Item(id_, pair, options, key, silent, Row(id=id_, passage="", question=""))
            run.records[id_, repeat] = Record(stub, Reply(*reply), repeat)
    except ValidationError as error:
        if number > 1 and line.startswith(_OPENING):
            raise UserError("runs.two_runs", file=file, line=number) from None
        if place := error.errors()[0]["loc"]:
            raise UserError("runs.bad_field", file=file, line=number, field=place[0]) from None
        raise UserError("runs.bad_line", file=file, line=number) from None
    return run


def _check_format(line: bytes, file: str) -> None:
    if not line:
        raise UserError("runs.empty", file=file)
    header = from_json(line) if not _syntax_fault(line) else None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise UserError("runs.not_a_run", file=file)
    version = header.get("version")
    if isinstance(version, int) and version > VERSION:
        raise UserError("runs.newer", file=file, version=version, known=VERSION)
    if version != VERSION:
        raise UserError("runs.bad_field", file=file, line=1, field="version")


def _at_odds(values: dict[str, Any]) -> str | None:
    """The field that does not fit the number of options. A recording holds no options' text."""
    shares = values["probabilities"]
    count = len(values["options"] or shares or ())
    if count < 2:
        return "options"
    if shares is not None and len(shares) != count:
        return "probabilities"
    if _LETTERS[values["key"]] >= count:
        return "key"
    return "silent" if _LETTERS[values["silent"]] >= count else None


def _syntax_fault(line: bytes) -> str:
    try:
        from_json(line)
    except ValueError as error:
        return str(error)
    return ""
