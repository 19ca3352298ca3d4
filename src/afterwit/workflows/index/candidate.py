"""The index of a playbook version that is not live. A version never changes, so only an erase outdates it."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from afterwit.coldstart import snapshot
from afterwit.core.state import State
from afterwit.recall import Index

if TYPE_CHECKING:
    from afterwit.workflows.workspace import Workspace

PART = "candidate"


class CandidateIndex:
    """Holds the last one asked for. During an experiment it is kept on disk too, for the next process."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._held: tuple[State, Index] | None = None

    def index(self, state: State, live: Index, version: int) -> Index:
        stamp, held = State(version, 0, 0, state.erasures, state.created_at), self._held
        if held is None or held[0] != stamp or held[1].embedder is not live.embedder:
            held = snapshot.load_lessons(self._workspace.folder, live.embedder, PART) if state.experiment else None
        if held is None or held[0] != stamp:
            from afterwit.workflows.index.indexing import index_of_version

            held = stamp, index_of_version(self._workspace.store, live, version)
            if state.experiment:
                self._save(*held)
        if held[1].experience is not live.experience:
            held = stamp, replace(held[1], experience=live.experience)
        self._held = held
        return held[1]

    def _save(self, stamp: State, index: Index) -> None:
        with suppress(OSError):
            snapshot.save(self._workspace.folder, PART, stamp, index)
        if not self._workspace.state().follows(stamp):  # an erase ran meanwhile, and missed this file
            snapshot.delete(self._workspace.folder)
