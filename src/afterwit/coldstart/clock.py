"""The least that a hook can ask of a SQLite store. It never waits long, and imports nothing else of ours."""

import os
import sqlite3

from afterwit.core.errors import RunError

WAIT_SECONDS = 0.4
_QUERY = "SELECT playbook_clock, erasures, created_at, settings FROM projects WHERE id = ?"


def read(database: str, project_id: str) -> list[object] | None:
    """Values that change whenever the project's lessons or settings do. None if the project is not stored yet."""
    rows = _run(database, _QUERY, project_id)
    return list(rows[0]) if rows else None


def require_free(database: str) -> None:
    """Raise if another process is in the middle of a long write."""
    _run(database, "BEGIN IMMEDIATE")


def _run(database: str, statement: str, *values: str) -> list[tuple[object, ...]]:
    if not os.path.exists(database):
        return []
    connection = sqlite3.connect(database, timeout=WAIT_SECONDS, isolation_level=None)
    try:
        return connection.execute(statement, values).fetchall()
    except sqlite3.Error as error:
        if "no such table" in str(error):
            return []
        raise RunError(f"The store at {database} cannot be used: {error}.") from error
    finally:
        connection.close()
