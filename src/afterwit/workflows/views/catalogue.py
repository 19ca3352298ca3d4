"""A playbook's outline in memory, caught up by its changes alone, so that browsing it costs the same at any size."""

import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from afterwit.core import anchors
from afterwit.core.lessons import Lesson
from afterwit.core.state import State
from afterwit.core.text import fold
from afterwit.store import Transaction, feedback, lessons, projects
from afterwit.workflows.playbook import review
from afterwit.workflows.views.lineage import Lineage
from afterwit.workflows.workspace import Workspace


@dataclass(slots=True)
class Entry:
    id: str
    section: str
    status: str
    kind: str
    pinned: bool
    words: str
    """All that a search looks in, folded."""
    reward: float


@dataclass
class Catalogue:
    state: State | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    """The live version's lessons, oldest first, retired and pending ones included."""
    sizes: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By status and section."""
    undecided: set[str] = field(default_factory=set)
    """Pending lessons, and proposed guards."""
    files: dict[str, list[str]] = field(default_factory=dict)
    """What live lessons are tied to."""
    rewards: dict[str, float] = field(default_factory=dict)
    """Also of the lessons that a rollback may bring back."""
    lineage: Lineage = field(default_factory=Lineage)

    def size(self, status: str) -> int:
        return sum(size for (its, _), size in self.sizes.items() if its == status)

    def at_risk(self) -> int:
        return sum(entry.status == "live" for entry in self.entries.values() if entry.reward < 0)

    def catch_up(self, tx: Transaction, state: State) -> None:
        self.lineage.catch_up(tx)  # a draft moves no clock
        for key, credit in feedback.credit_since(tx, self.state.feedback_clock if self.state else -1).items():
            self.rewards[key] = credit.reward
            if key in self.entries:
                self.entries[key].reward = self.rewards[key]
        if self.state is None or self.state.playbook_clock != state.playbook_clock:
            self._revise(tx, None if self.state is None else lessons.changed_since(tx, self.state.playbook_clock))
        self.state = state

    def _revise(self, tx: Transaction, changed: list[str] | None) -> None:
        revised, places = {lesson.id: lesson for lesson in lessons.current(tx, changed)}, self.lineage.positions
        last = places[next(reversed(self.entries))] if self.entries else 0
        came_back = any(key not in self.entries and places[key] < last for key in revised)
        for key in changed or ():
            self.undecided.discard(key)
            self.files.pop(key, None)
            if old := self.entries.get(key) if key in revised else self.entries.pop(key, None):
                self.sizes[old.status, old.section] -= 1
        for lesson in revised.values():
            self._enter(lesson)
        if came_back:
            self.entries = {key: self.entries[key] for key in sorted(self.entries, key=places.__getitem__)}

    def _enter(self, new: Lesson) -> None:
        words = fold(" ".join(filter(None, (new.content, new.answer, new.domain, new.id))))
        section, status = sys.intern(new.section), sys.intern(new.status)  # every page compares these
        self.entries[new.id] = Entry(new.id, section, status, new.kind, new.pinned, words, self.rewards.get(new.id, 0))
        self.sizes[status, section] += 1
        if status == "pending" or (status == "live" and review.proposes_guard(new)):
            self.undecided.add(new.id)
        if status == "live" and (files := anchors.of(new.details)):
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
