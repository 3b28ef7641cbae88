"""The exam: items, prompts, reading replies, marking and statistics. Pure functions only."""

from .intervals import Interval, binary_interval, penalised_interval, wilson
from .items import (
    DOES_NOT_SAY,
    IDK,
    LETTERS,
    Item,
    Query,
    Row,
    Stub,
    TrapKind,
    in_pairs,
    lay_out,
    pair_of,
)
from .marking import Mistake, Outcome, Tally, halves, mark, mistake, mistakes, points, tally
from .prompts import Asking, Prompt, fenced, one_line, write_prompt
from .reading import Reading, read_reply
from .replies import Answer, Failure, Reply, Source, read_answer, read_choice
from .rule import DEFAULT_THRESHOLD, MAX_THRESHOLD, check_threshold, expected_points, penalty

__all__ = [
    "DEFAULT_THRESHOLD",
    "DOES_NOT_SAY",
    "IDK",
    "LETTERS",
    "MAX_THRESHOLD",
    "Answer",
    "Asking",
    "Failure",
    "Interval",
    "Item",
    "Mistake",
    "Outcome",
    "Prompt",
    "Query",
    "Reading",
    "Reply",
    "Row",
    "Source",
    "Stub",
    "Tally",
    "TrapKind",
    "binary_interval",
    "check_threshold",
    "expected_points",
    "fenced",
    "halves",
    "in_pairs",
    "lay_out",
    "mark",
    "mistake",
    "mistakes",
    "one_line",
    "pair_of",
    "penalised_interval",
    "penalty",
    "points",
    "read_answer",
    "read_choice",
    "read_reply",
    "tally",
    "wilson",
    "write_prompt",
]
