"""Connections and transactions, the same for SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from afterwit.core.errors import InputError, MissingExtraError, RunError, first_line
from afterwit.store import migrations
from afterwit.store.units import Unit

WAIT_SECONDS = 120
MIGRATION_LOCK = 0x61667477
POOL_SIZE = 16
"""The most connections that one process holds to PostgreSQL."""
POOL_WAIT_SECONDS = 30
STALL_SECONDS = 20
"""PostgreSQL ends a fenced transaction that is idle for so long, or a frozen worker would hold its project's lock."""
_LIBPQ = {"connect_timeout": "5", "keepalives_idle": "30", "keepalives_interval": "5", "keepalives_count": "3"}

Fence = Callable[[Connection], None]
_fence: ContextVar[Fence | None] = ContextVar("fence", default=None)
_unit: "ContextVar[tuple[Database, Unit] | None]" = ContextVar("unit", default=None)


class StoreError(RunError):
    """The database failed, or is out of reach. If that was during a commit, the commit may have happened."""


@contextmanager
def fenced(check: Fence | None) -> Iterator[None]:
    """Every write in the block, and in the tasks that it starts, commits only if `check` does not raise."""
    token = _fence.set(check)
    try:
        yield
    finally:
        _fence.reset(token)


class Database:
    """An open store, at today's schema. `location` is a SQLite file or a database URL."""

    def __init__(self, location: Path | str) -> None:
        try:
            url = make_url(location) if isinstance(location, str) else URL.create("sqlite", database=str(location))
            self._engine = new_engine(url, POOL_SIZE)
        except ImportError as error:
            raise MissingExtraError("A PostgreSQL store", "postgres") from error
        except ArgumentError as error:
            raise InputError(f"The database URL cannot be used: {first_line(error)}") from error
        self._sqlite = url.get_backend_name() == "sqlite"
        self.url = url
        self.name = str(url.database if self._sqlite else url)
        if self._sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)
            self._writer = FileLock(f"{url.database}.lock", timeout=WAIT_SECONDS, poll_interval=0.002)
            self._queue = threading.RLock()
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Every query in the block sees the same state of the store."""
        if (unit := self._unit()) and unit.connection:
            with self._failures():
                yield unit.connection
            return
        with self._failures(), self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self._sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self, *, synced: bool = True) -> Iterator[Connection]:
        """Commit when the block ends. Never call a model inside one.

        A commit that is not `synced` is far quicker. It outlives the process, but perhaps not a power cut.
        """
        if unit := self._unit():
            with self._failures(), (connection := unit.begun()).begin_nested():
                yield connection
        else:
            with self._transaction(synced) as connection:
                yield connection

    @contextmanager
    def together(self, first: Callable[[Connection], None]) -> Iterator[Unit]:
        """Every write in the block commits when the block ends, or none does. `first` runs ahead of them.

        Reads see those writes. What must not, such as the index in memory, goes `afterwards`.
        """

        @contextmanager
        def begin() -> Iterator[Connection]:
            with self._transaction(synced=True) as connection:
                first(connection)
                yield connection

        unit = Unit(begin, stack := ExitStack())
        token = _unit.set((self, unit))
        try:
            with stack:
                yield unit
        finally:
            _unit.reset(token)
            for action in unit.ended:
                action()
        for action in unit.committed:
            action()

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Within `together`, and before its first write: these writes commit by themselves."""
        token = _unit.set(None)
        try:
            yield
        finally:
            _unit.reset(token)

    def afterwards(self, action: Callable[[], object], *, even_if_undone: bool = False) -> None:
        """Once what was just written is committed: now, except within `together`."""
        if unit := self._unit():
            (unit.ended if even_if_undone else unit.committed).append(action)
        else:
            action()

    @property
    def uncommitted(self) -> bool:
        """Whether this caller has written what no other connection can see yet."""
        return bool((unit := self._unit()) and unit.connection)

    def _unit(self) -> Unit | None:
        return held[1] if (held := _unit.get()) and held[0] is self else None

    @contextmanager
    def _transaction(self, synced: bool) -> Iterator[Connection]:
        check = _fence.get()
        with self._failures(), self._turn(), self._engine.begin() as connection:
            if self._sqlite:
                connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif check:
                connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{STALL_SECONDS}s'")
            yield connection
            if check:
                check(connection)

    def scrub(self) -> None:
        """Make deleted text leave the files. SQLite keeps copies in its log, and in the unused parts of pages."""
        if not self._sqlite:
            return
        with self._failures(), self._turn(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
                raise RunError(f"It is erased, but stays in {self.name}-wal until every process closes the store.")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # SQLite before 3.51.3 can corrupt its log when a checkpoint overlaps another connection's commit.
        # Checkpoints run inside commits, so holding this lock through each commit rules that out.
        # Our own threads queue first, since many that poll for the file take the CPU from the one that has it.
        with self._queue if self._sqlite else nullcontext(), self._writer if self._sqlite else nullcontext():
            yield

    def _migrate(self) -> None:
        with self.read() as connection:
            if migrations.is_current(connection):
                return
        if self._sqlite:
            with self._failures(), self._turn(), self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.write() as connection:
            if not self._sqlite:
                connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
            if not migrations.is_current(connection):
                migrations.upgrade(connection)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise  # our own mistake, which a traceback explains best
        except (DBAPIError, PoolTimeoutError, OSError) as error:
            cause = getattr(error, "orig", error)
            problem = first_line(cause).removesuffix(".")
            raise StoreError(f"The store at {self.name} cannot be used: {problem}.{_advice(cause)}") from error


def _advice(cause: BaseException) -> str:
    name = getattr(cause, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return " The disk may be full: make room, and run it again."
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")) or isinstance(cause, PermissionError):
        return " Make it writable, or set AFTERWIT_HOME."
    return ""


def new_engine(url: URL, pool_size: int) -> Engine:
    if url.get_backend_name() == "sqlite":
        return create_engine(url, max_overflow=-1, hide_parameters=True)
    return create_engine(
        url.set(query=_LIBPQ | dict(url.query)),
        pool_size=pool_size,
        max_overflow=0,
        pool_timeout=POOL_WAIT_SECONDS,
        pool_use_lifo=True,
        pool_pre_ping=True,  # a restart of the database leaves dead connections in the pool
        hide_parameters=True,
    )


def _configure_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves, so that schema changes are atomic too
    for pragma in (f"busy_timeout = {WAIT_SECONDS * 1000}", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
