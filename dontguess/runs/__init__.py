"""Asking a model, keeping what it said, and what that comes to."""

from .asking import RunJob, ask_one
from .files import read_run, run_text
from .recordings import all_recordings, recordings
from .run import Header, Record, Run, Verdict
from .store import RunStore
from .summary import Summary, result_rows
