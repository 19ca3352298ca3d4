"""Running the oldest request of a kind, and noting how it went."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from afterwit.core.errors import InputError, first_line
from afterwit.learning.scoring import Progress
from afterwit.models import BudgetError, TransientError
from afterwit.optimization.config import Config
from afterwit.store import jobs, requests
from afterwit.store.database import StoreError
from afterwit.store.jobs import Job
from afterwit.workflows.daily import DailyBudgetError
from afterwit.workflows.prompts.deploy import Deployment
from afterwit.workflows.prompts.optimize import Optimizing, optimize
from afterwit.workflows.runs import Run
from afterwit.workflows.training.data import Wanted
from afterwit.workflows.workspace import Workspace

MOST_ATTEMPTS = 4
MOST_IN_OUTAGE = 20
"""With the rests between turns, that is about an hour."""
TURN_SECONDS = 120
PROGRESS_SECONDS = 0.5
Work = Callable[[Run, Mapping[str, Any]], Awaitable[dict[str, Any]]]


async def work_on_next(workspace: Workspace, kind: str, work: Work) -> None:
    """Raises if the job is to be tried again. Its paid replies are kept, so that costs only the rest."""
    with workspace.store.write() as tx:
        if not (claimed := jobs.of_kind(tx, kind, "pending", limit=1)):
            return
        jobs.move(tx, claimed, "running")
        arguments = requests.arguments(tx, (job := claimed[0]).id)
    turn = asyncio.timeout(None)
    try:
        async with Run(workspace, {}, unattended=True) as run, turn:
            run.progress = _watching(run, job, turn)
            result = await work(run, arguments)
        if run.daily and run.daily.refusal and result.get("stopped"):
            raise run.daily.refusal
    except BaseException as error:
        paused = turn.expired() or not isinstance(error, Exception)
        problem = None if paused else workspace.redactor()(first_line(error))
        blameless = paused or isinstance(error, DailyBudgetError | StoreError)
        most = MOST_IN_OUTAGE if isinstance(error, TransientError) else MOST_ATTEMPTS
        hopeless = isinstance(error, InputError | BudgetError) or job.attempts + 1 >= most
        with workspace.store.write() as tx:
            if blameless:
                jobs.put_back(tx, claimed, problem)
            else:
                jobs.move(tx, claimed, "failed" if hopeless else "pending", problem)
        if (blameless or not hopeless) and not turn.expired():
            raise
    else:
        with workspace.store.write() as tx:
            jobs.move(tx, claimed, "done")
            requests.note(tx, job.id, result=result, arguments=None)


async def optimize_traffic(run: Run, arguments: Mapping[str, Any]) -> dict[str, Any]:
    if run.settings.model is None:
        raise InputError("A worker optimises with the project's background_model, and none is set.")
    asked = Optimizing(
        slug=arguments["slug"],
        data=None,
        must_pass=None,
        wanted=Wanted((), None, None, False),
        values={},
        objective=arguments["objective"],
        metric=arguments["metric"],
        agent=None,
        deployment=Deployment(arguments["deploy"], arguments["canary_metric"]),
        config=Config(**arguments["search"]),
    )
    return (await optimize(run, asked)).to_dict()


def _watching(run: Run, job: Job, turn: asyncio.Timeout) -> Progress:
    """Notes the progress. Once the turn is over, and has got somewhere, the job makes way for other projects."""
    started, noted = time.monotonic(), -math.inf

    def note(stage: str, done: int, total: int) -> None:
        nonlocal noted
        now, usage = time.monotonic(), run.meter.usage
        if now - noted >= PROGRESS_SECONDS:
            noted = now
            with run.workspace.store.write(synced=False) as tx:
                requests.note(tx, job.id, progress={"stage": stage, "done": done, "total": total})
        if now - started >= TURN_SECONDS and usage.calls > usage.failed_calls and turn.when() is None:
            turn.reschedule(0)

    return note
