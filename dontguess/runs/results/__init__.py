"""Other tools' results, told apart by their content and read as runs."""

from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from ...packs.archives import is_archive
from ...packs.decoding import decoded
from ...packs.json_files import is_json, json_values
from ...settings import Limits
from ...texts import UserError, printable
from ..run import Run
from . import harness, inspect_log
from .samples import Results, as_run
from .table import read_table


def read_results(path: Path, data: bytes, file: str, limits: Limits, scorer: str | None) -> Run:
    """`file` is what an error calls it, and `scorer` chooses among several grades."""
    try:
        return as_run(_results(path, data, limits, scorer), scorer)
    except ValidationError as error:
        field = printable(".".join(map(str, error.errors()[0]["loc"][:1])))
        raise UserError("results.bad_field", file=file, field=field) from None
    except UserError as error:
        unknown = error.message.key in ("packs.lacks.header", "packs.not_a_table")
        key = "results.unknown" if unknown else "results.in_file"
        raise UserError(key, file=file, reason=error.message) from None


def _results(path: Path, data: bytes, limits: Limits, scorer: str | None) -> Results:
    if is_archive(data):
        if inspect_log.is_log_archive(data):
            return inspect_log.read_archive(data, limits)
    elif (text := decoded(data)) and is_json(text):
        values = (value for _, value in json_values(text))
        first = next(values)
        if inspect_log.is_log(first):
            return inspect_log.read_log(first, limits)
        if harness.is_sample(first):
            return harness.read_samples(path, chain([first], values), limits, scorer)
        if harness.is_summary(first):
            raise UserError("results.harness_summary")
    return read_table(printable(path.stem), data, limits)
