"""Running the oldest request of a kind, and noting how it went."""

import math
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from afterwit.core.errors import InputError, first_line
from afterwit.learning.scoring import Progress
from afterwit.models import BudgetError
from afterwit.optimization.config import Config
from afterwit.store import jobs, requests
from afterwit.store.database import StoreError
from afterwit.store.jobs import Job
from afterwit.workflows.daily import DailyBudgetError
from afterwit.workflows.data import Wanted
from afterwit.workflows.deploy import Deployment
from afterwit.workflows.optimize import Optimizing, optimize
from afterwit.workflows.runs import Run
from afterwit.workflows.workspace import Workspace

MOST_ATTEMPTS = 4
PROGRESS_SECONDS = 0.5
Work = Callable[[Run, Mapping[str, Any]], Awaitable[dict[str, Any]]]


async def work_on_next(workspace: Workspace, kind: str, work: Work) -> None:
    """Raises if the job is to be tried again. Its paid replies are kept, so that costs only the rest."""
    with workspace.store.write() as tx:
        if not (claimed := jobs.of_kind(tx, kind, "pending", limit=1)):
            return
        jobs.move(tx, claimed, "running")
        arguments = requests.arguments(tx, (job := claimed[0]).id)
    try:
        async with Run(workspace, {}, _noting(workspace, job), unattended=True) as run:
            result = await work(run, arguments)
        if run.daily and run.daily.refusal and result.get("stopped"):
            raise run.daily.refusal
    except BaseException as error:
        problem = workspace.redactor()(first_line(error))
        blameless = isinstance(error, DailyBudgetError | StoreError) or not isinstance(error, Exception)
        hopeless = isinstance(error, InputError | BudgetError) or job.attempts + 1 >= MOST_ATTEMPTS
        with workspace.store.write() as tx:
            if blameless:
                jobs.put_back(tx, claimed, problem if isinstance(error, Exception) else None)
            else:
                jobs.move(tx, claimed, "failed" if hopeless else "pending", problem)
        if blameless or not hopeless:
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


def _noting(workspace: Workspace, job: Job) -> Progress:
    noted = -math.inf

    def note(stage: str, done: int, total: int) -> None:
        nonlocal noted
        if time.monotonic() - noted >= PROGRESS_SECONDS:
            noted = time.monotonic()
            with workspace.store.write(synced=False) as tx:
                requests.note(tx, job.id, progress={"stage": stage, "done": done, "total": total})

    return note
