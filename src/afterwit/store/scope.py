"""The one place where queries are confined to a project."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, FromClause, Row, Select, Table, and_, bindparam, select

from afterwit.core import ids
from afterwit.core.scope import Scope
from afterwit.store.database import Database
from afterwit.store.schema import orgs, projects

Condition = ColumnElement[bool]
Query = Select[*tuple[Any, ...]]
Record = Row[*tuple[Any, ...]]
IN_LIMIT = 5_000
KEPT_STATEMENTS = 1_024


class Transaction:
    """Reads and writes one project's rows, and no other's."""

    def __init__(self, connection: Connection, scope: Scope) -> None:
        self._connection = connection
        self._scope = scope

    def select(self, table: Table, *columns: Any) -> Query:
        """`columns`, or the whole of `table`. Join to it with `on`."""
        plain = all(isinstance(column, Column) for column in columns)
        return (_select if plain else _select.__wrapped__)(self._scope.project_id, table, columns)

    def on(self, table: FromClause, *conditions: Condition) -> Condition:
        return and_(_within(self._scope.project_id, table), *conditions)

    def rows(self, query: Query) -> Sequence[Record]:
        return self._connection.execute(query).all()

    def rows_among(self, query: Query, column: ColumnElement[Any], values: Iterable[Any]) -> list[Record]:
        """`column IN values`, for more values than one statement can carry."""
        found = (self._connection.execute(_among(query, column), {"among": chunk}) for chunk in _chunks(values))
        return [row for result in found for row in result.all()]

    def scalar(self, query: Query) -> Any:
        return self._connection.scalar(query)

    def insert(self, table: Table, rows: Iterable[Mapping[str, Any]], *, replacing: Sequence[str] = ()) -> None:
        """A row whose key exists is skipped, except that the columns in `replacing` are overwritten."""
        owner = {"org_id": self._scope.org_id, "project_id": self._scope.project_id}
        if values := [{**row, **owner} for row in rows]:
            self._connection.execute(_insert(self._connection.dialect.name, table, tuple(replacing)), values)

    def update(self, table: Table, *conditions: Condition, **values: Any) -> int:
        return self._connection.execute(table.update().where(self.on(table, *conditions)).values(values)).rowcount

    def delete(self, table: Table, *conditions: Condition) -> None:
        self._connection.execute(table.delete().where(self.on(table, *conditions)))

    def delete_among(self, table: Table, column: ColumnElement[Any], values: Iterable[Any]) -> None:
        for chunk in _chunks(values):
            self.delete(table, column.in_(chunk))


class Store:
    """One project's share of a database."""

    def __init__(self, database: Database, scope: Scope) -> None:
        self.database = database
        self.scope = scope
        with self.read() as transaction:
            known = transaction.scalar(transaction.select(projects, projects.c.id))
        if not known:
            self._create()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self.database.read() as connection:
            yield Transaction(connection, self.scope)

    @contextmanager
    def write(self, *, synced: bool = True) -> Iterator[Transaction]:
        """Writers to one project take turns, so what a transaction has read stays true until it ends."""
        with self.database.write(synced=synced) as connection:
            yield self.locked(connection)

    def locked(self, connection: Connection) -> Transaction:
        """The project's turn, within a write that has begun."""
        transaction = Transaction(connection, self.scope)
        if connection.dialect.name != "sqlite":
            transaction.scalar(transaction.select(projects, projects.c.id).with_for_update())
        return transaction

    def _create(self) -> None:
        scope, created = self.scope, {"created_at": ids.now()}
        project = {"id": scope.project_id, "org_id": scope.org_id, "name": scope.project, "settings": {}}
        clocks = dict.fromkeys(("live_version", "playbook_clock", "feedback_clock", "erasures"), 0)
        with self.database.write() as connection:
            connection.execute(
                _insert(connection.dialect.name, orgs), {"id": scope.org_id, "name": scope.org} | created
            )
            connection.execute(_insert(connection.dialect.name, projects), project | clocks | created)


def _within(project: str, table: FromClause) -> Condition:
    return table.c["id" if table is projects else "project_id"] == project


# Building a statement costs more than running it, and one that is built never changes. So these three are kept.
@lru_cache(KEPT_STATEMENTS)
def _select(project: str, table: Table, columns: tuple[Any, ...]) -> Query:
    return select(*columns or table.c).select_from(table).where(_within(project, table))


@lru_cache(KEPT_STATEMENTS)
def _among(query: Query, column: ColumnElement[Any]) -> Query:
    return query.where(column.in_(bindparam("among", expanding=True)))


@lru_cache(KEPT_STATEMENTS)
def _insert(dialect: str, table: Table, replacing: tuple[str, ...] = ()) -> Any:
    statement = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)  # the other one stays unloaded
    if not replacing:
        return statement.on_conflict_do_nothing()
    return statement.on_conflict_do_update(
        index_elements=list(table.primary_key), set_={name: statement.excluded[name] for name in replacing}
    )


def _chunks(values: Iterable[Any]) -> Iterator[list[Any]]:
    distinct = list(dict.fromkeys(values))
    for start in range(0, len(distinct), IN_LIMIT):
        yield distinct[start : start + IN_LIMIT]
