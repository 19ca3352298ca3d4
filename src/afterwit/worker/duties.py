"""What workers do for each project. To add a duty, write its step and add a row to `DUTIES`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from afterwit.settings import Settings
from afterwit.store import turns
from afterwit.worker import delivering, steps
from afterwit.workflows.autopilot import loop as autopilot
from afterwit.workflows.memory.traces import REFLECT
from afterwit.workflows.team.requests import BOOTSTRAP, OPTIMIZE
from afterwit.workflows.workspace import Workspace

MINUTE, HOUR = 60, 3_600


@dataclass(frozen=True, slots=True)
class Duty:
    name: str
    step: Callable[[Workspace], Awaitable[bool | None]]
    """One bounded turn, safe to run again. It returns True to skip the rest; if it raises, it is retried later."""
    rest: float
    """Seconds from the end of a turn to the next."""
    waiting: turns.Waiting = turns.always
    wanted: Callable[[Settings], bool] = lambda _: True
    kind: str | None = None
    """The kind of job that it runs. Those that a broken turn left running go back to wait."""
    slow: bool = False
    """Slow duties have places of their own, so they never hold up the others."""


def _has_model(chosen: Settings) -> bool:
    return chosen.background_model is not None


async def _autopilot(workspace: Workspace) -> None:
    await autopilot.turn(workspace)


DUTIES = (
    Duty("reflect", steps.reflect, 0, turns.pending_jobs(REFLECT), _has_model, kind=REFLECT),
    Duty("bootstrap", steps.bootstrap, 0, turns.pending_jobs(BOOTSTRAP), kind=BOOTSTRAP, slow=True),
    Duty("optimize", steps.optimize, 0, turns.pending_jobs(OPTIMIZE), kind=OPTIMIZE, slow=True),
    Duty("experiments", steps.decide, MINUTE, turns.open_experiments),
    Duty("shadows", steps.score_shadows, MINUTE, turns.running_experiments, _has_model, slow=True),
    Duty("autopilot", _autopilot, 10 * MINUTE, wanted=lambda chosen: chosen.autopilot, slow=True),
    Duty("webhooks", delivering.deliver, 0, turns.due_deliveries),
    Duty("tallies", steps.tally, MINUTE, turns.untallied),
    Duty("retention", steps.prune, HOUR, wanted=lambda chosen: chosen.episode_days is not None),
)
