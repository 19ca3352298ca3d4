"""Starting, reading and steering experiments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from statistics import fmean
from typing import Any

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson
from afterwit.experiments import Canary, Metric, Outlook, Plan
from afterwit.experiments.outlook import outlook
from afterwit.experiments.plan import USUAL_TOLERANCE, Guardrail
from afterwit.prompts import variables
from afterwit.store import Transaction, experiments, exposures, lessons, playbook, projects, prompts
from afterwit.store.experiments import PLAYBOOK, Status, Stored
from afterwit.workflows.experiments import metrics, trials
from afterwit.workflows.playbook import edit
from afterwit.workflows.workspace import Workspace

RECENT_SCORES = 5_000
RECENT_DAYS = 14


@dataclass(frozen=True, slots=True, kw_only=True)
class Wanted:
    slug: str
    candidate: int
    metric: str = Metric().name
    guardrails: Sequence[str] | Mapping[str, float | None] = ()
    expected_gain: float | None = None
    daily_users: float | None = None
    plan: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Reading:
    """One metric so far. Means are in its own units, and evidence is an e-value."""

    metric: str
    baseline_users: int
    candidate_users: int
    baseline_mean: float | None
    candidate_mean: float | None
    evidence_for: float
    evidence_against: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Experiment:
    id: str
    prompt: str | None
    """None for an experiment on the playbook."""
    baseline: int
    candidate: int
    status: Status
    verdict: str
    reason: str
    weight: float
    """The percentage of new users who get the candidate now."""
    users: int
    gain: float | None
    """The candidate's mean score less the baseline's, where 1 is the metric's whole range."""
    readings: tuple[Reading, ...]
    plan: Plan
    outlook: Outlook
    created_at: str
    ended_at: str | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def draft(workspace: Workspace, add: Sequence[str], retire: Sequence[str]) -> int:
    """A playbook version made from the live one, which nobody is served."""
    if isinstance(add, str) or isinstance(retire, str):
        raise InputError("Give `add` and `retire` as lists, not as one string.")
    added = {new.key: new for new in (edit.cleaned(Lesson(content=text), workspace.redactor()) for text in add)}
    with workspace.store.write() as tx:
        held = {lesson.key for lesson in lessons.with_keys(tx, added) if lesson.status != "retired"}
        revised = [lesson for key, lesson in added.items() if key not in held]
        revised += [replace(lessons.get(tx, key), status="retired", source="user") for key in dict.fromkeys(retire)]
        if not revised:
            raise InputError("That would change nothing. Give a rule that is new, or a lesson to retire.")
        return playbook.write_version(tx, projects.state(tx).live_version, revised, "draft", {})[0].version


def foresee(workspace: Workspace, wanted: Wanted) -> Outlook:
    with workspace.store.read() as tx:
        return _outlook(tx, wanted, _plan(wanted, metrics.known(tx)))


def start(workspace: Workspace, wanted: Wanted) -> Experiment:
    if "autopilot" in wanted.plan:
        raise InputError("An experiment has no option autopilot. `afterwit tune --autopilot true` turns that on.")
    with workspace.store.write() as tx:
        return start_within(tx, wanted)


def start_within(tx: Transaction, wanted: Wanted) -> Experiment:
    slug, now = wanted.slug, ids.now()
    if other := trials.current(tx, slug, now):
        raise InputError(f"The experiment {other.id} is still open on this. Conclude it first.")
    live = trials.live_version(tx, slug)
    if wanted.candidate == live:
        raise InputError(f"Version {live} is live, so it is the baseline. Name another as the candidate.")
    if wanted.plan.get("affected_only") and slug != PLAYBOOK:
        raise InputError("affected_only is for the playbook: a prompt's versions differ for every user.")
    if slug == PLAYBOOK:
        lessons.heads_of(tx, wanted.candidate)
    else:
        old, new = (set(variables(prompts.version(tx, slug, number).text)) for number in (live, wanted.candidate))
        if new - old:
            raise InputError(f"The candidate needs {', '.join(sorted(new - old))}, which callers may not be passing.")
    plan = _plan(wanted, {name: metrics.use(tx, name) for name in (wanted.metric, *_tolerances(wanted))})
    stored = Stored(
        slug=slug,
        baseline=live,
        candidate=wanted.candidate,
        plan=asdict(plan),
        outlook=asdict(_outlook(tx, wanted, plan)),
        feedback_clock=projects.state(tx).feedback_clock,
        created_at=now,
    )
    experiments.save(tx, stored)
    trials.note(tx, stored)
    return described(trials.advance(tx, stored, now))


def listed(workspace: Workspace) -> list[Experiment]:
    with workspace.write_with_spool() as tx:
        return [described(trials.advance(tx, stored, ids.now())) for stored in experiments.listed(tx)]


def look(workspace: Workspace, experiment: str) -> Experiment:
    with workspace.write_with_spool() as tx:
        return described(trials.advance(tx, experiments.get(tx, experiment), ids.now()))


def pause(workspace: Workspace, experiment: str) -> Experiment:
    return _steer(workspace, experiment, "paused", ("running",), lambda _, old: replace(old, status="paused"))


def resume(workspace: Workspace, experiment: str) -> Experiment:
    return _steer(workspace, experiment, "resumed", ("paused",), lambda _, old: replace(old, status="running"))


def conclude(workspace: Workspace, experiment: str) -> Experiment:
    def end(_: Transaction, old: Stored) -> Stored:
        return trials.ended(old, "concluded", f"Concluded by hand. {old.reason}", ids.now())

    return _steer(workspace, experiment, "concluded", ("running", "paused", "awaiting_approval"), end)


def approve(workspace: Workspace, experiment: str) -> Experiment:
    def promote(tx: Transaction, old: Stored) -> Stored:
        return trials.promoted(tx, old, f"Approved. {old.reason}", ids.now())

    return _steer(workspace, experiment, "approved", ("awaiting_approval",), promote)


def described(stored: Stored) -> Experiment:
    plan = Plan.from_dict(stored.plan)
    readings: tuple[Reading, ...] = ()
    if plan.shadow:
        test = trials.shadow_test(stored)
        share, users, gain = 0.0, test.pairs, test.mean_gain if test.pairs else None
    else:
        canary = Canary(plan, stored.evidence)
        readings = tuple(_reading(canary, metric) for metric in plan.metrics)
        old, new = map(canary.tests[plan.metric.name].mean, (False, True))
        share, users, gain = canary.share, sum(canary.users), None if old is None or new is None else new - old
    return Experiment(
        prompt=stored.slug or None,
        verdict=stored.verdict or "undecided",
        weight=round(100 * share, 6) if stored.status == "running" else 0.0,
        users=users,
        gain=gain,
        readings=readings,
        plan=plan,
        outlook=Outlook(**stored.outlook),
        **{name: getattr(stored, name) for name in "id baseline candidate status reason created_at ended_at".split()},
    )


def _reading(canary: Canary, metric: Metric) -> Reading:
    test = canary.tests[metric.name]
    old, new = (None if mean is None else metric.value(mean) for mean in map(test.mean, (False, True)))
    gain = test.gain(early=not canary.plan.wait_for_window)
    return Reading(metric.name, test.counts[False], test.counts[True], old, new, gain, test.harm)


def _steer(
    workspace: Workspace,
    experiment: str,
    done: str,
    allowed: Sequence[Status],
    change: Callable[[Transaction, Stored], Stored],
) -> Experiment:
    with workspace.write_with_spool() as tx:
        stored = trials.advance(tx, experiments.get(tx, experiment), ids.now())
        if stored.status in allowed:
            experiments.save(tx, stored := change(tx, stored))
            return described(trials.advance(tx, stored, ids.now()))
    raise InputError(f"{experiment} is {stored.status.replace('_', ' ')}, so it cannot be {done}. {stored.reason}")


def _tolerances(wanted: Wanted) -> Mapping[str, float | None]:
    given = wanted.guardrails
    return given if isinstance(given, Mapping) else dict.fromkeys([given] if isinstance(given, str) else given)


def _plan(wanted: Wanted, known: Mapping[str, Metric]) -> Plan:
    if unknown := {wanted.metric, *_tolerances(wanted)} - known.keys():
        raise InputError(f"This project has no metric '{min(unknown)}'. `afterwit experiment metric` declares one.")
    if unknown := wanted.plan.keys() - Plan.__dataclass_fields__.keys():
        raise InputError(f"An experiment has no option {min(unknown)}.")
    guardrails = tuple(
        Guardrail(known[name], USUAL_TOLERANCE * known[name].span if tolerance is None else tolerance)
        for name, tolerance in _tolerances(wanted).items()
    )
    given = {name: value for name, value in wanted.plan.items() if value is not None}
    return Plan(metric=known[wanted.metric], guardrails=guardrails, **given)


def _outlook(tx: Transaction, wanted: Wanted, plan: Plan) -> Outlook:
    now = ids.now()
    since = trials.shifted(now, days=-RECENT_DAYS)
    scores = exposures.scores(tx, wanted.slug, RECENT_SCORES)
    recent = [row for row in scores if row.key == plan.metric.key and row.created_at >= since]
    if not recent:
        return outlook(plan, wanted.expected_gain, None, wanted.daily_users)
    seconds = (datetime.fromisoformat(now) - datetime.fromisoformat(min(r.created_at for r in recent))).total_seconds()
    daily = len({row.user or row.episode_id for row in recent}) / max(1.0, seconds / 86_400)
    return outlook(plan, wanted.expected_gain, fmean(row.score for row in recent), wanted.daily_users or daily)
