"""The small SQLite files that a client keeps beside its copy."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from afterwit.core.errors import RunError, first_line

WAIT_SECONDS = 30


class SmallStore:
    """Opened on first use, and safe to share between threads. Deleted text is overwritten."""

    def __init__(self, path: Path, set_up: str) -> None:
        self.path = path
        self._set_up = set_up
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if self._connection is None:
                    connection = sqlite3.connect(self.path, timeout=WAIT_SECONDS, check_same_thread=False)
                    connection.executescript(f"PRAGMA secure_delete = ON; {self._set_up}")
                    self._connection = connection
                with self._connection:
                    yield self._connection
            except sqlite3.DatabaseError as error:
                raise RunError(f"{self.path} cannot be used: {first_line(error)}.") from error
