"""Is a candidate better than its baseline on the same tasks?"""

from collections.abc import Mapping
from typing import Any, Literal

from afterwit.core.errors import InputError
from afterwit.stats.scores import checked
from afterwit.stats.wealth import Wealth

Verdict = Literal["better", "worse", "undecided"]


class PairedTest:
    """A sequential test that may be read after every pair.

    One `Wealth` bets on `candidate - baseline` and another on its negative. The first to reach `1 / alpha`
    decides, so each of the two wrong verdicts has a probability of at most `alpha`. The order of the pairs
    must not depend on their scores. With a `margin`, "better" means better by more than that.
    """

    def __init__(self, alpha: float = 0.05, *, margin: float = 0.0) -> None:
        if not 0 < alpha < 1:
            raise InputError(f"alpha must be above 0 and below 1, not {alpha!r}.")
        self._margin = checked(margin)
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
        self._gain.bet((gain - self._margin) / (1 + self._margin))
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

    def state(self) -> dict[str, Any]:
        """JSON values, from which `restore` goes on."""
        wealth = {"gain": self._gain.logs, "harm": self._harm.logs}
        return wealth | {"pairs": self._pairs, "total_gain": self._total_gain, "verdict": self._verdict}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._gain, self._harm = Wealth(logs=state["gain"]), Wealth(logs=state["harm"])
        self._pairs, self._total_gain, self._verdict = state["pairs"], state["total_gain"], state["verdict"]


def shared_alpha(alpha: float, attempt: int) -> float:
    """The error rate for attempt 1, 2, 3 and so on: a half, a sixth, a twelfth. However many, they sum to `alpha`."""
    return alpha / (attempt * (attempt + 1))
