"""The live index: in memory if it is current, else from the snapshot, and only then caught up from the store."""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from afterwit.coldstart import snapshot
from afterwit.core.state import State
from afterwit.embeddings import Embedder
from afterwit.recall import Index
from afterwit.recall.experience import Experience

if TYPE_CHECKING:
    from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Held:
    """An index, and the state at which each of its two parts was made. None is a part that is still empty."""

    index: Index
    lessons: State | None = None
    experience: State | None = None

    def stale(self, state: State) -> set[str]:
        """The parts that `state` has left behind."""
        return {
            part
            for part, clock in (("lessons", "playbook_clock"), ("experience", "feedback_clock"))
            if not (
                (then := getattr(self, part)) and state.follows(then) and getattr(then, clock) == getattr(state, clock)
            )
        }


class LiveIndex:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._held: Held | None = None
        self._unsaved: set[str] = set()
        self._lock = threading.Lock()

    def current(self, embedder: Embedder) -> tuple[State, Index]:
        with self._lock:
            state = self._workspace.state()
            fresh = self._held is None or self._held.index.embedder is not embedder
            held = self._load(embedder) if fresh or self._held is None else self._held
            if held.stale(state):
                from afterwit.workflows.index.indexing import catch_up

                state, index = catch_up(self._workspace.store, held)
                self._unsaved |= held.stale(state)
                held = Held(index, state, state)
            self._held = held
        if fresh:
            self.save()
        return state, held.index

    def save(self) -> None:
        """Write what has changed, for the next process. A snapshot is only a shortcut, so failing to is no error."""
        with self._lock, suppress(OSError):
            unsaved, self._unsaved = self._unsaved, set()
            if not (unsaved and self._held and self._held.lessons):
                return
            state = self._held.lessons
            for part in unsaved:
                if self._workspace.state().follows(state):
                    snapshot.save(self._workspace.folder, part, state, self._held.index)
            if not self._workspace.state().follows(state):  # an erase ran meanwhile, and missed this file
                snapshot.delete(self._workspace.folder)

    def forget(self) -> None:
        with self._lock:
            self._held, self._unsaved = None, set()
            snapshot.delete(self._workspace.folder)

    def _load(self, embedder: Embedder) -> Held:
        folder, self._unsaved = self._workspace.folder, set()
        lessons, index = snapshot.load_lessons(folder, embedder) or (None, Index(embedder))
        learned, experience = snapshot.load_experience(folder, embedder) or (None, Experience())
        return Held(replace(index, experience=experience), lessons, learned)
