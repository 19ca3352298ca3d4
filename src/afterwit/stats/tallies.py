"""Intervals from a count and a sum, when the scores themselves are not at hand.

Scores are taken to be as spread out as their mean allows, which is exact for scores of 0 or 1 and cautious otherwise.
"""

import math
from typing import NamedTuple

from afterwit.stats.intervals import Estimate, Z, wilson

TIGHTEST_AT = 100
"""Scores. The interval widens slowly on either side of this."""


class Tally(NamedTuple):
    size: int
    total: float


def share(tally: Tally, z: float = Z) -> Estimate:
    mean = min(1.0, max(0.0, tally.total / tally.size))
    return wilson(tally.size, mean, tally.size * mean * (1 - mean), z=z)


def gap(old: Tally, new: Tally, z: float = Z) -> Estimate:
    """The mean of `new` less that of `old`, by Newcombe's hybrid score interval (1998)."""
    before, after = share(old, z), share(new, z)
    mean = after.mean - before.mean
    low = mean - math.hypot(after.mean - after.low, before.high - before.mean)
    high = mean + math.hypot(after.high - after.mean, before.mean - before.low)
    return Estimate(mean, low, high, old.size + new.size)


def watched(size: int, alpha: float) -> float:
    """The `z` for an interval that is looked at after every score: Robbins' normal mixture boundary (1970).

    It rests on the normal approximation, so its error rate is about `alpha`, and not bounded by it.
    """
    spread = 1 + size * (-2 * math.log(alpha) + math.log(1 - 2 * math.log(alpha))) / TIGHTEST_AT
    return math.sqrt(spread / (spread - 1) * math.log(spread / alpha**2))
