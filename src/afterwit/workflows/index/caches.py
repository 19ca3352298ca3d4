"""Showing a session's pinned searches again, and making again all that is derived from the store."""

from dataclasses import dataclass
from typing import Any

from afterwit.core import ids
from afterwit.core.episodes import Episode, session_name
from afterwit.core.errors import NotFoundError
from afterwit.core.patterns import Pattern
from afterwit.store import episodes, feedback, upkeep
from afterwit.workflows.playbook.browse import live_patterns
from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Pinned:
    session: str
    searches: list[Episode]
    """Oldest first."""
    lessons: list[Pattern]
    """What they showed, as it is now, less what is no longer live."""

    def search_of(self, lesson: str) -> str:
        """The latest search that showed a lesson."""
        return next(each.id for each in reversed(self.searches) if any(s.lesson == lesson for s in each.served))

    def log_id(self, lesson: str) -> int:
        return ids.log_id(self.search_of(lesson), lesson)

    def to_dict(self) -> dict[str, Any]:
        patterns = [lesson.to_dict() for lesson in self.lessons]
        for pattern in patterns:
            key = pattern["id"]
            pattern["match_factors"] = {"retrieval_id": self.search_of(key), "retrieval_log_id": self.log_id(key)}
        return {
            "similar_patterns": patterns,
            "count": len(patterns),
            "session_id": self.session,
            "pinned_at": self.searches[-1].created_at,
            "retrieval_id": self.searches[-1].id,
            "searches": [{"retrieval_id": each.id, "query": each.input} for each in self.searches],
        }


def pinned(workspace: Workspace, session: str) -> Pinned:
    with workspace.write_with_spool() as tx:
        searches = episodes.get(tx, episodes.in_session(tx, session_name(session) or ""))
        shown = dict.fromkeys(serving.lesson for search in searches for serving in search.served)
        found = Pinned(session, searches, live_patterns(tx, shown))
    if not searches:
        raise NotFoundError(f"No search was pinned to the session '{session}'. Search with --pin-session first.")
    return found


def clear(workspace: Workspace, *, vectors: bool) -> None:
    with workspace.write_with_spool() as tx:
        feedback.recount(tx)
        if vectors:
            upkeep.drop_vectors(tx)
    workspace.store.database.afterwards(workspace.live.forget)
