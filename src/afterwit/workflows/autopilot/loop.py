"""One turn of the unattended loop. It is bounded, and safe to repeat or to kill."""

from collections.abc import Iterator
from contextlib import contextmanager

from afterwit.core import ids
from afterwit.core.errors import InputError, RunError, first_line
from afterwit.store import autopilot
from afterwit.workflows.autopilot import canary
from afterwit.workflows.autopilot.events import Event, Turn
from afterwit.workflows.autopilot.replaying import replay_candidates
from afterwit.workflows.autopilot.rewriting import improve_prompt
from afterwit.workflows.autopilot.study import study_failures
from afterwit.workflows.experiments.trials import shifted
from afterwit.workflows.runs import Run
from afterwit.workflows.workspace import Workspace

LEASE_MINUTES = 30
"""After this long, a turn that has not ended is taken to have lost its process."""


async def turn(workspace: Workspace) -> Turn:
    if not workspace.settings().autopilot:
        raise InputError("The autopilot is off. Turn it on with `afterwit tune --autopilot true`.")
    with _alone(workspace) as alone:
        if not alone:
            return Turn((Event("waiting", "Another turn is under way."),))
        async with Run(workspace, {}, unattended=True) as run:
            events = canary.settle(workspace)
            events += await _with_model(run)
            events += canary.start(workspace)
            run.kind = "autopilot"
        return Turn(tuple(events), run.meter.usage)


async def _with_model(run: Run) -> list[Event]:
    """A step that meets an outage or the budget keeps its place, and the next turn takes it up."""
    if run.settings.background_model is None:
        return [Event("waiting", "Nothing is proposed until the setting background_model names a model.")]
    events: list[Event] = []
    for step in (study_failures, replay_candidates, improve_prompt):
        try:
            async for event in step(run):
                events.append(event)
        except RunError as error:
            return [*events, Event("waiting", run.redact(first_line(error)))]
    return events


@contextmanager
def _alone(workspace: Workspace) -> Iterator[bool]:
    with workspace.write_with_spool() as tx:
        now = ids.now()
        if free := autopilot.bookmark(tx, "turn").get("until", now) <= now:
            autopilot.mark(tx, "turn", lease := {"until": shifted(now, minutes=LEASE_MINUTES)})
    try:
        yield free
    finally:
        with workspace.store.write() as tx:
            if free and autopilot.bookmark(tx, "turn") == lease:
                autopilot.mark(tx, "turn", {})
