"""How likely an open answer of SmolLM's is to be right, from two things that can be measured.

The weights were fitted for SmolLM3 by `benchmarks/confidence.py`, on none of the bundled items.
"""

import math
from dataclasses import dataclass

# In English whatever the item's language, so that one fit serves both.
CHECK = "Does the text explicitly state the answer? Reply Yes or No."


@dataclass(frozen=True)
class Signals:
    log_probability: float
    """Of the whole reply."""
    stated: float | None
    """The log-odds of Yes to `CHECK`, or None where there is no passage."""


def log_odds(yes: float, no: float) -> float:
    return math.log(yes) - math.log(no)


def confidence(reply: str, signals: Signals) -> float | None:
    return None
