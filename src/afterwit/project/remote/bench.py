"""A second copy, for work that writes lessons with the user's own files, functions or model.

It is made afresh for each run, one run at a time, and holds what the run did until the server has it.
"""

import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from afterwit.client.links import Copied
from afterwit.client.server import AccessError, OutageError, carried_out
from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.text import digest
from afterwit.files import write_atomically
from afterwit.project.remote.line import Line, sendable
from afterwit.project.remote.operations import OPERATIONS
from afterwit.settings import COPIED, ENDPOINT
from afterwit.store import projects, schema
from afterwit.workflows.team import gathering, replicating
from afterwit.workflows.team.gathering import Base

_RESUMING = (schema.jobs, schema.job_steps, schema.vectors)
log = logging.getLogger("afterwit")


@dataclass
class Bench:
    workspace: Copied
    versions: dict[int, int] = field(default_factory=dict)
    """Once it is published: the server's number for each version that was made here."""


@contextmanager
def working(copy: Copied, line: Line) -> Iterator[Bench]:
    """What was done is published even if the block fails, as it would have been kept in a local store."""
    with _lock(copy), _opened(copy) as workspace:
        _publish(workspace, copy, line)
        _prepare(workspace, copy, line)
        bench = Bench(workspace)
        try:
            yield bench
        except BaseException:
            with suppress(OutageError, AccessError):
                _publish(workspace, copy, line)
            raise
        try:
            bench.versions |= _publish(workspace, copy, line)
        except OutageError as error:
            said = f"{error} The run's results are kept on this machine: `afterwit remote sync` publishes them."
            raise OutageError(said) from error


def unpublished(copy: Copied) -> bool:
    return _base(copy).exists()


def publish_leftovers(copy: Copied, line: Line) -> None:
    """Those of a run that was killed, or met an outage. One that is still going on publishes its own."""
    if unpublished(copy):
        with suppress(Timeout), _lock(copy).acquire(timeout=0), _opened(copy) as workspace:
            _publish(workspace, copy, line)


def discard(copy: Copied) -> None:
    with suppress(Timeout), _lock(copy).acquire(timeout=0):
        if not unpublished(copy):
            shutil.rmtree(_base(copy).parent, ignore_errors=True)


def _prepare(workspace: Copied, copy: Copied, line: Line) -> None:
    held = workspace.state()
    whole = line.call("whole_for_work", {"vectors_of": None if held.playbook_clock else copy.settings().embedder})
    erased = held.erasures != whole.state.erasures
    with copy.store.read() as tx:
        own = projects.settings(tx)
    with workspace.store.write() as tx:
        replicating.empty(tx, keeping=(schema.quotas, *(() if erased else _RESUMING)))  # today's spending
        tx.delete(schema.jobs, schema.jobs.c.status.in_(("done", "pending")))
        tx.update(schema.projects, settings=own)
        replicating.take(tx, whole, COPIED)
        base = Base(replicating.stamp(tx), whole.task, ids.now())
    workspace.live.forget()
    if erased:
        workspace.store.database.scrub()
    write_atomically(_base(copy), TypeAdapter(Base).dump_json(base))


def _publish(workspace: Copied, copy: Copied, line: Line) -> dict[int, int]:
    if not unpublished(copy):
        return {}
    base = TypeAdapter(Base).validate_json(_base(copy).read_bytes())

    def send(name: str, arguments: Mapping[str, Any]) -> Any:
        """The key is the same at each try, so publishing can go on from any point."""
        plain = sendable(OPERATIONS[name], arguments)
        key = digest(base.time, name, plain)
        try:
            return line.call(name, plain, key=key)
        except AccessError:
            raise
        except InputError as error:
            if carried_out(error):
                return None
            line.outbox.put(key, name, plain, refusal=str(error))
            refusals.append(error)
            return None

    refusals: list[InputError] = []
    numbers: dict[int, int] = {}
    with workspace.write_with_spool() as tx:
        model = {name: projects.settings(tx).get(name) for name in ENDPOINT}
    with copy.store.write() as tx:
        projects.save_settings(tx, model)  # training remembers its model, which is this machine's affair
    with workspace.store.read() as tx:
        for number, proposed in gathering.versions(tx, base):
            if accepted := send("take_version", {"proposed": proposed}):
                numbers[number] = accepted.version
                if accepted.stale:
                    log.warning("%d edits were left out: their lessons changed on the server.", accepted.stale)
        for results in gathering.results(tx, base):
            episodes = [replace(each, version=numbers.get(each.version, each.version)) for each in results.episodes]
            runs = [
                (run, {**figures, "version": numbers.get(figures["version"], figures["version"])}, words)
                for run, figures, words in results.trainings
            ]
            send("take_results", {"results": replace(results, episodes=episodes, trainings=runs)})
        for _, run in gathering.spent(tx):
            send("take_served", {"spent": [run]})
    _base(copy).unlink()
    if refusals:
        raise InputError(f"The server refused some of a run's results, which `remote status` lists: {refusals[0]}")
    return numbers


@contextmanager
def _opened(copy: Copied) -> Iterator[Copied]:
    workspace = Copied(copy.link, copy.local, "bench")
    try:
        yield workspace
    finally:
        workspace.close()


def _lock(copy: Copied) -> FileLock:
    return FileLock(copy.link.folder / "bench.lock", thread_local=False)


def _base(copy: Copied) -> Path:
    return copy.link.folder / "bench" / "base.json"
