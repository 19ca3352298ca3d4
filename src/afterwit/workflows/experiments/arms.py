"""A search during a playbook experiment. It only reads its arm; the store enrols it when the episode is taken in.

That is sound because the draw and its odds are logged before any outcome exists, and every search that is logged by
then is enrolled before any feedback is stored.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from afterwit.core import ids
from afterwit.core.episodes import Arm, Episode
from afterwit.experiments import Canary, Plan
from afterwit.experiments.canary import unit_of

if TYPE_CHECKING:
    from afterwit.store import Transaction
    from afterwit.workflows.workspace import Workspace

_GLANCE = """
SELECT e.status, e.baseline, e.candidate, e.created_at, e.plan, e.evidence, a.record FROM experiments e
LEFT JOIN assignments a ON a.project_id = e.project_id AND a.experiment_id = e.id AND a.unit = ?
WHERE e.project_id = ? AND e.id = ?
"""


@dataclass(frozen=True, slots=True)
class Drawn:
    arm: Arm
    candidate: int
    affected_only: bool


def draw(workspace: "Workspace", experiment: str, episode: Episode, *, autopilot: bool) -> Drawn | None:
    """None if the experiment serves nobody now. The episode's version is the live one."""
    unit = unit_of(episode)
    if not (found := _read(workspace, experiment, unit)):
        return None
    status, baseline, candidate, created_at, stored, evidence, known = found
    plan = Plan.from_dict(stored)
    age = datetime.fromisoformat(episode.created_at) - datetime.fromisoformat(created_at)
    if status != "running" or age >= timedelta(days=plan.max_days):
        return None
    if plan.autopilot and not (autopilot and baseline == episode.version):
        return None  # its draft lacks the latest change until the next feedback, and must not undo that for anyone
    canary = Canary(plan, evidence)
    treated = bool(known.get("treated")) if known is not None else not plan.shadow and canary.draws(experiment, unit)
    return Drawn(Arm(experiment, treated, canary.share), candidate, plan.affected_only)


def admit(tx: "Transaction", logged: Sequence[Episode]) -> None:
    """Store logged searches, and enrol those that were served in an experiment. Doing it twice changes nothing."""
    from afterwit.store import episodes, exposures
    from afterwit.store.experiments import PLAYBOOK
    from afterwit.workflows.experiments import trials

    episodes.append(tx, logged)
    for episode in sorted(logged, key=lambda each: each.created_at):
        if arm := episode.arm:
            stored, unit = trials.current(tx, PLAYBOOK, now := ids.now()), None
            if stored and stored.id == arm.experiment:
                unit = trials.enrol(tx, stored, replace(episode, created_at=now))[0] if arm.enrols else unit_of(episode)
            exposures.append(tx, episode, PLAYBOOK, episode.version, arm.experiment, unit)


def _read(workspace: "Workspace", experiment: str, unit: str) -> Sequence[Any] | None:
    """The columns of `_GLANCE`."""
    rows = workspace.glance and workspace.glance.rows(_GLANCE, unit, workspace.scope.project_id, experiment)
    if rows is not None:
        return [*rows[0][:4], *(json.loads(value or "null") for value in rows[0][4:])] if rows else None
    from afterwit.store import experiments

    with workspace.store.read() as tx:
        stored, known = experiments.get(tx, experiment), experiments.assignment(tx, experiment, unit)
    record = known and known.record
    return stored.status, stored.baseline, stored.candidate, stored.created_at, stored.plan, stored.evidence, record
