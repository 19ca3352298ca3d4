"""The answer to "does it help?", for the playbook and for each lesson."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from afterwit.core.lessons import Lesson
from afterwit.impact.evidence import Evidence, Floats, Series, discoveries, intervals
from afterwit.impact.tasks import Tasks, Wording
from afterwit.stats.canary import MIXTURE_COST, STAKES, users_needed

Verdict = Literal["helps", "harms", "unproven"]
ALPHA = 0.05
LEAST_GAP = 0.05
FIRST_GAP = 0.1
"""The effect that is planned for until `ESTIMATE_FROM` tasks have gone without."""
ESTIMATE_FROM = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect:
    verdict: Verdict
    gain: float | None
    """The mean score with it, less the mean score without. None until each side has one."""
    low: float
    high: float
    """With `low`, a 95% interval that holds however often it is looked at."""
    shown: int
    withheld: int
    """With `shown`, the scored tasks on each side."""
    mean_with: float | None
    mean_without: float | None
    evidence_for: float
    evidence_against: float
    uneven: bool
    """One side reports its outcome less often, so the worst is assumed of each missing score."""
    more_tasks: int | None
    """About how many more measured tasks the project needs for a verdict, if the effect is `planned_gap` in size."""
    planned_gap: float | None

    def to_dict(self) -> dict[str, Any]:
        """`asdict` would copy each number, which for many lessons takes longer than the statistics."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonEffect:
    id: str
    revision: int
    """The first that had this text. An edit starts the evidence afresh."""
    content: str
    status: str
    effect: Effect

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"effect": self.effect.to_dict()}


@dataclass(frozen=True, slots=True, kw_only=True)
class Impact:
    measuring: bool
    holdout_rate: float
    false_discovery_rate: float
    tasks: int
    """Those that count, scored or not."""
    waiting: int
    """Recent tasks whose score may still come, or which wait their turn behind such."""
    daily_tasks: float | None
    playbook: Effect
    lessons: tuple[LessonEffect, ...]
    """Those that harm, those that help, and then the rest, each by the weight of its evidence."""
    assessed_at: str
    retired: tuple[str, ...] = ()
    """The lessons that this call retired."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(replace(self, lessons=())) | {"lessons": tuple(item.to_dict() for item in self.lessons)}


def of_playbook(tasks: Tasks, rate: float) -> Effect:
    """The verdict is the interval's, so the two never disagree."""
    evidence = Evidence(tasks.playbook)
    low, high = evidence.interval(ALPHA)
    verdict: Verdict = "helps" if low > 0 else "harms" if high < 0 else "unproven"
    return _effect(tasks.playbook, evidence, (low, high), verdict, 2 / ALPHA, rate, len(tasks.playbook.shown))


def of_lessons(
    tasks: Tasks, current: Mapping[Wording, Lesson], rate: float, false_discovery_rate: float
) -> tuple[LessonEffect, ...]:
    """Wordings that are gone are not listed, but still raise the bar: dropping the losers would flatter the rest."""
    evidence = {wording: Evidence(series) for wording, series in tasks.lessons.items()}
    bar = discoveries([value for each in evidence.values() for value in (each.help, each.harm)], false_discovery_rate)
    listed = []
    for wording, interval in zip(evidence, intervals(list(evidence.values()), ALPHA), strict=True):
        if wording not in current:
            continue
        each, lesson = evidence[wording], current[wording]
        verdict: Verdict = "harms" if each.harm >= bar else "helps" if each.help >= bar else "unproven"
        effect = _effect(tasks.lessons[wording], each, interval, verdict, bar, rate, len(tasks.playbook.shown))
        listed.append(
            LessonEffect(id=lesson.id, revision=wording[1], content=lesson.content, status=lesson.status, effect=effect)
        )
    return tuple(sorted(listed, key=place))


def _effect(
    series: Series,
    evidence: Evidence,
    interval: tuple[float, float],
    verdict: Verdict,
    bar: float,
    rate: float,
    tasks: int,
) -> Effect:
    scored = series.at(~np.isnan(series.score))
    sides = (scored.shown, 1 - scored.rate), (~scored.shown, scored.rate)
    # Weighting by the odds keeps a change of rate, in a time of other scores, from passing for an effect.
    present, absent = (_weighted_mean(scored.score[side], 1 / chance[side]) for side, chance in sides)
    gain = None if present is None or absent is None else present - absent
    withheld, more, gap = int((~scored.shown).sum()), None, None
    if verdict == "unproven":
        # A first estimate flatters, so a standard error comes off it.
        seen = abs(gain) - 0.5 / math.sqrt(withheld) if gain is not None and withheld >= ESTIMATE_FROM else FIRST_GAP
        gap, count = max(LEAST_GAP, round(seen, 2)), len(scored.score)
        needed = _needed(rate, float(scored.score.mean()) if count else 0.5, gap, bar)
        more = round(max(needed - count, needed / 4) * (tasks / count if count else 1))
    low, high = interval
    return Effect(
        verdict=verdict,
        gain=gain,
        low=low,
        high=high,
        shown=int(scored.shown.sum()),
        withheld=withheld,
        mean_with=present,
        mean_without=absent,
        evidence_for=evidence.help,
        evidence_against=evidence.harm,
        uneven=evidence.uneven,
        more_tasks=more,
        planned_gap=gap,
    )


def _weighted_mean(scores: Floats, weights: Floats) -> float | None:
    return float((scores * weights).sum() / weights.sum()) if len(scores) else None


def _needed(rate: float, mean: float, gap: float, bar: float) -> float:
    """Scored tasks. However large the effect, evidence grows no faster than the boldest stake allows."""
    fastest = rate * math.log1p(max(STAKES) * gap)
    return max(users_needed([rate], 0, mean, gap, 1 / bar), (math.log(bar) + MIXTURE_COST) / fastest)


def place(item: LessonEffect) -> tuple[int, float, str]:
    effect = item.effect
    order = ("harms", "helps", "unproven").index(effect.verdict)
    return order, -max(effect.evidence_for, effect.evidence_against), item.content
