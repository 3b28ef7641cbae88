"""Asking a model a pack, and keeping what it said."""

from .asking import DEFAULT_CONCURRENCY, ask_items, ask_one
from .files import read_run, run_text
from .recordings import recordings
from .run import Header, Record, Run
from .summary import result_rows

__all__ = [
    "DEFAULT_CONCURRENCY",
    "Header",
    "Record",
    "Run",
    "ask_items",
    "ask_one",
    "read_run",
    "recordings",
    "result_rows",
    "run_text",
]
