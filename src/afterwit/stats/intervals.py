"""95% intervals for a sample whose size was fixed in advance."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from afterwit.core.errors import InputError
from afterwit.stats.scores import checked

Z = 1.959963984540054  # the 97.5th percentile of the standard normal distribution


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean of `count` values, with its 95% interval."""

    mean: float
    low: float
    high: float
    count: int


def estimate(scores: Iterable[float]) -> Estimate:
    """The mean of scores from 0 to 1. For scores that are all 0 or 1, this is Wilson's interval."""
    return _of_values([checked(score) for score in scores], lowest=0.0, highest=1.0)


def estimate_gain(candidate_scores: Iterable[float], baseline_scores: Iterable[float]) -> Estimate:
    """The mean of `candidate - baseline` over the same tasks: `estimate`'s formula on the range -1 to 1."""
    candidates, baselines = list(candidate_scores), list(baseline_scores)
    if len(candidates) != len(baselines):
        raise InputError(
            f"Scores must come in pairs, but the candidate has {len(candidates)} and the baseline has {len(baselines)}."
        )
    gains = [checked(ours) - checked(theirs) for ours, theirs in zip(candidates, baselines, strict=True)]
    return _of_values(gains, lowest=-1.0, highest=1.0)


def _of_values(values: Sequence[float], *, lowest: float, highest: float) -> Estimate:
    if not values:
        raise InputError("There are no scores to estimate from.")
    mean = math.fsum(values) / len(values)
    squares = math.fsum((value - mean) ** 2 for value in values)
    return wilson(len(values), mean, squares, lowest=lowest, highest=highest)


def wilson(
    count: int, mean: float, squares: float, *, lowest: float = 0.0, highest: float = 1.0, z: float = Z
) -> Estimate:
    """Wilson's score interval (1927), with the sum of squared deviations S in the place of n p (1 - p).

        (n * mean + z^2 * middle  +-  z * sqrt(S + z^2 * radius^2)) / (n + z^2)

    `middle` and `radius` describe the range. Unlike a t interval, it keeps a width when all values are
    equal: it leaves room for z^2 unseen values at either end of the range.
    """
    middle, radius = (highest + lowest) / 2, (highest - lowest) / 2
    centre = (count * mean + z**2 * middle) / (count + z**2)
    margin = z * math.sqrt(squares + (z * radius) ** 2) / (count + z**2)
    # The clamps only undo rounding at the ends of the range.
    return Estimate(mean, max(lowest, min(mean, centre - margin)), min(highest, max(mean, centre + margin)), count)
