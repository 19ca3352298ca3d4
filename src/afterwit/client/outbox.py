"""Writes that wait on disk for the server, in the order in which they were made."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from afterwit.client.files import SmallStore
from afterwit.core import ids
from afterwit.core.errors import RunError

MOST_BYTES = 512 * 2**20
_SET_UP = """
CREATE TABLE IF NOT EXISTS writes (
    number INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, operation TEXT NOT NULL,
    created_at TEXT NOT NULL, failures INTEGER NOT NULL DEFAULT 0, refusal TEXT, arguments TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS writes_waiting ON writes (number) WHERE refusal IS NULL;
CREATE INDEX IF NOT EXISTS writes_by_operation ON writes (operation, number) WHERE refusal IS NULL;
"""


@dataclass(frozen=True, slots=True)
class Write:
    number: int
    key: str
    """Sent with every try, so that the server carries it out once."""
    operation: str
    created_at: str
    failures: int
    refusal: str | None
    """Why it is set aside."""
    arguments: Mapping[str, Any]


class Outbox(SmallStore):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "outbox.db", _SET_UP)

    def put(self, key: str, operation: str, arguments: Mapping[str, Any], refusal: str | None = None) -> None:
        with self._open() as db:
            used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count,"
            if db.execute(f"{used} pragma_page_size").fetchone()[0] > MOST_BYTES:
                raise RunError(f"{MOST_BYTES >> 20} MiB of writes wait for the server, so this one was not kept.")
            db.execute(
                "INSERT OR IGNORE INTO writes (key, operation, created_at, refusal, arguments) VALUES (?, ?, ?, ?, ?)",
                (key, operation, ids.now(), refusal, json.dumps(arguments)),
            )

    def first(self) -> Write | None:
        return next(iter(self._read("refusal IS NULL ORDER BY number LIMIT 1")), None)

    def newest(self) -> int:
        with self._open() as db:
            return int(db.execute("SELECT coalesce(max(number), 0) FROM writes").fetchone()[0])

    def in_order(self, ahead: str, last: int) -> Iterator[Write]:
        """Those that wait: all of the operation `ahead`, and then the others up to the number `last`."""
        for which, values in (("operation = ?", [ahead]), ("operation != ? AND number <= ?", [ahead, last])):
            query, number = f"refusal IS NULL AND {which} AND number > ? ORDER BY number LIMIT 1", 0
            while found := self._read(query, *values, number):
                yield found[0]
                number = found[0].number

    def waiting(self) -> int:
        with self._open() as db:
            return int(db.execute("SELECT count(*) FROM writes WHERE refusal IS NULL").fetchone()[0])

    def refused(self) -> list[Write]:
        return self._read("refusal IS NOT NULL ORDER BY number")

    def delivered(self, keys: Iterable[str]) -> None:
        """Many at once, since a commit costs more than a delivery. One that a kill leaves is sent again, in vain."""
        with self._open() as db:
            db.executemany("DELETE FROM writes WHERE key = ?", ((key,) for key in keys))

    def failed(self, write: Write, refusal: str | None) -> None:
        """With a `refusal` it is set aside, and holds up no other."""
        self._change("UPDATE writes SET failures = failures + 1, refusal = ? WHERE key = ?", refusal, write.key)

    def retry_refused(self) -> int:
        return self._change("UPDATE writes SET failures = 0, refusal = NULL WHERE refusal IS NOT NULL")

    def discard_refused(self) -> int:
        return self._change("DELETE FROM writes WHERE refusal IS NOT NULL")

    @contextmanager
    def turn(self, seconds: float) -> Iterator[bool]:
        """Whether this thread got to be the one sender within that time. Two senders would lose the order."""
        lock = FileLock(f"{self.path}.lock")
        try:
            lock.acquire(timeout=seconds)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()

    def _read(self, which: str, *values: object) -> list[Write]:
        with self._open() as db:
            query = f"SELECT {', '.join(Write.__dataclass_fields__)} FROM writes WHERE {which}"
            rows = db.execute(query, values).fetchall()
        return [Write(row[0], row[1], row[2], row[3], row[4], row[5], json.loads(row[6])) for row in rows]

    def _change(self, statement: str, *values: object) -> int:
        with self._open() as db:
            return db.execute(statement, values).rowcount
