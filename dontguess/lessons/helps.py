"""Three systems share one search engine, and differ in what they do when it finds nothing."""

import numpy as np

from ..exam import DEFAULT_THRESHOLD
from .leaderboards import AnswerRates

QUESTIONS = 10_000


def with_search(hit_rate: float, seed: int = 0) -> list[AnswerRates]:
    """A hit gives the right answer. Otherwise the model has a hunch, whose confidence is uniform
    from 0 to 1 and is its true chance of being right."""
    search, confidence, luck = np.random.default_rng(seed).random((3, QUESTIONS))
    found = search < hit_rate
    would_be_right = found | (luck < confidence)
    policies = {
        "guesser": np.ones(QUESTIONS, dtype=bool),
        "careful": found | (confidence > DEFAULT_THRESHOLD),
        "database": found,
    }
    return [
        AnswerRates(
            name,
            right=100 * float(np.mean(answers & would_be_right)),
            wrong=100 * float(np.mean(answers & ~would_be_right)),
            abstained=100 * float(np.mean(~answers)),
        )
        for name, answers in policies.items()
    ]


def counting_letters() -> list[AnswerRates]:
    """No page holds the count of a letter in an arbitrary word, so every search misses."""
    return with_search(0, seed=1)
