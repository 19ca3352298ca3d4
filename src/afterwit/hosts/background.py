"""The detached process that stores what hooks have noted, readies the index for the next hook, and reflects."""

import asyncio
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from afterwit.client.links import Copied
from afterwit.coding.tasks import Task
from afterwit.core.errors import RunError
from afterwit.hosts import sessions, sheet, troubles
from afterwit.hosts.noted import noted
from afterwit.hosts.opening import open_workspace
from afterwit.settings import default_home
from afterwit.workflows.workspace import Workspace

WHERE = "background"
WAIT_SECONDS = 600
SESSION_SECONDS = 30 * 86_400


def work(home: str) -> None:
    """Storing takes turns. Reflecting may take minutes, so it is left to the process that is at it already."""
    with closing(open_workspace(home, ".")) as workspace:
        with FileLock(workspace.folder / "storing.lock", timeout=WAIT_SECONDS):
            _store(workspace)
            _prepare(workspace)
            _forget_old_sessions(home)
        if not isinstance(workspace, Copied):  # a server does this for itself
            with suppress(Timeout), FileLock(workspace.folder / "reflecting.lock", timeout=0):
                _improve(workspace)


def deliver(workspace: Workspace, tasks: Sequence[Task]) -> None:
    """Every write that hooks cause."""
    if isinstance(workspace, Copied):
        from afterwit.project.remote import RemoteProject

        RemoteProject(workspace).deliver(tasks)
    elif tasks:
        from afterwit.workflows.repository.coding import take_in

        chosen = workspace.settings()
        take_in(workspace, tasks, reflect=bool(chosen.background_model or chosen.model or chosen.reflector_model))


def _store(workspace: Workspace) -> None:
    waiting = noted(workspace.folder)
    if not any(item.task for item in waiting):
        deliver(workspace, [])
    for item in waiting:
        try:
            if item.task:
                deliver(workspace, [item.task])
        except RunError:
            raise  # the store is at fault, so every task waits
        except Exception as error:
            troubles.note(str(workspace.home), WHERE, error)
            if not item.old:  # it is tried again next time, and holds up no other
                continue
        item.settle()


def _prepare(workspace: Workspace) -> None:
    sheet.refreshed(workspace)
    if len(index := workspace.playbook(workspace.settings())[1]):
        index.embedder.embed(["Ready"])  # this fetches the embedder if it is missing, which a hook may not
    workspace.live.save()


def _improve(workspace: Workspace) -> None:
    chosen = workspace.settings()
    if chosen.background_model:
        asyncio.run(_reflect(workspace))
    if chosen.autopilot:
        from afterwit.workflows.autopilot import loop as autopilot

        asyncio.run(autopilot.turn(workspace))
        _prepare(workspace)


async def _reflect(workspace: Workspace) -> None:
    from afterwit.workflows.memory.reflect import reflect
    from afterwit.workflows.runs import Run

    async with Run(workspace, {}, unattended=True) as run:
        run.kind = "learn"
        while True:
            done = await reflect(run, retry_failed=False)
            _prepare(workspace)
            if done.problem:
                troubles.note(str(workspace.home), WHERE, done.problem)
            if done.interrupted or not done.traces:
                return


def _forget_old_sessions(home: str) -> None:
    for path in Path(sessions.folder(home)).glob("*.jsonl"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > SESSION_SECONDS:
                path.unlink()


def main(ticket: str) -> None:
    home = str(default_home())
    try:
        work(home)
    except Exception as error:
        troubles.note(home, WHERE, error)
    finally:
        Path(ticket).unlink(missing_ok=True)


if __name__ == "__main__":
    main(sys.argv[1])
