"""Is a candidate better than its baseline on the same tasks?"""

from typing import Literal

from afterwit.core.errors import InputError
from afterwit.stats.scores import checked
from afterwit.stats.wealth import Wealth

Verdict = Literal["better", "worse", "undecided"]


class PairedTest:
    """A sequential test that may be read after every pair.

    One `Wealth` bets on `candidate - baseline` and another on its negative. The first to reach `1 / alpha`
    decides, so each of the two wrong verdicts has a probability of at most `alpha`. The order of the pairs
    must not depend on their scores.
    """

    def __init__(self, alpha: float = 0.05) -> None:
        if not 0 < alpha < 1:
            raise InputError(f"alpha must be above 0 and below 1, not {alpha!r}.")
        self._threshold = 1 / alpha
        self._gain = Wealth()
        self._harm = Wealth()
        self._pairs = 0
        self._total_gain = 0.0
        self._verdict: Verdict = "undecided"

    def add(self, *, candidate: float, baseline: float) -> None:
        """Count one task that both were scored on, from 0 to 1."""
        gain = checked(candidate) - checked(baseline)
        self._pairs += 1
        self._total_gain += gain
        self._gain.bet(gain)
        self._harm.bet(-gain)
        if gain and self._verdict == "undecided":
            if self._gain.value >= self._threshold:
                self._verdict = "better"
            elif self._harm.value >= self._threshold:
                self._verdict = "worse"

    @property
    def verdict(self) -> Verdict:
        """The first decision reached. Later pairs do not change it."""
        return self._verdict

    @property
    def pairs(self) -> int:
        return self._pairs

    @property
    def mean_gain(self) -> float:
        """The mean of `candidate - baseline` over all pairs, and 0 before the first."""
        return self._total_gain / self._pairs if self._pairs else 0.0

    @property
    def evidence(self) -> float:
        """The current e-value for "better": 1 at the start, and decisive at `1 / alpha`."""
        return self._gain.value
