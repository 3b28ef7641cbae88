"""See why language models bluff: put a price on wrong answers."""

from pathlib import Path

__version__ = "0.2.0"

# A wheel holds `components` and `data` inside this package. In a checkout they stand beside it.
if not (Path(__file__).parent / "data").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

from .api import UnfinishedError, compare, load, run
from .replies import grade, read_reply
from .runs import Run, Summary
from .texts import UserError

__all__ = [
    "Run",
    "Summary",
    "UnfinishedError",
    "UserError",
    "compare",
    "grade",
    "load",
    "read_reply",
    "run",
]
