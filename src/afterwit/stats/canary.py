"""Is a candidate better or worse than its baseline, when each user meets only one of them?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from afterwit.stats.wealth import Wealth

# Unpaired payoffs are noisier than paired ones, so the best stakes are lower.
STAKES = (0.03, 0.07, 0.13, 0.2, 0.28, 0.38, 0.52, 0.8)
UNEVEN_ALPHA = 0.001
MIXTURE_COST = 1.2
"""About how much log-wealth is lost by spreading over all stakes, and not knowing the best."""


@dataclass(frozen=True, slots=True)
class Draw:
    """One user's assignment. All of it is fixed before their score is known."""

    treated: bool
    share: float
    """The chance that they had of getting the candidate."""
    centre: float
    """A guess at their score. A bad guess costs time, never validity."""


def payoff(draw: Draw, score: float, margin: float) -> float:
    """(A - p)(Y - c) has the mean p(1 - p) * gain. This is that, less the margin, scaled so that the worst is -1."""
    p, shift = draw.share, draw.share * (1 - draw.share) * margin
    bound = max((1 - p) * draw.centre, p * (1 - draw.centre)) + max(shift, 0)
    return max(-1.0, ((draw.treated - p) * (score - draw.centre) - shift) / bound)


class CanaryTest:
    """The evidence on one metric. Wealth is a product, so one user's factor can be replaced at a fixed cost.

    Bad news may travel slower in one arm, so a gain is never judged on the scores that happen to be in. It is judged
    on all users up to some point in the order of assignment: those whose window has closed, or else everyone, with
    the worst assumed of each missing score. Neither exceeds the wealth that full knowledge would give at that point,
    so Ville's inequality covers both at once. Harm is judged on scores as they come, since stopping is the safe error.
    """

    def __init__(self, gain_margin: float, harm_margin: float, state: Mapping[str, Any] | None = None) -> None:
        state = state or {}
        self._gain_margin, self._harm_margin = gain_margin, harm_margin
        self._closed, self._everyone, self._harm = (
            Wealth(STAKES, state.get(name, ())) for name in ("closed", "everyone", "harm")
        )
        self.counts: list[int] = list(state.get("counts", (0, 0)))
        """Scored users of the baseline, and of the candidate."""
        self._sums: list[float] = list(state.get("sums", (0.0, 0.0)))

    def expect(self, draw: Draw) -> None:
        self._everyone.bet(self._gain(draw, None))

    def score(self, draw: Draw, old: float | None, new: float | None, *, closed: bool) -> None:
        """A user's score arrives or is revised. Once their window has closed, it counts for harm alone."""
        mirrored = Draw(draw.treated, draw.share, 1 - draw.centre)
        for score, times in ((old, -1), (new, 1)):
            if not closed:
                self._everyone.bet(self._gain(draw, score), times)
            if score is not None:
                self._harm.bet(payoff(mirrored, 1 - score, self._harm_margin), times)
                self.counts[draw.treated] += times
                self._sums[draw.treated] += times * score

    def close(self, draw: Draw, score: float | None) -> None:
        """Close windows in the order of assignment. A user who still has no score is left out."""
        if score is None:
            self._everyone.bet(self._gain(draw, None), -1)
        else:
            self._closed.bet(self._gain(draw, score))

    def gain(self, *, early: bool = True) -> float:
        """The e-value for a gain above the margin. Without `early`, only closed windows count."""
        return max(self._closed.value, self._everyone.value) if early else self._closed.value

    @property
    def harm(self) -> float:
        return self._harm.value

    @property
    def centre(self) -> float:
        """Mostly the baseline's mean so far, kept off the ends, where one surprise would cost everything."""
        return min(0.95, max(0.05, (1 + sum(self._sums)) / (2 + sum(self.counts))))

    def mean(self, treated: bool) -> float | None:
        return min(1.0, max(0.0, self._sums[treated] / self.counts[treated])) if self.counts[treated] else None

    def state(self) -> dict[str, Any]:
        wealth = {"closed": self._closed.logs, "everyone": self._everyone.logs, "harm": self._harm.logs}
        return wealth | {"counts": self.counts, "sums": self._sums}

    def _gain(self, draw: Draw, score: float | None) -> float:
        return payoff(draw, float(not draw.treated) if score is None else score, self._gain_margin)


class Balance:
    """A sample-ratio check that may be read at any time, and follows a share that changes."""

    def __init__(self, state: Sequence[Sequence[float]] = ((), ())) -> None:
        self._over, self._under = (Wealth(STAKES, logs) for logs in state)

    def add(self, treated: bool, share: float) -> None:
        self._over.bet((treated - share) / share)
        self._under.bet((share - treated) / (1 - share))

    @property
    def uneven(self) -> bool:
        return (self._over.value + self._under.value) / 2 >= 1 / UNEVEN_ALPHA

    def state(self) -> list[list[float]]:
        return [self._over.logs, self._under.logs]


def users_needed(shares: Sequence[float], per_stage: int, mean: float, gap: float, alpha: float) -> int:
    """Roughly how many scored users show a difference `gap` beyond the margin, if scores are all 0 or 1.

    Log-wealth grows by about p(1 - p) gap^2 / (2 variance) a user. Each share but the last holds for `per_stage`
    users of the candidate.
    """
    needed, users = math.log(1 / alpha) + MIXTURE_COST, 0.0
    variance = max(mean * (1 - mean), 0.05)
    for stage, share in enumerate(shares, 1):
        growth = share * (1 - share) * gap**2 / (2 * variance)
        spent = needed / growth if stage == len(shares) else min(needed / growth, per_stage / share)
        needed, users = needed - spent * growth, users + spent
    return math.ceil(users)
