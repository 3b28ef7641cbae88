"""A run to download, under a name that no other run of the visit has."""

from itertools import count
from weakref import WeakKeyDictionary

from markupsafe import Markup

from dontguess.runs import Run, run_text

from ..visit import Visit
from .basic import download_link


def run_filename(visit: Visit, run: Run) -> str:
    """Two samples of one model, or one name on two servers, are numbered from the second on."""
    given = visit.state(_filenames)
    if run not in given:
        stem = run.header.filename.removesuffix(".jsonl")
        names = (f"{stem}.jsonl" if n == 1 else f"{stem}.{n}.jsonl" for n in count(1))
        given[run] = next(name for name in names if name not in given.values())
    return given[run]


def run_link(visit: Visit, label: str, run: Run) -> Markup:
    return download_link(visit, label, run_filename(visit, run), lambda: run_text(run).encode())


def withdraw_link(visit: Visit, run: Run) -> None:
    visit.downloads.pop(visit.state(_filenames).pop(run, ""), None)


def _filenames(visit: Visit) -> WeakKeyDictionary[Run, str]:
    return WeakKeyDictionary()
