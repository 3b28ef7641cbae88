"""One answer from several repeats of an item, so that repeats never raise n."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from ..exam import IDK, Answer, ConfidenceSource, chosen


def agreed(repeats: Sequence[Answer]) -> Answer:
    """The commonest choice; of several, the one that came first.

    Its confidence is the mean of those given for it. Where none was, it is the share of the graded
    repeats that agree, provided that there are two to compare.
    """
    graded = [answer for answer in repeats if answer.choice is not None]
    if len(graded) < 2:
        return (graded or repeats)[0]
    ((choice, votes),) = Counter(answer.choice for answer in graded).most_common(1)
    item = graded[0].item
    if choice == IDK:
        return chosen(item, IDK)
    given = [(a.confidence, a.source) for a in graded if a.choice == choice]
    if confidences := [confidence for confidence, _ in given if confidence is not None]:
        source = next(source for _, source in given if source)
        # Rounded so that three replies of 0.7 are not above t = 0.7.
        return chosen(item, choice, round(fmean(confidences), 9), source)
    return chosen(item, choice, votes / len(graded), ConfidenceSource.AGREEMENT)
