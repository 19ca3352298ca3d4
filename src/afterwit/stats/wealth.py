"""Testing by betting: evidence that stays valid however often it is looked at."""

import math
from collections.abc import Sequence

from afterwit.core.errors import InputError

# Bold stakes settle a clean run of wins quickly, and timid ones find a small gain in the end.
STAKES = (0.1, 0.2, 0.35, 0.45, 0.6, 0.7, 0.85, 0.99)
LARGEST_LOG = 700.0  # math.exp overflows a little above this


class Wealth:
    """What a gambler owns who started with 1 and bets that payoffs are positive on average.

        W_t = mean over k of prod over i <= t of (1 + stake_k * payoff_i)

    If each payoff has a mean of at most 0 given the earlier ones, W is a non-negative supermartingale.
    By Ville's inequality it then ever reaches 1 / alpha with a probability of at most alpha
    (Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting", arXiv 2010.09686).
    """

    def __init__(self, stakes: Sequence[float] = STAKES, logs: Sequence[float] = ()) -> None:
        """`logs` takes up where an earlier `Wealth` with the same stakes left off."""
        if not stakes or not all(0 < stake < 1 for stake in stakes):
            raise InputError("Give at least one stake, each above 0 and below 1.")
        self._stakes = tuple(stakes)
        self._logs = list(logs) or [0.0] * len(stakes)

    def bet(self, payoff: float, times: int = 1) -> None:
        """Settle one round, or with `times=-1` take it back.

        Scale payoffs, by a bound known beforehand, so that the worst is -1.
        """
        if not -1 <= payoff < math.inf:
            raise InputError(f"A payoff must be a finite number of at least -1, not {payoff!r}.")
        if payoff:
            for k, stake in enumerate(self._stakes):
                self._logs[k] += times * math.log1p(stake * payoff)

    @property
    def logs(self) -> list[float]:
        """The whole state."""
        return list(self._logs)

    @property
    def value(self) -> float:
        """The current wealth, which is an e-value. It is always finite, so it fits in JSON."""
        return sum(math.exp(min(log, LARGEST_LOG)) / len(self._logs) for log in self._logs)
