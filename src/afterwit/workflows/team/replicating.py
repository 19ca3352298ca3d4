"""A copy of a project in another store: what has changed since it was made, and taking that in."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Table, func

from afterwit import settings
from afterwit.core.state import State
from afterwit.core.task import Task
from afterwit.core.text import digest
from afterwit.store import Transaction, dumps, playbook, projects, schema
from afterwit.store.dumps import Row
from afterwit.store.schema import counters, episodes, heads, jobs, revisions, texts, vectors, versions
from afterwit.store.scope import Condition, Record
from afterwit.workflows.prompts import registry
from afterwit.workflows.workspace import Workspace

LEARNED_SOURCES = ("train", "online")
LEDGER_KINDS = ("bootstrap lesson", "bootstrap block")
_HOLDS = "copy"
_TENANT = ("org_id", "project_id")
_PROMPTS = (schema.prompts, schema.prompt_versions, schema.metrics)
_PAST_WORK = (schema.rejections, schema.attempts, schema.proofs)
_COPIED = (texts, vectors, versions, revisions, heads, counters, *_PROMPTS, *_PAST_WORK, episodes, jobs)


@dataclass(frozen=True, slots=True)
class Stamp:
    """What a copy holds."""

    state: State
    newest_version: int
    prompts: str


@dataclass(frozen=True, slots=True)
class Changes:
    state: State
    whole: bool
    """Whether this is everything, because the copy is new, or holds what has been erased."""
    task: Task | None
    settings: dict[str, Any]
    proven: list[int]
    dump: list[str]


def stamp(tx: Transaction) -> Stamp:
    newest = tx.scalar(tx.select(versions, func.max(versions.c.number))) or 0
    prompts = [sorted(digest([*row.values()][len(_TENANT) :]) for row in _rows(tx, table)) for table in _PROMPTS]
    return Stamp(projects.state(tx), newest, digest(prompts))


def changes(
    workspace: Workspace, since: Stamp | None, shared: Collection[str], *, embedder: str | None, past_work: bool
) -> Changes:
    """`past_work` adds what training, bootstrap and the optimiser must know of their earlier runs."""
    with workspace.store.read() as tx:
        undecided = tx.scalar(tx.select(schema.experiments).where(schema.experiments.c.ended_at.is_(None)))
    if undecided:
        registry.listed(workspace)  # an experiment acts on its verdict when somebody looks
    chosen = workspace.settings()
    with workspace.store.read() as tx:
        now = stamp(tx)
        if since and not (now.state.follows(since.state) and now.newest_version >= since.newest_version):
            since = None
        old = since or Stamp(State(0, -1, -1, 0, ""), 0, "")
        found = {
            versions: _rows(tx, versions, versions.c.number > old.newest_version),
            revisions: _rows(tx, revisions, revisions.c.version > old.newest_version),
            heads: _rows(tx, heads, heads.c.clock > old.state.playbook_clock),
            counters: _rows(tx, counters, counters.c.clock > old.state.feedback_clock),
        }
        found |= {table: _rows(tx, table) for table in _PROMPTS if now.prompts != old.prompts}
        if past_work:
            found |= {table: _rows(tx, table) for table in _PAST_WORK}
            found[episodes] = _rows(tx, episodes, episodes.c.source.in_(LEARNED_SOURCES))
            found[jobs] = _rows(tx, jobs, jobs.c.kind.in_(LEDGER_KINDS))
        found[texts] = _dicts(tx.rows_among(tx.select(texts), texts.c.id, _pointers(found)))
        if embedder:
            made = tx.select(vectors).where(vectors.c.embedder == digest(embedder))
            contents = (row["content_id"] for row in found[revisions])
            found[vectors] = _dicts(tx.rows_among(made, vectors.c.text_id, contents))
        return Changes(
            state=replace(now.state, experiment=None),  # only the server can assign an arm
            whole=since is None,
            task=projects.task(tx),
            settings={name: getattr(chosen, name) for name in shared},
            proven=sorted(playbook.proven(tx)),
            dump=[line.decode() for line in dumps.encoded(_HOLDS, found.items())],
        )


def take(tx: Transaction, changed: Changes, shared: Collection[str]) -> None:
    """Of the settings, only `shared` ones are taken: a server must not choose where this machine's keys go."""
    for table, rows in dumps.decoded(_HOLDS, changed.dump, _COPIED):
        tx.insert(table, rows, replacing=[c.name for c in table.c if not c.primary_key and c.name not in _TENANT])
    tx.update(schema.projects, **asdict(changed.state))
    projects.save_task(tx, changed.task)
    projects.save_settings(tx, settings.checked({name: changed.settings.get(name) for name in shared}))
    for number in set(changed.proven) - playbook.proven(tx):
        playbook.mark_proven(tx, [number])


def empty(tx: Transaction, *, keeping: Collection[Table] = ()) -> None:
    """Afterwards the copy follows no state, so whatever was derived from it is made again."""
    for table in schema.metadata.sorted_tables:
        if "project_id" in table.primary_key.columns and table not in keeping:
            tx.delete(table)
    tx.update(schema.projects, live_version=0, playbook_clock=0, feedback_clock=0, task=None, created_at="")


def _rows(tx: Transaction, table: Table, *conditions: Condition) -> list[Row]:
    return _dicts(tx.rows(tx.select(table).where(*conditions)))


def _dicts(records: Iterable[Record]) -> list[Row]:
    return [record._asdict() for record in records]


def _pointers(found: Mapping[Table, list[Row]]) -> Iterator[str]:
    for table, rows in found.items():
        for column in schema.text_columns(table):
            yield from filter(None, (row[column.name] for row in rows))
