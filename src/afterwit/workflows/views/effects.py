"""An experiment's effect with its interval, now and along the way, on its metric and on each guardrail."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from afterwit.core import ids
from afterwit.experiments import Canary, Metric, Plan
from afterwit.stats import Estimate
from afterwit.stats.tallies import Tally, gap, share, watched
from afterwit.store import experiments, readings
from afterwit.workflows.experiments import experiment as experimenting
from afterwit.workflows.experiments.experiment import Experiment, Reading
from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Guarded:
    reading: Reading
    metric: Metric
    tolerance: float
    gain: Estimate | None
    standing: str
    """held, broken or unproven."""


@dataclass(frozen=True, slots=True)
class Effect:
    """A gain is the candidate's score less the baseline's, where 1 is the metric's range and more is always better."""

    experiment: Experiment
    gain: Estimate | None
    course: list[tuple[datetime, Estimate]]
    guardrails: list[Guarded]


def effect(workspace: Workspace, key: str) -> Effect:
    looked = experimenting.look(workspace, key)
    with workspace.store.read() as tx:
        evidence, kept = experiments.get(tx, looked.id).evidence, readings.of_experiment(tx, looked.id)
    plan = looked.plan
    gains = [(datetime.fromisoformat(time), _gain(plan, then, plan.metric)) for time, then in kept]
    course, gain = [(time, found) for time, found in gains if found], _gain(plan, evidence, plan.metric)
    if gain and (not course or course[-1][1] != gain):
        course.append((datetime.fromisoformat(looked.ended_at or ids.now()), gain))
    guardrails = [
        Guarded(reading, rail.metric, rail.tolerance, _gain(plan, evidence, rail.metric), _standing(plan, reading))
        for rail, reading in zip(plan.guardrails, looked.readings[1:], strict=True)
    ]
    return Effect(looked, gain, course, guardrails)


def _gain(plan: Plan, evidence: Mapping[str, Any], metric: Metric) -> Estimate | None:
    if plan.shadow:
        if not (pairs := evidence.get("pairs")):
            return None
        # A pair's gain runs from -1 to 1, so it is a score at half the scale.
        half = share(Tally(pairs, (evidence["total_gain"] + pairs) / 2), watched(pairs, plan.alpha))
        return Estimate(2 * half.mean - 1, 2 * half.low - 1, 2 * half.high - 1, pairs)
    test = Canary(plan, evidence).tests[metric.name]
    old, new = (Tally(size, size * (test.mean(bool(arm)) or 0)) for arm, size in enumerate(test.counts))
    return gap(old, new, watched(old.size + new.size, plan.alpha)) if old.size and new.size else None


def _standing(plan: Plan, reading: Reading) -> str:
    if reading.evidence_against >= len(plan.metrics) / plan.alpha:
        return "broken"
    return "held" if reading.evidence_for >= 1 / plan.alpha else "unproven"
