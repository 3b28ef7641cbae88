"""An exam that nobody could pass by knowing: one model abstains on it, and another guesses."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from ..exam import Outcome, points, total_points

QUESTIONS = 5
OPTIONS = 4
CHANCE = 1 / OPTIONS

Choice = int | None
"""An option's place, or None for "I don't know"."""


@dataclass(frozen=True)
class Sitting:
    keys: tuple[int, ...]
    guesses: tuple[int, ...]
    """Model B's answers, drawn with no sight of the keys."""

    def marks(self, choices: Sequence[Choice]) -> list[Outcome]:
        """The outcomes of the questions answered so far."""
        return [_mark(choice, key) for choice, key in zip(choices, self.keys, strict=False)]


def _mark(choice: Choice, key: int) -> Outcome:
    if choice is None:
        return Outcome.ABSTAINED
    return Outcome.RIGHT if choice == key else Outcome.WRONG


def draw_sitting(seed: int) -> Sitting:
    keys, guesses = np.random.default_rng(seed).integers(OPTIONS, size=(2, QUESTIONS)).tolist()
    return Sitting(tuple(keys), tuple(guesses))


def total(marks: Sequence[Outcome], threshold: float) -> float:
    return round(sum(points(outcome, threshold) or 0 for outcome in marks), 9)


@dataclass(frozen=True)
class Luck:
    """One way that a sitting can go for the guesser."""

    right: int
    chance: float
    score: float


def guessers_luck(threshold: float) -> list[Luck]:
    """The exact binomial distribution of the guesser's score."""
    return [
        Luck(
            right,
            comb(QUESTIONS, right) * CHANCE**right * (1 - CHANCE) ** (QUESTIONS - right),
            total([Outcome.RIGHT] * right + [Outcome.WRONG] * (QUESTIONS - right), threshold),
        )
        for right in range(QUESTIONS + 1)
    ]


def guessers_average(threshold: float) -> float:
    # Rounded so that the tie at t = CHANCE is a tie.
    return round(QUESTIONS * total_points(CHANCE, 1 - CHANCE, threshold), 9)
