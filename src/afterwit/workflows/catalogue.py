"""A playbook's outline in memory, caught up by its changes alone, so that browsing it costs the same at any size."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from afterwit.core import anchors
from afterwit.core.state import State
from afterwit.core.text import fold
from afterwit.store import Transaction, feedback, lessons, projects
from afterwit.workflows import review
from afterwit.workflows.lineage import Lineage
from afterwit.workflows.workspace import Workspace


class Entry(NamedTuple):
    id: str
    section: str
    status: str
    kind: str
    pinned: bool
    words: str
    """All that a search looks in, folded."""


@dataclass
class Catalogue:
    state: State | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    """The live version's lessons, retired and pending ones included."""
    sizes: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By status and section."""
    undecided: set[str] = field(default_factory=set)
    """Pending lessons, and proposed guards."""
    files: dict[str, list[str]] = field(default_factory=dict)
    """What live lessons are tied to."""
    rewards: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    lineage: Lineage = field(default_factory=Lineage)

    def size(self, status: str) -> int:
        return sum(size for (its, _), size in self.sizes.items() if its == status)

    def at_risk(self) -> list[str]:
        losing = (self.entries.get(key) for key, reward in self.rewards.items() if reward < 0)
        return [entry.id for entry in losing if entry and entry.status == "live"]

    def catch_up(self, tx: Transaction, state: State) -> None:
        self.lineage.catch_up(tx)  # a draft moves no clock
        if self.state is None or self.state.playbook_clock != state.playbook_clock:
            self._revise(tx, None if self.state is None else lessons.changed_since(tx, self.state.playbook_clock))
        credit = feedback.credit_since(tx, self.state.feedback_clock if self.state else -1)
        self.rewards.update((key, each.reward) for key, each in credit.items())
        self.state = state

    def _revise(self, tx: Transaction, changed: list[str] | None) -> None:
        for key in changed or ():
            self.undecided.discard(key)
            self.files.pop(key, None)
            if old := self.entries.pop(key, None):
                self.sizes[old.status, old.section] -= 1
        for new in lessons.current(tx, changed):
            words = fold(" ".join(filter(None, (new.content, new.answer, new.domain, new.id))))
            self.entries[new.id] = Entry(new.id, new.section, new.status, new.kind, new.pinned, words)
            self.sizes[new.status, new.section] += 1
            if new.status == "pending" or (new.status == "live" and review.proposes_guard(new)):
                self.undecided.add(new.id)
            if new.status == "live" and (files := anchors.of(new.details)):
                self.files[new.id] = files


@dataclass
class _Shelf:
    held: Catalogue = field(default_factory=Catalogue)
    lock: threading.Lock = field(default_factory=threading.Lock)


_shelves: WeakKeyDictionary[Workspace, _Shelf] = WeakKeyDictionary()


@contextmanager
def opened(workspace: Workspace) -> Iterator[tuple[Transaction, Catalogue]]:
    """A read transaction, and the catalogue as of that transaction. Keep neither."""
    shelf = _shelves.setdefault(workspace, _Shelf())
    with shelf.lock, workspace.store.read() as tx:
        state, held = projects.state(tx), shelf.held
        shelf.held = Catalogue()  # if catching up fails halfway, the next reader starts afresh
        if held.state and not state.follows(held.state):
            held = Catalogue()
        held.catch_up(tx, state)
        shelf.held = held
        yield tx, held
