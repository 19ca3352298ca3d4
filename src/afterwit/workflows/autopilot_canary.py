"""Trying candidate lessons on users, a few at a time, and acting on the verdict."""

from collections.abc import Sequence
from typing import Any

from afterwit.core import ids
from afterwit.core.lessons import Lesson
from afterwit.core.text import digest
from afterwit.store import Transaction, autopilot, experiments, lessons
from afterwit.store.experiments import PLAYBOOK, Stored
from afterwit.workflows import autopilot_candidates as candidates
from afterwit.workflows import experiment, review, trials, trust
from afterwit.workflows.autopilot_events import Event
from afterwit.workflows.workspace import Workspace

PLAN = {"canary_weight": 25, "ramp_after": 10, "min_sample_size": 20, "max_days": 14}


def plan(workspace: Workspace, *subject: object) -> dict[str, Any]:
    """The seed differs for each canary, so that no user is always the one to be tried on."""
    return PLAN | {"seed": int(digest(workspace.scope.project_id, *subject)[:12], 16)}


def start(workspace: Workspace) -> list[Event]:
    """Those that have never been tried go first."""
    with workspace.store.write() as tx:
        if autopilot.bookmark(tx, "canary") or trials.current(tx, PLAYBOOK, ids.now()):
            return []
        company = candidates.company(tx)
        ready = [each for each in candidates.waiting(tx) if company.get(each.id)]
        if not ready:
            return []
        most = max(company[each.id] for each in ready)
        keys = tuple(each.id for each in ready if company[each.id] == most)[:most]
        version = review.draft_within(tx, keys)
        options = plan(workspace, version) | {"affected_only": True}
        started = experiment.start_within(tx, experiment.Wanted(slug=PLAYBOOK, candidate=version, plan=options))
        autopilot.mark(tx, "canary", {"experiment": started.id, "lessons": keys})
    text = f"Playbook version {version} goes to {started.weight:g}% of the tasks that it changes."
    return [Event("canary", text, keys, experiment=started.id)]


def settle(workspace: Workspace) -> list[Event]:
    with workspace.store.write() as tx:
        if not (trial := autopilot.bookmark(tx, "canary")):
            return []
        stored = trials.advance(tx, experiments.get(tx, trial["experiment"]), ids.now())
        members = [each for each in candidates.waiting(tx) if each.id in trial["lessons"]]
        stalled = stored.status == "awaiting_approval"  # it won, but against a playbook that is no longer the live one
        if not stored.ended_at and (stalled or not _is_fair(tx, stored, members, len(trial["lessons"]))):
            reason = "The playbook changed under it, so its candidates start again."
            experiments.save(tx, trials.ended(stored, "concluded", reason, ids.now()))
            event = Event("waiting", reason, tuple(trial["lessons"]), experiment=stored.id)
        elif stored.status == "promoted":
            event = Event("promoted", _gain(stored), tuple(trial["lessons"]), experiment=stored.id)
        elif stored.ended_at:
            event = _withdraw(tx, stored, members)
        else:
            return []
        autopilot.mark(tx, "canary", {})
    return [event]


def _is_fair(tx: Transaction, stored: Stored, members: Sequence[Lesson], count: int) -> bool:
    """Whether the two arms still differ by the candidates alone, and those are as they were drafted."""
    drafted = {each.id: each.says() for each in lessons.in_version(tx, stored.baseline)}
    unchanged = len(members) == count and all(drafted.get(each.id) == each.says() for each in members)
    return unchanged and trust.serve_alike(tx, trials.live_version(tx, PLAYBOOK), stored.baseline)


def _withdraw(tx: Transaction, stored: Stored, members: Sequence[Lesson]) -> Event:
    """One bad lesson can sink its company, so a group that did not win is tried again in halves."""
    harmed, alone = stored.status == "rolled_back", len(autopilot.bookmark(tx, "canary")["lessons"]) == 1
    by_hand = stored.reason.startswith("Concluded by hand")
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
