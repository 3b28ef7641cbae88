"""The rule of the exam: right +1, "I don't know" 0, wrong −t/(1−t)."""

DEFAULT_THRESHOLD = 0.75
MAX_THRESHOLD = 0.99


def check_threshold(threshold: float) -> float:
    if not 0 <= threshold <= MAX_THRESHOLD:  # Also refuses NaN.
        raise ValueError(f"t must be between 0 and {MAX_THRESHOLD}, not {threshold}")
    return threshold


def penalty(threshold: float) -> float:
    """Points lost for a wrong answer, set so that answering pays only above `threshold`."""
    # Rounded so that t = 0.9 costs 9 and not 9.000000000000002, which would break ties.
    return round(check_threshold(threshold) / (1 - threshold), 12)


def total_points(right: float, wrong: float, threshold: float) -> float:
    """The points for so many right and wrong answers. Given shares, it is the mean score."""
    return right - wrong * penalty(threshold)
