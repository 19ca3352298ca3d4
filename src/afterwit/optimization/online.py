"""The lab that tries a candidate on the users of a caller's own backend, and undoes it unless it wins."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Literal

from afterwit.core.attempts import Attempt
from afterwit.core.errors import RunError, first_line
from afterwit.experiments import Metric
from afterwit.experiments.plan import check_range
from afterwit.optimization import unfinished
from afterwit.optimization.backend import Backend, Served, Totals
from afterwit.optimization.config import Config
from afterwit.optimization.evidence import SAMPLES_EACH, Observation, overview
from afterwit.optimization.optimiser import RISKS, Candidate
from afterwit.prompts import check_template
from afterwit.stats import shared_alpha
from afterwit.stats.aggregates import Aggregate, compare

USUAL_SCALES = (1, 10, 100)
MOST_OBSERVATIONS = 100_000
Verdict = Literal["better", "worse", "unproven"]


@dataclass(frozen=True, slots=True, kw_only=True)
class OnlineConfig(Config):
    metric: Metric | None = None
    """By default `quality`, from 0 to the first of 1, 10 and 100 that holds its mean."""
    locked: tuple[str, ...] = ()
    wait_minutes: float = 0
    """How long to wait for evidence. With 0, it looks for as long as each look brings something new."""
    poll_seconds: float = 30
    tool_timeout_seconds: float = 30

    def __post_init__(self) -> None:
        Config.__post_init__(self)
        check_range("wait_minutes", self.wait_minutes, 0)
        check_range("poll_seconds", self.poll_seconds, 0.001)
        check_range("tool_timeout_seconds", self.tool_timeout_seconds, 0.001)


@dataclass(frozen=True, slots=True)
class Decision:
    verdict: Verdict
    reason: str
    candidate: str
    version: str | None = None
    experiment_id: str | None = None
    live: str | None = None
    """The text that the backend serves now."""
    gain: float | None = None
    observations: int = 0

    @property
    def unearned(self) -> bool:
        """The candidate is live, and has not won."""
        return self.verdict != "better" and self.live == self.candidate


class RestoreError(RunError):
    """A candidate that has not won may still be live. `live` is what is served, or None if even that is unknown."""

    def __init__(self, message: str, *, original: str, live: str | None) -> None:
        super().__init__(message)
        self.original, self.live = original, live


@dataclass(frozen=True, slots=True)
class Clock:
    now: Callable[[], float] = time.monotonic
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep


def bare(served: Served, config: OnlineConfig, objective: str) -> Observation:
    """The prompt, without evidence."""
    locked = (*([config.locked] if isinstance(config.locked, str) else config.locked), *served.locked)
    check_template(served.text, locked)
    return Observation(prompt=served.text, locked=locked, objective=objective)


async def observe(backend: Backend, config: OnlineConfig, objective: str) -> Observation:
    served = await backend.served()
    metric, totals = await _metric(backend, served, config)
    return replace(
        bare(served, config, objective),
        metrics={metric.name: overview(metric, totals.count, totals.mean)} if totals.count else {},
        failures=await backend.samples(served.prompt_id, SAMPLES_EACH * config.candidates),
    )


async def experiment(backend: Backend, config: OnlineConfig, text: str, attempt: int, clock: Clock) -> Decision:
    """However this ends, even by an error or a cancellation, a candidate that has not won is taken back."""
    baseline = await backend.served()
    metric, before = await _metric(backend, baseline, config)
    decision = Decision("unproven", "It was interrupted.", text)

    def noted() -> dict[str, object]:
        return {"baseline": asdict(baseline), "decision": asdict(decision)}

    with unfinished.noting(backend.slug, noted()) as note:
        try:
            version = await backend.create_version(text)
            inherited = await backend.totals(baseline.prompt_id, version, metric.name)
            name = await backend.create_experiment(baseline, version, config.canary_weight)
            decision = replace(decision, version=version, experiment_id=name)
            note.write(noted())
            if inherited.count and inherited == before:
                decision = replace(decision, reason="Too little evidence: get_metrics says the same of both versions.")
            else:
                watch = _Watch(backend, config, metric, baseline, shared_alpha(config.alpha, attempt), clock)
                decision = await watch.until_decided(decision, before, inherited)
                note.write(noted())
        finally:
            live = await asyncio.shield(_wind_up(backend, config, baseline, decision))
    return replace(decision, live=live)


async def recover(backend: Backend, config: OnlineConfig) -> None:
    """Wind up what a killed process left. Another backend may have a prompt of this name, so what is live must fit."""
    for note in unfinished.abandoned(backend.slug):
        fields, served = note.read(), await backend.served()
        baseline, decision = Served(**fields["baseline"]), Decision(**fields["decision"])
        as_before = (served.version_id, served.text) == (baseline.version_id, baseline.text)
        if served.prompt_id == baseline.prompt_id and (as_before or served.text.strip() == decision.candidate):
            try:
                await _wind_up(backend, config, baseline, decision)
            finally:
                note.remove()


class OnlineLab:
    """`run_experiment(text, attempt)` deploys one candidate. `changed_at` is the clock's time at the last change."""

    def __init__(
        self,
        look: Callable[[], Awaitable[Observation]],
        run_experiment: Callable[[str, int], Awaitable[Decision]],
        config: OnlineConfig,
        clock: Clock,
        changed_at: float | None,
    ) -> None:
        self._look, self._run_experiment, self._config, self._clock = look, run_experiment, config, clock
        self.changed_at = changed_at
        self.decisions: list[Decision] = []
        self.note = ""

    async def observe(self) -> Observation | None:
        last = self.decisions[-1] if self.decisions else None
        if last and (last.verdict == "unproven" or (last.verdict == "better") != (last.live == last.candidate)):
            return None  # more candidates cannot help until someone gathers evidence, or puts the right text live
        if self.changed_at is not None:
            left = self.changed_at + 60 * self._config.cooldown_minutes - self._clock.now()
            if left > 60 * self._config.wait_minutes:
                self.note = f"The cooldown allows the next change in {left / 60:.0f} minutes."
                return None
            await self._clock.sleep(max(0, left))
        return await self._look()

    async def trial(self, candidates: Sequence[Candidate]) -> list[Attempt]:
        """Traffic is scarce, so only one candidate meets it."""
        if not candidates:
            return []
        short = self._config.simplicity_preference
        chosen, *others = sorted(candidates, key=lambda item: (RISKS.index(item.proposal.risk), len(item.text) * short))
        decision = await self._run_experiment(chosen.text, len(self.decisions) + 1)
        self.decisions.append(decision)
        self.changed_at = self._clock.now()
        won, rows = decision.verdict == "better", decision.observations
        passed = [item.logged("proposal", "Another candidate was chosen for the experiment.") for item in others]
        return [*passed, chosen.logged("experiment", decision.reason, kept=won, gain=decision.gain, rows=rows)]


@dataclass(frozen=True, slots=True)
class _Watch:
    backend: Backend
    config: OnlineConfig
    metric: Metric
    baseline: Served
    alpha: float
    clock: Clock

    async def until_decided(self, decision: Decision, old_before: Totals, new_before: Totals) -> Decision:
        """Only what was observed since the start counts: earlier users were not assigned at random."""
        config, end, seen = self.config, self.clock.now() + 60 * self.config.wait_minutes, 0
        while True:
            old = await self._scores(self.baseline.version_id, old_before)
            new = await self._scores(decision.version or "", new_before)
            verdict = compare(new, old, alpha=self.alpha, margin=config.improvement_threshold)
            total, counts = old.count + new.count, f"{new.count:,} new observations against {old.count:,}"
            gain = new.mean - old.mean if old.count and new.count else None
            decision = replace(decision, gain=gain, observations=total)
            if verdict == "worse" or (verdict == "better" and min(old.count, new.count) >= config.min_sample_size):
                return replace(decision, verdict=verdict, reason=f"It is {verdict} on {self.metric.name}: {counts}.")
            over = self.clock.now() >= end if config.wait_minutes else total <= seen
            if over or total >= MOST_OBSERVATIONS:
                return replace(decision, reason=f"Too little evidence: {counts}. Raise wait_minutes to gather more.")
            seen = total
            await self.clock.sleep(config.poll_seconds if config.wait_minutes else 0)

    async def _scores(self, version: str, before: Totals) -> Aggregate:
        metric = self.metric
        new = (await self.backend.totals(self.baseline.prompt_id, version, metric.name)).since(before)
        if new.count <= 0:
            return Aggregate(0, 0.0)
        # A mean that was rounded can leave the range when few observations are subtracted out of many.
        if not metric.low <= (before.total + new.total) / (before.count + new.count) <= metric.high:
            raise RunError(f"The mean of {metric.name} is outside {metric.low:g} to {metric.high:g}. Set `metric`.")
        return Aggregate(new.count, metric.score(min(metric.high, max(metric.low, new.mean))))


async def _metric(backend: Backend, served: Served, config: OnlineConfig) -> tuple[Metric, Totals]:
    totals = await backend.totals(
        served.prompt_id, served.version_id, config.metric.name if config.metric else "quality"
    )
    scale = next((top for top in USUAL_SCALES if totals.count and totals.mean <= top), USUAL_SCALES[-1])
    return config.metric or Metric("quality", 0, scale), totals


async def _wind_up(backend: Backend, config: OnlineConfig, baseline: Served, decision: Decision) -> str:
    """Conclude, and return the live text. It is read again afterwards, because a tool's reply is not proof."""
    problems, live = [], None
    try:
        if decision.experiment_id:
            await backend.conclude(decision.experiment_id)
    except RunError as error:
        problems.append(f"The experiment {decision.experiment_id} may still be running: {first_line(error)}.")
    undo = decision.verdict != "better" and config.rollback_on_regression
    try:
        if undo and (await backend.served()).text.strip() == decision.candidate:
            await backend.create_version(baseline.text)
    except RunError as error:
        problems.append(f"The original could not be restored: {first_line(error)}.")
    with suppress(RunError):
        live = (await backend.served()).text
    stuck = live is not None and live.strip() == decision.candidate
    if problems or live is None or (undo and stuck):
        state = "What is live is unknown" if live is None else f"The candidate is {'' if stuck else 'not '}live"
        message = " ".join([f"{state} for '{backend.slug}', and its verdict is {decision.verdict}.", *problems])
        raise RestoreError(message, original=baseline.text, live=live)
    return decision.candidate if stuck else live
