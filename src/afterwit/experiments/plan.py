"""All that an experiment fixes before it sees any evidence."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from afterwit.core.errors import InputError
from afterwit.experiments.metrics import Metric

RAMP = (10.0, 25.0, 50.0)
USUAL_TOLERANCE = 0.05
"""Of a guardrail's range."""


def check_range(name: str, value: object, least: float, most: float = math.inf, *, whole: bool = False) -> None:
    if not (isinstance(value, int if whole else int | float) and least <= value <= most and math.isfinite(value)):
        bounds = f"{least:g} or more" if most == math.inf else f"from {least:g} to {most:g}"
        raise InputError(f"{name} must be a {'whole ' * whole}number, {bounds}, not {value!r}.")


@dataclass(frozen=True, slots=True)
class Guardrail:
    metric: Metric
    tolerance: float
    """How much worse its mean may get, in its own units."""

    def __post_init__(self) -> None:
        check_range(f"The tolerance of {self.metric.name}", self.tolerance, self.metric.span / 1e4, self.metric.span)


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    metric: Metric = field(default_factory=Metric)
    guardrails: tuple[Guardrail, ...] = ()
    shadow: bool = False
    canary_weight: float = 5.0
    """The percentage of new users who get the candidate at first."""
    ramp_after: int = 50
    """Scored users of the candidate at each weight, before the next. 0 keeps the first weight."""
    weight_when_ahead: float = 0.0
    """The least percentage while the evidence leans to a gain. Fewer meet the loser, but a verdict is slower."""
    alpha: float = 0.05
    improvement_threshold: float = 0.01
    """The gain to prove, as a share of the metric's range."""
    min_sample_size: int = 100
    """Scored users in each arm before a promotion. Harm does not wait for it."""
    max_days: float = 30.0
    window_hours: float = 48.0
    """How long a user's score is waited for."""
    wait_for_window: bool = False
    """Count no score towards a gain while it can still be revised."""
    missing: float | None = None
    """The metric's value for a user who gave none within the window. None leaves them out."""
    affected_only: bool = False
    """On the playbook: count only the searches for which the two versions give different lessons."""
    autopilot: bool = False
    """The autopilot's own: served only while that setting is on, and on the playbook kept in step with the live one."""
    approval: bool = False
    rollback_on_regression: bool = True
    seed: int | None = None
    """Makes the assignment repeatable."""

    def __post_init__(self) -> None:
        check_range("canary_weight", self.canary_weight, 0.1, 99)
        check_range("weight_when_ahead", self.weight_when_ahead, 0, 99)
        check_range("ramp_after", self.ramp_after, 0, whole=True)
        check_range("alpha", self.alpha, 1e-9, 0.5)
        check_range("improvement_threshold", self.improvement_threshold, 0, 1)
        check_range("min_sample_size", self.min_sample_size, 1, whole=True)
        check_range("max_days", self.max_days, 0.001, 3650)
        check_range("window_hours", self.window_hours, 0.001, 24 * 3650)
        if self.missing is not None:
            self.metric.score(self.missing)
        if len({metric.name for metric in self.metrics}) < len(self.metrics):
            raise InputError("Name each metric once: as the one to improve, or as a guardrail.")
        if self.shadow and (self.guardrails or self.metric != Metric()):
            raise InputError("Nobody meets a shadow candidate, so it gets no feedback. Drop the metric and guardrails.")

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return (self.metric, *(guardrail.metric for guardrail in self.guardrails))

    @property
    def shares(self) -> tuple[float, ...]:
        """The candidate's share at each stage. It stops at a half, where evidence comes fastest."""
        later = [weight for weight in RAMP if weight > self.canary_weight and self.ramp_after]
        return tuple(weight / 100 for weight in (self.canary_weight, *later))

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        guardrails = tuple(Guardrail(Metric(**item["metric"]), item["tolerance"]) for item in stored["guardrails"])
        return cls(**{**stored, "metric": Metric(**stored["metric"]), "guardrails": guardrails})
