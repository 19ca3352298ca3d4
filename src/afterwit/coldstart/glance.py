"""Reading a project's one row straight from a SQLite store, to learn whether a snapshot is current."""

import json
import sqlite3
import threading
from pathlib import Path
from typing import Any

from afterwit.core.state import FORMAT, State

_QUERY = (
    f"SELECT settings, {', '.join(State.__dataclass_fields__)} FROM projects"
    " WHERE id = ? AND (SELECT version_num FROM alembic_version) = ?"
)


class Glance:
    def __init__(self, database: Path, project_id: str) -> None:
        self._address = f"{database.as_uri()}?mode=rw"
        self._project_id = project_id
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def __call__(self) -> tuple[State, dict[str, Any]] | None:
        """The project's state and settings. On any trouble None: opening the store will mend or explain it."""
        rows = self.rows(_QUERY, self._project_id, str(FORMAT))
        return (State(*rows[0][1:]), json.loads(rows[0][0])) if rows else None

    def rows(self, query: str, *values: object) -> list[Any] | None:
        """None on any trouble."""
        with self._lock:
            try:
                self._connection = self._connection or sqlite3.connect(self._address, uri=True, check_same_thread=False)
                return self._connection.execute(query, values).fetchall()
            except sqlite3.Error:
                return None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
