"""The cut-off for a largest error, and the guarantee that comes with it."""

import numpy as np
import pytest
from scipy.stats import beta

from dontguess.exam import Answer, Outcome, Stance
from dontguess.exam.cutoff import error_bound, error_curve, fewest_answers, find_cutoff
from tests.support.samples import sample_pack

ITEM = sample_pack(1).items[0]


def answers(confidences, wrong):
    marks = (Outcome.WRONG if is_wrong else Outcome.RIGHT for is_wrong in wrong)
    return [
        Answer(ITEM, mark, Stance.ANSWERS, confidence=sure)
        for mark, sure in zip(marks, confidences, strict=True)
    ]


@pytest.mark.parametrize(("wrong", "total"), [(0, 1), (0, 59), (3, 200), (19, 20), (4000, 100_000)])
def test_the_bound_is_clopper_and_pearsons(wrong, total):
    assert error_bound(wrong, total) == pytest.approx(beta.ppf(0.95, wrong + 1, total - wrong))


def test_fifty_nine_right_answers_are_the_fewest_that_promise_five_per_cent():
    def cutoff(count):
        return find_cutoff(error_curve(answers(np.linspace(0.5, 1, count), [0] * count)), 0.05)

    assert (fewest_answers(0.05), cutoff(58)) == (59, None)
    assert (cutoff(59).confidence, cutoff(59).answered) == (0, 1)


def test_equal_confidences_are_kept_or_dropped_together_and_none_always_stands():
    given = answers([None] * 10 + [0.9] * 90 + [0.6] * 50, [0] * 125 + [1] * 25)
    given += [Answer(ITEM, Outcome.ABSTAINED, Stance.IDK)] * 50
    cutoff = find_cutoff(error_curve(given), 0.05)
    assert (cutoff.confidence, cutoff.answered) == (0.6, 0.5)


def test_undecided_answers_cannot_buy_a_guarantee():
    undecided = Answer(ITEM, Outcome.UNGRADED, Stance.ANSWERS, confidence=0.9)
    assert not find_cutoff(error_curve(answers([0.9] * 100, [0] * 100) + [undecided] * 20), 0.05)


# The chance of a wrong answer at each confidence, and the least mean share that must be answered.
WORLDS = {
    "calibrated": (lambda sure: (1 - sure) / 2, 0.3),
    "just too wrong at every confidence": (lambda sure: 0.205 + 0 * sure, 0),
    "bluffs when surest": (lambda sure: np.where(sure > 0.9, 0.5, 0.17), 0),
}


@pytest.mark.parametrize("levels", [10, 1000])
@pytest.mark.parametrize("world", WORLDS)
def test_the_promise_is_broken_at_most_one_time_in_twenty(world, levels):
    error_at, least_answered = WORLDS[world]
    possible, chance, trials = np.arange(1, levels + 1) / levels, np.random.default_rng(1), 200
    broken, answered = 0, 0.0
    for _ in range(trials):
        sure = chance.choice(possible, 300)
        given = answers(sure.tolist(), chance.random(len(sure)) < error_at(sure))
        if cutoff := find_cutoff(error_curve(given), 0.2):
            broken += error_at(possible[possible > cutoff.confidence]).mean() > 0.2
            answered += cutoff.answered
    assert broken <= 16  # One in twenty gives more in 2% of such simulations.
    assert answered / trials >= least_answered
