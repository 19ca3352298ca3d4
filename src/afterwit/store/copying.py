"""Copying one project, or the whole store, table by table."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Table, literal, select
from sqlalchemy.exc import DataError, IntegrityError

from afterwit.core.errors import InputError, first_line
from afterwit.store import dumps, projects, schema
from afterwit.store.database import Database
from afterwit.store.scope import Query, Store, Transaction

PROJECT, BACKUP = "project dump", "backup"
_ROWS_AT_ONCE = 200
_OWN_STATE = ("live_version", "playbook_clock", "feedback_clock", "experiment", "task")
_CONTENT = (schema.versions, schema.episodes, schema.prompts, schema.experiments)
_TALLIES = (schema.charting.tallies, schema.charting.tallied, schema.charting.verdicts)


def project_tables() -> list[Table]:
    """A project's content. What belongs to the place where it is kept stays there, and so does what is derived."""
    modules = (schema.access, schema.operations)
    local = {table for module in modules for table in vars(module).values() if isinstance(table, Table)}
    local |= {schema.orgs, schema.quotas, schema.vectors, schema.job_steps, schema.spending, *_TALLIES}
    return [table for table in schema.metadata.sorted_tables if table not in local]


def dump_project(store: Store) -> Iterator[bytes]:
    """As the project stood at one moment. It holds a connection until it is read to the end, or closed."""
    with store.database.read() as connection:
        tx = Transaction(connection, store.scope)
        yield from dumps.encoded(PROJECT, ((table, _rows(connection, tx.select(table))) for table in project_tables()))


def load_project(
    tx: Transaction, lines: Iterable[bytes | str], settings: Callable[[Any], Mapping[str, Any]]
) -> Counter[str]:
    """Whatever project the rows name, they go into that of `tx`. `settings` picks those that may come along."""
    if any(tx.rows(tx.select(table, literal(1)).limit(1)) for table in _CONTENT):
        raise InputError("That project is not empty, and nothing was changed. Choose a new one.")
    for table in _TALLIES:
        tx.delete(table)
    counts: Counter[str] = Counter()
    with _refusals(PROJECT):
        for table, rows in dumps.decoded(PROJECT, lines, project_tables()):
            counts[table.name] += len(rows)
            if table is not schema.projects:
                tx.insert(table, rows)
                continue
            for row in rows:
                # A reader that sees another count of erasures builds its index afresh.
                erasures = projects.state(tx).erasures + 1
                tx.update(table, erasures=erasures, **{name: row[name] for name in _OWN_STATE})
                projects.save_settings(tx, settings(row["settings"]))
    tx.update(schema.jobs, schema.jobs.c.status == "running", status="pending")
    return counts


def dump_store(database: Database) -> Iterator[bytes]:
    """As the store stood at one moment. Writers are not held up."""
    with database.read() as connection:
        yield from dumps.encoded(BACKUP, ((table, _rows(connection, select(table))) for table in _lasting()))


def load_store(database: Database, lines: Iterable[bytes]) -> Counter[str]:
    counts: Counter[str] = Counter()
    with database.write() as connection, _refusals(BACKUP):
        for table in _lasting():
            if connection.scalar(select(literal(1)).select_from(table).limit(1)):
                raise InputError(
                    f"The store at {database.name} is not empty: it has {table.name}. Nothing was changed."
                    " Restore into a new AFTERWIT_HOME, or a new database."
                )
        for table, rows in dumps.decoded(BACKUP, lines, _lasting()):
            counts[table.name] += len(rows)
            if rows:
                connection.execute(table.insert(), rows)
        # Some machine may hold an index from after the backup, and must not take these projects for its own past.
        connection.execute(schema.projects.update().values(erasures=2**20 + secrets.randbits(29)))
    return counts


def _lasting() -> list[Table]:
    return [table for table in schema.metadata.sorted_tables if table is not schema.operations.workers]


def _rows(connection: Connection, query: Query) -> Iterator[Mapping[str, Any]]:
    with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as result:
        for row in result:
            yield row._asdict()


@contextmanager
def _refusals(holds: str) -> Iterator[None]:
    try:
        yield
    except (DataError, IntegrityError) as error:
        raise InputError(
            f"The {holds} does not fit: {first_line(error.orig or error)}. Nothing was changed."
        ) from error
