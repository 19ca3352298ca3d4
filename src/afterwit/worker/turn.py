"""One turn: a project's duty, done by one worker, whose writes stop counting the moment that another takes over."""

import asyncio
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from sqlalchemy import Connection

from afterwit.core import ids
from afterwit.core.errors import AfterwitError, RunError, first_line
from afterwit.store import Transaction, audit, jobs, turns
from afterwit.store.database import fenced
from afterwit.store.turns import Turn
from afterwit.worker.duties import Duty
from afterwit.workflows.workspace import Workspace

MOST_REST_SECONDS = 300
MOST_DEATHS = 5
LOST = "Its worker died or stalled."
log = logging.getLogger("afterwit.worker")


class TakenOverError(RunError):
    def __init__(self) -> None:
        super().__init__("Another worker has taken over this turn.")


def take(workspace: Workspace, duty: Duty, stop: threading.Event, clock: Callable[[], float] = time.time) -> None:
    """A turn that is still held is taken from its holder: only the queue decides who should have it."""
    with workspace.store.write() as tx:
        last = turns.get(tx, duty.name)
        if last.holder:
            _release(tx, duty, LOST, MOST_DEATHS)
        elif last.due_at > clock():
            return
        turns.save(tx, mine := replace(last, holder=ids.uuid()))

    def still_mine(connection: Connection) -> None:
        # The write holds the project's lock, which a takeover needs too, so the answer lasts until the commit.
        if turns.get(Transaction(connection, workspace.scope), duty.name).holder != mine.holder:
            raise TakenOverError

    try:
        with fenced(still_mine), audit.acting_as(f"worker ({duty.name})"):
            more = asyncio.run(_until(stop, duty.step(workspace)))
        ended = Turn(duty.name, due_at=clock() + (0 if more else duty.rest))
    except asyncio.CancelledError:
        ended = replace(mine, holder=None)
    except Exception as error:
        problem = workspace.redactor()(first_line(error))
        rest = min(2 ** min(mine.failures, 20), MOST_REST_SECONDS)
        ended = Turn(duty.name, None, clock() + rest, mine.failures + 1, problem)
        expected = isinstance(error, AfterwitError)
        log.warning("%s failed in %s: %s", duty.name, workspace.scope.project_id, problem, exc_info=not expected)
    with workspace.store.write() as tx:
        if turns.get(tx, duty.name).holder == mine.holder:
            if ended.problem:
                _release(tx, duty, ended.problem)
            turns.save(tx, ended)


async def _until(stop: threading.Event, step: Awaitable[bool | None]) -> bool | None:
    task = asyncio.ensure_future(step)
    while not (task.done() or stop.is_set()):
        await asyncio.wait([task], timeout=0.1)
    task.cancel()
    return await task


def _release(tx: Transaction, duty: Duty, reason: str, most_attempts: float = float("inf")) -> None:
    """A job that kills every worker that takes it must not go round for ever."""
    for job in jobs.of_kind(tx, duty.kind, "running") if duty.kind else []:
        jobs.move(tx, [job], "pending" if job.attempts < most_attempts else "failed", reason)
