"""The settings of one search."""

import os
from dataclasses import dataclass

from afterwit.experiments.plan import check_range


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    max_iterations: int = 10
    min_sample_size: int = 100
    """Live observations in each arm before a candidate can win."""
    improvement_threshold: float = 0.01
    """The gain to prove, as a share of the metric's range."""
    max_edit_distance: float = 0.5
    """How unlike its parent a candidate may be, from 0 to 1."""
    canary_weight: float = 5.0
    cooldown_minutes: float = 30.0
    """The least time between two changes to what users get."""
    rollback_on_regression: bool = True
    simplicity_preference: bool = True
    """Of two candidates that tie, take the shorter."""
    candidates: int = 3
    """Proposals in each iteration."""
    race_rows: int = 32
    alpha: float = 0.05
    """The chance of replacing a live version with one that is no better, over all attempts."""

    def __post_init__(self) -> None:
        check_range("max_iterations", self.max_iterations, 1, 100, whole=True)
        check_range("min_sample_size", self.min_sample_size, 10, whole=True)
        check_range("improvement_threshold", self.improvement_threshold, 0, 1)
        check_range("max_edit_distance", self.max_edit_distance, 0, 1)
        check_range("canary_weight", self.canary_weight, 0, 100)
        check_range("cooldown_minutes", self.cooldown_minutes, 0, 1e7)
        check_range("candidates", self.candidates, 1, 16, whole=True)
        check_range("race_rows", self.race_rows, 1, whole=True)
        check_range("alpha", self.alpha, 1e-6, 0.5)


def llm_variables() -> dict[str, str]:
    """What the `PM_LLM_*` variables say of provider, model, api_key and api_base."""
    names = ("provider", "model", "api_key", "api_base")
    given = {name: value for name in names if (value := os.environ.get(f"PM_LLM_{name.upper()}"))}
    return {"provider": "anthropic"} | given
