"""All that is known of one lesson, or of one episode."""

from dataclasses import dataclass

from afterwit.core.episodes import Episode
from afterwit.core.errors import NotFoundError
from afterwit.core.lessons import Lesson
from afterwit.core.patterns import Pattern, fields_of
from afterwit.impact.report import Impact
from afterwit.store import catalogue as stored
from afterwit.store import episodes, feedback, lessons
from afterwit.workflows.experiments import impact
from afterwit.workflows.views import catalogue, hindsight, why
from afterwit.workflows.views.hindsight import Detail
from afterwit.workflows.views.why import Story
from afterwit.workflows.workspace import Workspace

MOST_SOURCES = 10


@dataclass(frozen=True, slots=True)
class Dossier:
    lesson: Pattern
    current: bool
    """Whether the live version has it. If not, this is its latest revision."""
    history: list[Lesson]
    """Newest first."""
    sources: list[Episode]
    """The latest episodes that some revision was learned from."""
    impact: Impact | None


def dossier(workspace: Workspace, key: str) -> Dossier:
    with workspace.store.read() as tx:
        if not (history := lessons.history(tx, key)[::-1]):
            raise NotFoundError(f"This project has no lesson '{key}'. It may have been erased.")
        held = lessons.current(tx, [key])
        lesson = (held or history)[0]
        credit, proven = feedback.credit(tx, [key])[key], stored.is_proven(tx, lesson.version)
        named = list(dict.fromkeys(episode for revision in history for episode in revision.episodes))
        sources = episodes.get(tx, named[:MOST_SOURCES])
    pattern = Pattern(**fields_of(lesson), credit=credit, proven=proven)
    return Dossier(pattern, bool(held), history, sources, impact.last_known(workspace, key))


def episode(workspace: Workspace, key: str) -> tuple[Detail, Story]:
    with catalogue.opened(workspace) as (_, held):
        lineage = held.lineage
    detail = hindsight.detail(
        workspace, key, untraced=True, taught=lambda _, episode: dict.fromkeys(lineage.taught.get(episode, ()))
    )
    return detail, why.why(workspace, detail.summary.id, lineage.heads)
