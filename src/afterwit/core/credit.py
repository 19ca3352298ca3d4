"""How feedback on an episode becomes credit for its lessons."""

from collections.abc import Iterable
from dataclasses import dataclass

from afterwit.core.episodes import VOTE, Feedback

TIER_WEIGHTS = {"hot": 1.0, "warm": 0.7, "cold": 0.1}
SUCCESS_FROM = 0.5
METRIC = "metric:"
"""Starts the key of a measure such as latency, which says nothing about success."""


@dataclass(frozen=True, slots=True)
class Credit:
    """A lesson's counters. The legacy pair holds counts that came with an imported playbook."""

    n_hot_pos: int = 0
    n_hot_neg: int = 0
    n_warm_pos: int = 0
    n_warm_neg: int = 0
    n_cold_pos: int = 0
    n_cold_neg: int = 0
    legacy_helpful: float = 0
    legacy_harmful: float = 0

    @property
    def helpful(self) -> float:
        """How often it was used and things went well. Merely being shown does not count."""
        return self.n_hot_pos + self.n_warm_pos + self.legacy_helpful

    @property
    def harmful(self) -> float:
        return self.n_hot_neg + self.n_warm_neg + self.legacy_harmful

    @property
    def reward(self) -> float:
        """Successes less failures, weighted by how sure it is that the lesson played a part."""
        tiers = (
            TIER_WEIGHTS["hot"] * (self.n_hot_pos - self.n_hot_neg)
            + TIER_WEIGHTS["warm"] * (self.n_warm_pos - self.n_warm_neg)
            + TIER_WEIGHTS["cold"] * (self.n_cold_pos - self.n_cold_neg)
        )
        return float(round(tiers + self.legacy_helpful - self.legacy_harmful, 6))

    @property
    def at_risk(self) -> bool:
        return self.reward < 0

    @property
    def recommendation(self) -> str:
        if self.at_risk:
            return "unreliable"
        if self.helpful < max(2, 2 * self.harmful):
            return "use_with_caution"
        return "highly_reliable" if self.helpful >= max(10, 9 * self.harmful) else "reliable"


def earned(served: Iterable[str], feedback: Iterable[Feedback]) -> dict[str, str]:
    """The one counter that each lesson gains from an episode, given its feedback, oldest first."""
    current = list({item.key: item for item in feedback if not item.key.startswith(METRIC)}.values())
    counters: dict[str, str] = {}
    if scores := [item.score for item in current if item.score is not None]:
        sign = "pos" if sum(scores) / len(scores) >= SUCCESS_FROM else "neg"
        counters |= dict.fromkeys([*served, *(lesson for item in current for lesson in item.shown)], f"n_cold_{sign}")
        counters |= {lesson: f"n_warm_{sign}" for item in current for lesson in item.applied}
    for item in sorted(current, key=lambda item: item.key.startswith(VOTE)):  # a vote has the last word
        counters |= dict.fromkeys(item.helpful, "n_hot_pos") | dict.fromkeys(item.harmful, "n_hot_neg")
    return counters
