"""The steps of the duties: each runs an ordinary workflow, unattended, for a bounded turn."""

import time

from afterwit.core import ids
from afterwit.core.errors import RunError
from afterwit.store import experiments
from afterwit.worker import fulfilling
from afterwit.workflows.experiments import shadow, trials
from afterwit.workflows.memory import reflect as reflecting
from afterwit.workflows.memory import retention
from afterwit.workflows.runs import Run
from afterwit.workflows.team import requests
from afterwit.workflows.views import trends
from afterwit.workflows.workspace import Workspace

TURN_SECONDS = 10
"""No new batch starts after this."""
SHADOW_ROWS = 64


async def reflect(workspace: Workspace) -> None:
    async with Run(workspace, {}, unattended=True) as run:
        run.kind = "learn"
        done = await reflecting.reflect(run, retry_failed=False, seconds=TURN_SECONDS)
    if done.interrupted and not done.traces:
        raise RunError(done.problem)


async def bootstrap(workspace: Workspace) -> None:
    from afterwit.workflows.repository.bootstrap import bootstrap_sent  # only this needs the parsers

    await fulfilling.work_on_next(workspace, requests.BOOTSTRAP, bootstrap_sent)


async def optimize(workspace: Workspace) -> None:
    await fulfilling.work_on_next(workspace, requests.OPTIMIZE, fulfilling.optimize_traffic)


async def decide(workspace: Workspace) -> None:
    """Windows close and days run out even when nobody is served."""
    with workspace.store.write() as tx:
        for stored in experiments.listed(tx):
            trials.advance(tx, stored, ids.now())


async def score_shadows(workspace: Workspace) -> None:
    with workspace.store.read() as tx:
        running = [each.id for each in experiments.listed(tx) if each.status == "running" and each.plan["shadow"]]
    for name in running:
        async with Run(workspace, {}, unattended=True) as run:
            await shadow.score(run, name, None, "", most_rows=SHADOW_ROWS)


async def tally(workspace: Workspace) -> bool:
    """So that nobody who opens the dashboard has a backlog to wait for."""
    return trends.tally(workspace)


async def prune(workspace: Workspace) -> bool:
    days, deadline = workspace.settings().episode_days, time.monotonic() + TURN_SECONDS
    return days is not None and any(count and time.monotonic() > deadline for count in retention.prune(workspace, days))
