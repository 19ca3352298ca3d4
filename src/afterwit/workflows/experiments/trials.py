"""An experiment within one transaction: catching up with feedback, acting on the verdict, and assigning a user.

It needs no worker. Whoever serves, scores or looks takes in the feedback that came since the last one did.
"""

from dataclasses import asdict, replace
from datetime import datetime, timedelta

from afterwit.core import ids
from afterwit.core.credit import METRIC
from afterwit.core.episodes import Episode
from afterwit.experiments import Canary, Finding, Plan, Unit
from afterwit.experiments.canary import unit_of
from afterwit.stats import PairedTest
from afterwit.store import (
    Transaction,
    audit,
    experiments,
    playbook,
    projects,
    prompts,
    readings,
    webhooks,
)
from afterwit.store.experiments import PLAYBOOK, Assignment, Status, Stored
from afterwit.workflows.experiments import following
from afterwit.workflows.playbook import trust

CUT_SHORT = "It was cut short, because "
"""Starts the reason of an ending that is no verdict on the candidate."""
_EVENTS: dict[Status, webhooks.Event] = {
    "rolled_back": "experiment.rolled_back",
    "awaiting_approval": "experiment.awaiting_approval",
}


def shifted(time: str, **delta: float) -> str:
    return ids.stamp(datetime.fromisoformat(time) + timedelta(**delta))


def live_version(tx: Transaction, slug: str) -> int:
    return projects.state(tx).live_version if slug == PLAYBOOK else prompts.get(tx, slug).live


def shadow_test(stored: Stored) -> PairedTest:
    test = PairedTest(stored.plan["alpha"], margin=stored.plan["improvement_threshold"])
    if stored.evidence:
        test.restore(stored.evidence)
    return test


def current(tx: Transaction, slug: str, now: str) -> Stored | None:
    """The subject's experiment, if it is still open once it is up to date."""
    stored = experiments.open_on(tx, slug)
    stored = stored and advance(tx, stored, now)
    return None if stored is None or stored.ended_at else stored


def advance(tx: Transaction, stored: Stored, now: str) -> Stored:
    if stored.ended_at:
        return stored
    plan, before = Plan.from_dict(stored.plan), stored
    if plan.shadow:
        finding = _shadow_finding(shadow_test(stored), plan)
    else:
        canary = Canary(plan, stored.evidence)
        _catch_up(tx, stored, canary, now)
        stored = replace(stored, evidence=canary.state(), feedback_clock=projects.state(tx).feedback_clock)
        finding = canary.finding()
    with audit.on_behalf_of(None):
        if (stored := _act(tx, stored, plan, finding, now)).status != before.status:
            note(tx, stored)
    if stored.evidence != before.evidence or plan.shadow:
        readings.note(tx, stored, now)
    if stored.status != before.status:
        announce(tx, stored)
    if stored != before:
        experiments.save(tx, stored)
    return stored


def enrol(tx: Transaction, stored: Stored | None, episode: Episode) -> tuple[str | None, bool]:
    """The episode's unit, if it is in the experiment, and whether it gets the candidate."""
    if stored is None or stored.status != "running":
        return None, False
    name = unit_of(episode)
    if known := experiments.assignment(tx, stored.id, name):
        return name, bool(known.record.get("treated"))
    plan, record = Plan.from_dict(stored.plan), {}
    if not plan.shadow:
        canary = Canary(plan, stored.evidence)
        arm = episode.arm
        record = asdict(canary.enter(arm.treated, arm.share) if arm else canary.assign(stored.id, name))
        experiments.save(tx, replace(stored, evidence=canary.state()))
    experiments.save_assignments(tx, stored.id, [Assignment(name, episode.id, record, False, episode.created_at)])
    return name, bool(record.get("treated"))


def ended(stored: Stored, status: Status, reason: str, now: str) -> Stored:
    return replace(stored, status=status, verdict=stored.verdict or "undecided", reason=reason, ended_at=now)


def cut_short(tx: Transaction, stored: Stored, because: str) -> Stored:
    experiments.save(tx, stored := ended(stored, "concluded", f"{CUT_SHORT}{because}.", ids.now()))
    note(tx, stored)
    return stored


def promoted(tx: Transaction, stored: Stored, reason: str, now: str) -> Stored:
    if stored.slug == PLAYBOOK:
        former = live_version(tx, PLAYBOOK)
        playbook.serve(tx, stored.candidate)
        trust.carry_over(tx, former, stored.baseline)
        playbook.mark_proven(tx, [stored.candidate] if stored.verdict == "better" else [])
    else:
        prompts.serve(tx, stored.slug, stored.candidate)
    return ended(stored, "promoted", reason, now)


def note(tx: Transaction, stored: Stored) -> None:
    """Put an experiment's new status in the audit log."""
    audit.note(tx, f"experiment.{stored.status}", id=stored.id, slug=stored.slug or None, candidate=stored.candidate)


def announce(tx: Transaction, stored: Stored) -> None:
    """Tell the webhooks of an experiment's new status, if it is one that calls for a person."""
    if event := _EVENTS.get(stored.status):
        versions = {"baseline": stored.baseline, "candidate": stored.candidate}
        webhooks.announce(
            tx, event, experiment=stored.id, prompt=stored.slug or None, verdict=stored.verdict, **versions
        )


def _catch_up(tx: Transaction, stored: Stored, canary: Canary, now: str) -> None:
    """Feedback and the closing of windows, in the order in which they happened."""

    def close_until(time: str) -> None:
        due = experiments.unclosed(tx, stored.id, shifted(time, hours=-canary.plan.window_hours))
        units = [Unit(**item.record) for item in due]
        for unit in units:
            canary.close(unit)
        closed = (replace(item, record=asdict(unit), closed=True) for item, unit in zip(due, units, strict=True))
        experiments.save_assignments(tx, stored.id, closed)

    for said in experiments.feedback_since(tx, stored.id, stored.feedback_clock):
        close_until(said.created_at)
        if item := experiments.assignment(tx, stored.id, said.unit):  # else it was erased
            unit = Unit(**item.record)
            canary.observe(unit, said.key.removeprefix(METRIC), said.episode_id, said.score)
            experiments.save_assignments(tx, stored.id, [replace(item, record=asdict(unit))])
    close_until(now)


def _shadow_finding(test: PairedTest, plan: Plan) -> Finding:
    if test.verdict == "undecided" or (test.verdict == "better" and test.pairs < plan.min_sample_size):
        return Finding("undecided", f"{test.pairs:,} live inputs have been scored, which is too few to decide.")
    return Finding(test.verdict, f"The candidate is {test.verdict} on {test.pairs:,} live inputs.")


def _act(tx: Transaction, stored: Stored, plan: Plan, finding: Finding, now: str) -> Stored:
    live = live_version(tx, stored.slug)
    if live == stored.candidate:
        return ended(stored, "concluded", "The candidate was put live by hand.", now)
    if plan.autopilot and stored.slug == PLAYBOOK and live != stored.baseline:
        if not (moved := following.followed(tx, stored, live)):
            return ended(stored, "concluded", f"{CUT_SHORT}a lesson on trial was changed or withdrawn.", now)
        stored = moved
    return _on_finding(tx, stored, plan, finding, live, now)


def _on_finding(tx: Transaction, stored: Stored, plan: Plan, finding: Finding, live: int, now: str) -> Stored:
    reason = finding.reason
    if finding.verdict == "invalid":
        return ended(replace(stored, verdict="invalid"), "concluded", reason, now)
    if finding.verdict == "worse":
        stored = replace(stored, verdict="worse", reason=reason)
        if plan.rollback_on_regression or plan.shadow:
            return ended(stored, "rolled_back", reason, now)
    if stored.status == "awaiting_approval":
        return stored
    if finding.verdict == "better" and stored.status == "running" and stored.verdict is None:
        stored = replace(stored, verdict="better")
        if live != stored.baseline and not (stored.slug == PLAYBOOK and trust.serve_alike(tx, live, stored.baseline)):
            reason += f" Version {live} went live meanwhile, and approving drops its changes."
        elif not plan.approval:
            return promoted(tx, stored, reason, now)
        return replace(stored, status="awaiting_approval", reason=reason)
    if now >= shifted(stored.created_at, days=plan.max_days):
        return ended(stored, "concluded", f"Its {plan.max_days:g} days are over. {stored.reason}", now)
    return stored if stored.verdict else replace(stored, reason=reason)
