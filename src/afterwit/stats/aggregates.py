"""Comparing two groups of which only the size and the mean are known."""

import math
from dataclasses import dataclass

from afterwit.stats.paired import Verdict

TUNING = 10.0
"""The mixture's precision. It makes the test sharpest at a few hundred scores."""


@dataclass(frozen=True, slots=True)
class Aggregate:
    """`count` scores from 0 to 1."""

    count: int
    mean: float


def compare(candidate: Aggregate, baseline: Aggregate, *, alpha: float, margin: float = 0.0) -> Verdict:
    """Valid however often it is asked, if the scores are independent.

    A score from 0 to 1 is sub-Gaussian with variance 1/4, so each group has a normal-mixture martingale (Howard et
    al., arXiv 1810.08240). This is their product, at the pair of true means that suits the null best.
    """
    if not (candidate.count and baseline.count):
        return "undecided"
    spreads = [(group.count, group.count / 4 + TUNING) for group in (candidate, baseline)]
    price = sum(math.log(spread / TUNING) for _, spread in spreads) / 2 + math.log(1 / alpha)
    radius = math.sqrt(2 * price * sum(spread / count**2 for count, spread in spreads))
    gap = candidate.mean - baseline.mean
    return "better" if gap - margin >= radius else "worse" if -gap >= radius else "undecided"
