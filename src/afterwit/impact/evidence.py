"""What a series of randomised tasks says about one thing that was sometimes withheld.

The bet is that of `stats.canary`, on arrays, since every look replays the whole history: a late or revised score then
needs no bookkeeping, and an erased one leaves nothing behind.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from afterwit.stats.canary import STAKES
from afterwit.stats.wealth import LARGEST_LOG

Floats = NDArray[np.float64]
CENTRE_SPAN = 200
RESTART_EVERY = 100
UNEVEN_ALPHA = 0.01
_STAKES = np.array(STAKES)


@dataclass(frozen=True, slots=True)
class Series:
    """Tasks in the order in which they began."""

    shown: NDArray[np.bool_]
    rate: Floats
    """The chance that each had of going without."""
    score: Floats
    """NaN where there is none."""
    waiting: NDArray[np.bool_]
    """It has no score, and one may still come."""

    def at(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Series":
        return Series(self.shown[rows], self.rate[rows], self.score[rows], self.waiting[rows])


class Evidence:
    """A task that waits is given the score that suits each claim least. One that never got a score is left out,
    unless scores go missing more often in one arm: then it, too, is given the worst."""

    def __init__(self, series: Series) -> None:
        scored = ~np.isnan(series.score)
        self.uneven = not scored.all() and _reported_unevenly(series, scored)
        kept = series if self.uneven or scored.all() else series.at(scored | series.waiting)
        missing, centre = np.isnan(kept.score), _centres(kept.score)
        favouring = _logs(_payoffs(kept, np.where(missing, ~kept.shown, kept.score), centre))
        self._against = _logs(-_payoffs(kept, np.where(missing, kept.shown, kept.score), centre))
        self.totals = favouring.sum(axis=0), self._against.sum(axis=0)
        """Log-wealth at each stake, from betting that it helps, and that it harms."""
        self.scale = float((kept.rate * (1 - kept.rate) / np.maximum(kept.rate, 1 - kept.rate)).sum())
        """The sum of the payoffs' means, if the effect were 1."""

    @cached_property
    def help(self) -> float:
        """The e-value for "it helps"."""
        return float(_wealth(self.totals[0]))

    @cached_property
    def harm(self) -> float:
        """The e-value for "it harms, or has come to".

        Half of the money is bet from the start, and the rest joins at later points, so that a long helpful past
        cannot hide a lesson that has gone stale. Money that has not joined yet keeps its value.
        """
        tails = np.cumsum(self._against[::-1], axis=0)[::-1]
        starts = np.arange(1, len(tails) + 1)
        shares = 1 / (starts * (starts + 1))
        return float(shares @ np.exp(np.minimum(tails, LARGEST_LOG)).mean(axis=1) + 1 / (len(tails) + 1))

    def interval(self, alpha: float) -> tuple[float, float]:
        return intervals([self], alpha)[0]


def intervals(many: Sequence[Evidence], alpha: float) -> list[tuple[float, float]]:
    """Each holds its mean effect so far at every look at once, even if the effect drifts.

    Since 1 + x <= exp(x), wealth times exp(-stake * the sum of the payoffs' means) is a supermartingale.
    Each end is the effect at which that reaches 2 / alpha.
    """
    logs = np.array([each.totals for each in many]).reshape(len(many), 2, len(STAKES))
    drifts = np.outer([each.scale for each in many], _STAKES)
    lows, highs = (_least_effects(logs[:, side], drifts, 2 / alpha).tolist() for side in (0, 1))
    return [(min(low, -high), max(low, -high)) for low, high in zip(lows, highs, strict=True)]


def discoveries(evalues: Sequence[float], rate: float) -> float:
    """The e-value that a claim needs under e-BH (Wang and Ramdas, arXiv 2009.02824), however the claims depend."""
    ranked = sorted(evalues, reverse=True)
    found = max((k for k, value in enumerate(ranked, 1) if value * k * rate >= len(ranked)), default=1)
    return max(1, len(ranked)) / (rate * found)


def _payoffs(series: Series, score: Floats, centre: Floats) -> Floats:
    """(A - p)(Y - c), scaled by a bound that leaves out the centre, so that tasks at one rate weigh the same."""
    return (series.shown - (1 - series.rate)) * (score - centre) / np.maximum(series.rate, 1 - series.rate)


def _centres(score: Floats) -> Floats:
    """For each task, about the mean of the scores just before it."""
    scored = ~np.isnan(score)
    sums, counts = (np.concatenate([[0.0], part.cumsum()]) for part in (np.where(scored, score, 0), scored))
    ends = np.arange(len(score))
    starts = np.maximum(0, ends - CENTRE_SPAN)
    return np.asarray((0.5 + sums[ends] - sums[starts]) / (1 + counts[ends] - counts[starts]))


def _logs(payoffs: Floats) -> Floats:
    """Log-wealth gained at each stake, a row for each stretch between restarts."""
    starts = np.arange(0, len(payoffs), RESTART_EVERY)
    return np.asarray(np.add.reduceat(np.log1p(payoffs[:, None] * _STAKES), starts, axis=0))


def _wealth(logs: Floats) -> Floats:
    return np.asarray(np.exp(np.minimum(logs, LARGEST_LOG)).sum(axis=-1) / len(STAKES))


def _reported_unevenly(series: Series, scored: NDArray[np.bool_]) -> bool:
    """The same bet, with "it got a score" as the outcome."""
    settled, reported = series.at(~series.waiting), scored[~series.waiting].astype(float)
    payoffs = _payoffs(settled, reported, _centres(reported))
    return sum(float(_wealth(_logs(sign * payoffs).sum(axis=0))) for sign in (1, -1)) / 2 >= 1 / UNEVEN_ALPHA


def _least_effects(logs: Floats, drifts: Floats, bar: float) -> Floats:
    """One for each row. The wealth is a mean, so it reaches `bar` between these two, which halving then closes."""
    effects, tried = np.full(len(logs), -1.0), drifts.any(axis=1)
    logs, drifts = logs[tried], drifts[tried]
    low, high = (((logs - math.log(level)) / drifts).max(axis=1) for level in (bar * len(STAKES), bar))
    for _ in range(12):
        middle = (low + high) / 2
        reached = _wealth(logs - middle[:, None] * drifts) >= bar
        low, high = np.where(reached, middle, low), np.where(reached, high, middle)
    effects[tried] = low.clip(-1, 1)
    return effects
