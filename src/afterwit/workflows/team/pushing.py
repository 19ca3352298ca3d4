"""Receiving a whole project in parts, which wait in the store, so that any of several servers may take each."""

import tempfile
from collections.abc import Mapping

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.store import jobs
from afterwit.store.schema import job_steps
from afterwit.workflows.team import moving
from afterwit.workflows.workspace import Workspace

KIND = "push"
MOST_PARTS = 1_000
_JOB = ids.uuid(KIND)


def is_here(workspace: Workspace, dump: str) -> bool:
    """Whether the dump with this hash has been loaded."""
    with workspace.store.read() as tx:
        return any(job.kind == KIND for job in jobs.with_key(tx, dump))


def stage(workspace: Workspace, dump: str, number: int, text: str) -> None:
    """The parts of any other dump go, so pushes that were given up do not pile up."""
    with workspace.store.write() as tx:
        tx.delete(job_steps, job_steps.c.job_id == _JOB, ~job_steps.c.key.startswith(dump))
        tx.insert(job_steps, [{"job_id": _JOB, "key": f"{dump} {number}", "value": text}], replacing=("value",))


def finish(workspace: Workspace, dump: str, parts: int) -> Mapping[str, int]:
    """All or nothing. Returns the rows of each table, and none if the dump was here already."""
    if is_here(workspace, dump):
        return {}
    store, ours = workspace.store, job_steps.c.job_id == _JOB

    def discard() -> None:
        with store.write() as tx:
            tx.delete(job_steps, ours)

    try:
        with tempfile.TemporaryFile() as file:
            for number in range(parts):
                with store.read() as tx:
                    wanted = tx.select(job_steps, job_steps.c.value).where(ours, job_steps.c.key == f"{dump} {number}")
                    if (text := tx.scalar(wanted)) is None:
                        raise InputError(f"Part {number} of the push is missing, and nothing was changed. Push again.")
                file.write(text.encode())
            file.seek(0)
            counts = moving.load(workspace, file)
        with store.write() as tx:
            jobs.save(tx, jobs.Job(kind=KIND, key=dump, status="done"))
    finally:
        store.database.afterwards(discard, even_if_undone=True)
    return dict(counts)
