"""Telling dead workers from living ones, without comparing two machines' clocks."""

import threading
import time
from collections.abc import Callable

from afterwit.store import Database, turns

DEAD_SECONDS = 8.0


class Pulse:
    """A worker is dead once this one has watched its count of beats stand still for `dead_after` seconds."""

    def __init__(
        self, database: Database, worker: str, dead_after: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._database, self._worker, self._dead_after, self._clock = database, worker, dead_after, clock
        self._changed: dict[str, tuple[int, float]] = {}
        self._looked = clock()
        self._lock = threading.Lock()

    def beat(self) -> list[str]:
        """Strikes off the dead, and returns the living, sorted."""
        with self._lock, self._database.write(synced=False) as connection:
            counts, now = turns.beat(connection, self._worker), self._clock()
            if now - self._looked > self._dead_after / 2:
                self._changed = {}  # the database was away, and nobody could beat
            self._looked = now
            known = {name: seen for name, seen in self._changed.items() if seen[0] == counts.get(name)}
            self._changed = {name: known.get(name, (count, now)) for name, count in counts.items()}
            dead = {name for name, (_, since) in self._changed.items() if now - since > self._dead_after}
            for name in sorted(dead):
                turns.strike_off(connection, name)
        return sorted(counts.keys() - dead)

    def leave(self) -> None:
        with self._database.write() as connection:
            turns.strike_off(connection, self._worker)
