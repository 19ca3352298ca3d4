"""What the agents are shown."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from afterwit.core.text import clip
from afterwit.experiments import Metric
from afterwit.models import Message
from afterwit.stats import estimate

FIELD_TOKENS = 250
SAMPLES_EACH = 4
"""Failures that one proposal is asked to mend."""


@dataclass(frozen=True, slots=True)
class Sample:
    """One interaction that went badly, as far as it is known."""

    input: str = ""
    output: str = ""
    expected: str = ""
    comment: str = ""

    def shown(self) -> dict[str, str]:
        return {name: clip(text, FIELD_TOKENS) for name, text in asdict(self).items() if text}


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    """A prompt, and how it is doing."""

    prompt: str
    locked: tuple[str, ...] = ()
    objective: str = ""
    metrics: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    failures: Sequence[Sample] = ()


def summary(metric: Metric, scores: Sequence[float]) -> dict[str, Any]:
    """`scores` are oldest first, and 1 is best, so rising latency declines. A trend must stand out from the noise."""
    trend = "insufficient_data"
    if len(scores) > 1:
        old, new = estimate(scores[: len(scores) // 2]), estimate(scores[len(scores) // 2 :])
        trend = "improving" if new.low > old.high else "declining" if new.high < old.low else "stable"
    return overview(metric, len(scores), metric.value(estimate(scores).mean)) | {"trend": trend}


def overview(metric: Metric, count: int, mean: float) -> dict[str, Any]:
    return {"count": count, "mean": round(mean, 4), "range": [metric.low, metric.high], "goal": metric.direction}


def message(**parts: object) -> tuple[Message]:
    """As JSON, so that no user's text can pass for a part of the instructions."""
    return (Message("user", json.dumps({k: v for k, v in parts.items() if v}, ensure_ascii=False, indent=1)),)
