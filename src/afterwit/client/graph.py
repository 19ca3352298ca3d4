"""The lessons that searches have shown, and which were applied together: a cache that lasts seven days.

Its tables are those of the ACE pattern CLI's cache, so that tools which read that one can read this.
"""

import json
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from afterwit.client.files import SmallStore
from afterwit.core import ids
from afterwit.recall.graph import MOST_NEIGHBOURS
from afterwit.workflows.memory.search import Neighbour

LIFE_MS = 7 * 24 * 3_600_000
EDGES_MS = 3_600_000
_SYNCED = "graph_edges_synced_at"
_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS patterns (
    pattern_id TEXT PRIMARY KEY, payload_json TEXT NOT NULL, cumulative_reward REAL NOT NULL DEFAULT 0,
    fetched_at_ms INTEGER NOT NULL, expires_at_ms INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS idx_patterns_expires ON patterns (expires_at_ms);
CREATE TABLE IF NOT EXISTS edges (
    src TEXT NOT NULL, dst TEXT NOT NULL, weight INTEGER NOT NULL, PRIMARY KEY (src, dst)
);
CREATE INDEX IF NOT EXISTS idx_edges_src_weight_dst ON edges (src, weight, dst);
CREATE TABLE IF NOT EXISTS sync_state (key TEXT PRIMARY KEY, value TEXT, updated_at TEXT);
"""
_NEIGHBOURS = """
WITH start AS (SELECT value AS id FROM json_each(:start)),
near AS (SELECT dst, weight FROM edges WHERE src IN start AND weight >= :least),
reached AS (
    SELECT dst, 1 AS hops, weight FROM near
    UNION ALL
    SELECT edges.dst, 2, 0 FROM near JOIN edges ON edges.src = near.dst AND edges.weight >= :least
)
SELECT pattern_id, cumulative_reward FROM reached JOIN patterns ON pattern_id = dst
WHERE expires_at_ms > :now AND dst NOT IN start
GROUP BY pattern_id ORDER BY min(hops), sum(weight) DESC, pattern_id LIMIT :most
"""


class GraphCache(SmallStore):
    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        super().__init__(path, _SET_UP)
        self._clock = clock

    def keep(self, patterns: Iterable[Mapping[str, Any]]) -> None:
        now = self._now()
        rows = [(each["id"], json.dumps(each), each["cumulative_v15_reward"], now, now + LIFE_MS) for each in patterns]
        with self._open() as db:
            db.executemany("INSERT OR REPLACE INTO patterns VALUES (?, ?, ?, ?, ?)", rows)

    def forget(self, lessons: Iterable[str]) -> None:
        with self._open() as db:
            db.executemany("DELETE FROM patterns WHERE pattern_id = ?", ((key,) for key in lessons))

    def edges_are_due(self) -> bool:
        with self._open() as db:
            row = db.execute("SELECT value FROM sync_state WHERE key = ?", (_SYNCED,)).fetchone()
        return not (row and 0 <= self._now() - int(row[0]) < EDGES_MS)

    def keep_edges(self, edges: Iterable[tuple[str, str, int]]) -> None:
        """In the place of all earlier ones. Lessons that have expired go too."""
        with self._open() as db:
            db.execute("DELETE FROM patterns WHERE expires_at_ms <= ?", (self._now(),))
            db.execute("DELETE FROM edges")
            db.executemany("INSERT OR REPLACE INTO edges VALUES (?, ?, ?)", edges)
            db.execute("INSERT OR REPLACE INTO sync_state VALUES (?, ?, ?)", (_SYNCED, str(self._now()), ids.now()))

    def neighbors(self, lessons: Sequence[str], min_weight: int = 1) -> list[Neighbour]:
        """Those within two hops that are cached and have not expired, nearer ones first."""
        values = {"start": json.dumps(list(lessons)), "least": min_weight, "now": self._now(), "most": MOST_NEIGHBOURS}
        with self._open() as db:
            return [Neighbour(*row) for row in db.execute(_NEIGHBOURS, values)]

    def clear(self) -> None:
        """The text leaves the log file too."""
        with self._open() as db:
            db.executescript("DELETE FROM patterns; DELETE FROM edges; DELETE FROM sync_state;")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _now(self) -> int:
        return int(self._clock() * 1000)
