"""A live experiment: assigning users, counting what they say, ramping up, and reaching a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from afterwit.core.episodes import Episode
from afterwit.core.text import digest, lot
from afterwit.experiments.plan import Plan
from afterwit.stats.canary import Balance, CanaryTest, Draw

Verdict = Literal["better", "worse", "undecided", "invalid"]
AHEAD_FROM = 1.5
"""The e-value for a gain."""


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    reason: str


@dataclass(slots=True)
class Unit:
    """One user. They count once on each metric, by their first scored episode, however often they come back."""

    treated: bool
    share: float
    centres: dict[str, float]
    scores: dict[str, float | None] = field(default_factory=dict)
    episodes: dict[str, str] = field(default_factory=dict)
    closed: bool = False

    def draw(self, metric: str) -> Draw:
        return Draw(self.treated, self.share, self.centres[metric])


def unit_of(episode: Episode) -> str:
    return digest(episode.user or episode.session or episode.id)


class Canary:
    """The evidence so far. Its size, and the cost of each method, do not depend on the number of users."""

    def __init__(self, plan: Plan, state: Mapping[str, Any] | None = None) -> None:
        state = state or {}
        self.plan = plan
        margins = {plan.metric.name: (plan.improvement_threshold, 0.0)}
        for guardrail in plan.guardrails:
            tolerance = guardrail.tolerance / guardrail.metric.span
            margins[guardrail.metric.name] = (-tolerance, tolerance)
        self.tests = {name: CanaryTest(*pair, state.get("tests", {}).get(name)) for name, pair in margins.items()}
        self.users: list[int] = list(state.get("users", (0, 0)))
        self._assigned, self._scored = (Balance(state.get(name, ((), ()))) for name in ("assigned", "scored"))
        self._stage: int = state.get("stage", 0)
        self._stage_from: int = state.get("stage_from", 0)
        self._shares = plan.shares

    @property
    def share(self) -> float:
        """It depends on earlier users alone, so the test stays valid however it moves."""
        share, bolder = self._shares[self._stage], self.plan.weight_when_ahead / 100
        ahead = bolder > share and self._harmless and self.tests[self.plan.metric.name].gain() >= AHEAD_FROM
        return bolder if ahead else share

    def assign(self, salt: object, user: str) -> Unit:
        """For a user who is new to the experiment. Keep the unit: they stay in their arm when the share grows."""
        return self.enter(self.draws(salt, user), self.share)

    def draws(self, salt: object, user: str) -> bool:
        """Whether a new user would get the candidate now."""
        return lot(salt if self.plan.seed is None else self.plan.seed, user) < self.share

    def enter(self, treated: bool, share: float) -> Unit:
        """For a user whose arm was drawn already, with that chance."""
        unit = Unit(treated, share, {name: test.centre for name, test in self.tests.items()})
        for name, test in self.tests.items():
            test.expect(unit.draw(name))
        self.users[treated] += 1
        self._assigned.add(treated, unit.share)
        return unit

    def observe(self, unit: Unit, metric: str, episode: str, score: float | None) -> None:
        if metric not in self.tests or (score is None and metric not in unit.episodes):
            return
        if unit.episodes.setdefault(metric, episode) == episode:
            self._set(unit, metric, score)
            self._ramp()

    def close(self, unit: Unit) -> None:
        """The user's window has passed. Call this in the order of assignment."""
        main = self.plan.metric
        if unit.scores.get(main.name) is None and self.plan.missing is not None:
            self._set(unit, main.name, main.score(self.plan.missing))
        for name, test in self.tests.items():
            test.close(unit.draw(name), unit.scores.get(name))
        if unit.scores.get(main.name) is not None:
            self._scored.add(unit.treated, unit.share)
        unit.closed = True
        self._ramp()

    def finding(self) -> Finding:
        plan, main = self.plan, self.plan.metric.name
        for name, test in self.tests.items():
            if test.harm >= len(self.tests) / plan.alpha:
                beyond = "" if name == main else " than its guardrail allows"
                return Finding("worse", f"The candidate is worse on {name}{beyond}.")
        for balance, users in ((self._assigned, "users"), (self._scored, "users who gave feedback")):
            if balance.uneven:
                return Finding("invalid", f"The {users} are not split as planned, so the arms cannot be compared.")
        # A promotion needs every one of these to be shown, so they need not share alpha.
        for name, test in self.tests.items():
            if test.gain(early=not plan.wait_for_window) < 1 / plan.alpha:
                claim = "better on" if name == main else "within its guardrail on"
                return Finding("undecided", f"The candidate has not been shown to be {claim} {name}.")
        if min(self.tests[main].counts) < plan.min_sample_size:
            return Finding("undecided", f"An arm has fewer than {plan.min_sample_size:,} scored users.")
        return Finding("better", f"The candidate is better on {main}.")

    def state(self) -> dict[str, Any]:
        return {
            "tests": {name: test.state() for name, test in self.tests.items()},
            "users": self.users,
            "assigned": self._assigned.state(),
            "scored": self._scored.state(),
            "stage": self._stage,
            "stage_from": self._stage_from,
        }

    def _set(self, unit: Unit, metric: str, score: float | None) -> None:
        self.tests[metric].score(unit.draw(metric), unit.scores.get(metric), score, closed=unit.closed)
        unit.scores[metric] = score

    @property
    def _harmless(self) -> bool:
        """More users are exposed only while a bet on harm is losing, on every metric."""
        return all(test.harm <= 1 for test in self.tests.values())

    def _ramp(self) -> None:
        scored = self.tests[self.plan.metric.name].counts[True]
        due = self._stage + 1 < len(self._shares) and scored - self._stage_from >= self.plan.ramp_after
        if due and self._harmless:
            self._stage, self._stage_from = self._stage + 1, scored
