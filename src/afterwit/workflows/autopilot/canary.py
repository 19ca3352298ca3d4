"""Trying candidate lessons on users, a few at a time, and acting on the verdict."""

from collections.abc import Sequence
from typing import Any

from afterwit.core import ids
from afterwit.core.lessons import Lesson
from afterwit.core.text import digest
from afterwit.store import Transaction, autopilot, experiments
from afterwit.store.experiments import PLAYBOOK, Stored
from afterwit.workflows.autopilot import candidates
from afterwit.workflows.autopilot.events import Event
from afterwit.workflows.experiments import experiment, trials
from afterwit.workflows.playbook import review, trust
from afterwit.workflows.workspace import Workspace

PLAN = {"canary_weight": 25, "ramp_after": 10, "min_sample_size": 10, "max_days": 14}
"""The test is valid at any size, so a larger least sample would only keep a stale lesson on users for longer."""
REPLACING = {"canary_weight": 50, "weight_when_ahead": 75}
"""The incumbent is as much in doubt as the candidate."""


def plan(workspace: Workspace, *subject: object) -> dict[str, Any]:
    """The seed differs for each canary, so that no user is always the one to be tried on."""
    return PLAN | {"autopilot": True, "seed": int(digest(workspace.scope.project_id, *subject)[:12], 16)}


def start(workspace: Workspace) -> list[Event]:
    """A lesson that is blamed for failures may be doing harm now, so its replacement goes before all else."""
    with workspace.write_with_spool() as tx:
        company, trial = candidates.company(tx), autopilot.bookmark(tx, "canary")
        ready = [each for each in candidates.waiting(tx) if company.get(each.id)]
        urgent = [each for each in ready if trust.replaced_by(tx, each)]
        current, events = trials.current(tx, PLAYBOOK, ids.now()), []
        if (
            urgent
            and current
            and current.status == "running"
            and current.id == trial.get("experiment")
            and not trial["urgent"]
        ):
            ended = trials.cut_short(tx, current, "a replacement for a live lesson goes first")
            events.append(_put_off(ended, trial["lessons"]))
        elif trial or current or not ready:
            return []
        most = max(company[each.id] for each in urgent or ready)  # those that have never been tried go first
        keys = tuple(each.id for each in urgent or ready if company[each.id] == most)[:most]
        version = review.draft_within(tx, keys)
        options = plan(workspace, version) | {"affected_only": True} | (REPLACING if urgent else {})
        started = experiment.start_within(tx, experiment.Wanted(slug=PLAYBOOK, candidate=version, plan=options))
        autopilot.mark(tx, "canary", {"experiment": started.id, "lessons": keys, "urgent": bool(urgent)})
    text = f"Playbook version {version} goes to {started.weight:g}% of the tasks that it changes."
    return [*events, Event("canary", text, keys, experiment=started.id)]


def settle(workspace: Workspace) -> list[Event]:
    with workspace.write_with_spool() as tx:
        if not (trial := autopilot.bookmark(tx, "canary")):
            return []
        stored = trials.advance(tx, experiments.get(tx, trial["experiment"]), ids.now())
        members = [each for each in candidates.waiting(tx) if each.id in trial["lessons"]]
        if stored.status == "promoted":
            candidates.promoted(tx, trial["lessons"], stored.candidate)
            event = Event("promoted", _gain(stored), tuple(trial["lessons"]), experiment=stored.id)
        elif stored.reason.startswith(trials.CUT_SHORT):
            company = candidates.company(tx)
            event = _put_off(stored, [each.id for each in members if company.get(each.id)])
        elif stored.ended_at:
            event = _withdraw(tx, stored, members, alone=len(trial["lessons"]) == 1)
        else:
            return []
        autopilot.mark(tx, "canary", {})
    return [event]


def _put_off(stored: Stored, keys: Sequence[str]) -> Event:
    """No fault of the candidates, which keep their place in the queue."""
    text = stored.reason + (" What is left of it will be tried again." if keys else "")
    return Event("waiting", text, tuple(keys), experiment=stored.id)


def _withdraw(tx: Transaction, stored: Stored, members: Sequence[Lesson], *, alone: bool) -> Event:
    """One bad lesson can sink its company, so a group that did not win is tried again in halves."""
    harmed, by_hand = stored.status == "rolled_back", stored.reason.startswith("Concluded by hand")
    candidates.allow(tx, members, 0 if alone or by_hand else max(1, len(members) // 2))
    if harmed and alone:
        for each in members:
            candidates.reject(tx, each, f"It did harm in the canary {stored.id}.")
        fate = "It will not be tried again."
    else:
        fate = "What it tried waits for `afterwit review`." if alone or by_hand else "Its lessons are tried apart."
    keys = tuple(each.id for each in members)
    return Event("rolled_back" if harmed else "set_aside", f"{_gain(stored)} {fate}", keys, experiment=stored.id)


def _gain(stored: Stored) -> str:
    seen = experiment.described(stored)
    gain = "No gain was measured" if seen.gain is None else f"{seen.gain * 100:+.0f} points"
    return f"{gain} on the {seen.users:,} tasks that it changed: {seen.verdict}."
