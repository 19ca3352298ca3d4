"""Keeping this machine's copy of a project: fresh, empty of what the server has not seen, and of what was erased."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from afterwit.client.graph import GraphCache
from afterwit.client.links import Copied
from afterwit.client.server import AccessError, OutageError
from afterwit.coldstart import spool
from afterwit.core.errors import AfterwitError
from afterwit.core.text import digest
from afterwit.project.remote import bench
from afterwit.project.remote.line import SERVED, SHARE_SECONDS, Line, log, sendable
from afterwit.project.remote.operations import OPERATIONS
from afterwit.settings import COPIED
from afterwit.store import Transaction, lessons, projects
from afterwit.workflows.playbook.browse import live_patterns
from afterwit.workflows.team import gathering, replicating

FRESH_SECONDS = 60
PROMPT_HOURS = 24
"""How long the copy serves prompts after the server last confirmed them. So it bounds a withdrawn prompt's life."""
REFRESH_SECONDS = 30


class Keeper:
    def __init__(self, copy: Copied, line: Line) -> None:
        self.copy, self._line = copy, line
        line.hand_over = self.hand_over
        self.graph = GraphCache(copy.link.folder / "graph.db")
        self._confirmed: Path = copy.folder / "confirmed"
        self._tried = -float(FRESH_SECONDS)

    def age(self) -> float | None:
        """Seconds since the server last confirmed the copy, or None if there is none."""
        try:
            return abs(time.time() - self._confirmed.stat().st_mtime)
        except FileNotFoundError:
            return None

    def hand_over(self) -> None:
        """Queue the episodes that the copy has served, so that they reach the server before any report on them."""
        if not any((self.copy.folder / "spool").glob("*.json")):
            with self.copy.store.read() as tx:
                if not gathering.has_served(tx):
                    return
        with self.copy.write_with_spool() as tx:
            self._queue_served(tx)

    def refresh_if_due(self, *, changed: bool = False) -> None:
        """After a call that went well, which must not fail for the copy's sake."""
        age, now = self.age(), time.monotonic()
        due = changed or ((age is None or age > FRESH_SECONDS) and now - self._tried > FRESH_SECONDS)
        try:
            if due:
                self._tried = now
                self.hand_over()
            self._line.drain(SHARE_SECONDS)
            if due:
                self.refresh()
        except AccessError:
            raise
        except AfterwitError as error:
            log.info("The copy was not renewed: %s", error)

    def refresh(self, *, edges: bool = False) -> None:
        """By the changes alone, unless something was erased."""
        with self.copy.store.read() as tx:
            held = replicating.stamp(tx)
        asked = {"since": held, "vectors_of": self.copy.settings().embedder}
        changed = self._line.call("changes", asked, seconds=REFRESH_SECONDS)
        with self.copy.write_with_spool() as tx:
            if (now := replicating.stamp(tx)) != held and not changed.state.erasures > now.state.erasures:
                return  # another process has refreshed it meanwhile, perhaps with later news
            if changed.whole:
                self._queue_served(tx)
                replicating.empty(tx)
            replicating.take(tx, changed, COPIED)
            revised = lessons.changed_since(tx, held.state.playbook_clock)
        self._confirmed.touch()
        if changed.whole and (held.newest_version or held.state.erasures != changed.state.erasures):
            self._scrub()
        self.graph.forget(revised)
        if edges or self.graph.edges_are_due():
            self._refresh_graph()

    def forget(self) -> None:
        """Drop all that came from the server. What waits to be sent stays."""
        self._confirmed.unlink(missing_ok=True)
        self._tried = -float(FRESH_SECONDS)
        with self.copy.write_with_spool() as tx:
            if not projects.state(tx).created_at:
                return
            self._queue_served(tx)
            replicating.empty(tx)
        self._scrub()

    def _scrub(self) -> None:
        self.graph.clear()
        self.copy.live.forget()
        spool.delete_remains(self.copy.folder / "spool")
        bench.discard(self.copy)
        self.copy.store.database.scrub()

    def _refresh_graph(self) -> None:
        with suppress(OutageError):
            found = self._line.get("/patterns/graph", min_weight=1)["edges"]
            edges = [(edge[a], edge[b], edge["weight"]) for edge in found for a, b in (("src", "dst"), ("dst", "src"))]
            with self.copy.store.read() as tx:
                self.graph.keep(each.to_dict() for each in live_patterns(tx, dict.fromkeys(e[0] for e in edges)))
            self.graph.keep_edges(edges)

    def _queue_served(self, tx: Transaction) -> None:
        """Keys follow from the content, so a kill before `tx` commits queues nothing twice."""
        if not gathering.has_served(tx):
            return
        parts: list[tuple[list[str], dict[str, Any]]]
        parts = [([each.id for each in some], {"served": some}) for some in gathering.parts(gathering.served(tx))]
        parts += [([when], {"spent": [run]}) for when, run in gathering.spent(tx)]
        for names, arguments in parts:
            self._line.outbox.put(digest(names), SERVED, sendable(OPERATIONS[SERVED], arguments))
        gathering.forget_served(tx)
