"""What needs a person, without reading the whole playbook: the review queue by pages, and all else that is amiss."""

from dataclasses import dataclass

from afterwit.core import anchors, ids
from afterwit.store import catalogue as stored
from afterwit.store import lessons, requests
from afterwit.workflows.memory.traces import REFLECT
from afterwit.workflows.playbook import anchoring, review
from afterwit.workflows.playbook.review import Waiting
from afterwit.workflows.training.diary import SILENT_AFTER
from afterwit.workflows.views import catalogue, toolwatch
from afterwit.workflows.views.catalogue import Catalogue
from afterwit.workflows.views.leafing import Leaf, leaf_of
from afterwit.workflows.workspace import Workspace

MOST_COUNTED = 1_000
WORK = {
    "train": "Training",
    "eval": "Scoring a table",
    "predict": "Answering a table",
    "optimize": "Optimising a prompt",
    "bootstrap": "Reading the repository",
    REFLECT: "Learning from traces",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Attention:
    live: int
    version: int
    to_review: int
    at_risk: int
    waiting_traces: int
    failed_traces: int
    """With `waiting_traces`, counted up to `MOST_COUNTED`."""
    tripped: list[str]
    """Tools whose breaker was not closed at their last call."""


def attention(workspace: Workspace) -> Attention:
    won, tools = review.won(workspace), toolwatch.watch(workspace).tools
    with catalogue.opened(workspace) as (tx, held):
        return Attention(
            live=held.size("live"),
            version=held.state.live_version if held.state else 0,
            to_review=len(won) + len(_undecided(held, _gone(workspace, held))),
            at_risk=held.at_risk(),
            waiting_traces=stored.jobs_up_to(tx, REFLECT, "pending", MOST_COUNTED),
            failed_traces=stored.jobs_up_to(tx, REFLECT, "failed", MOST_COUNTED),
            tripped=[each.tool for each in tools if each.breaker not in (None, "closed")],
        )


def running(workspace: Workspace) -> dict[str, requests.Report]:
    """The latest job of each kind of work that goes on, under its name. One that has gone silent is left out."""
    since = ids.ago(SILENT_AFTER)
    with workspace.store.read() as tx:
        return {WORK[job.kind]: job for job in requests.running(tx, WORK, since)}


def queue(workspace: Workspace, number: int) -> Leaf[Waiting]:
    """A page of what `review.waiting` lists."""
    won = {item.id: item for item in review.won(workspace)}
    with catalogue.opened(workspace) as (tx, held):
        gone = _gone(workspace, held)
        leaf = leaf_of([*won, *sorted(_undecided(held, gone), key=held.lineage.positions.__getitem__)], number)
        found = won | {lesson.id: review.of_lesson(tx, lesson, gone) for lesson in lessons.current(tx, leaf.items)}
    return Leaf([item for key in leaf.items if (item := found[key])], leaf.number, leaf.total)


def _gone(workspace: Workspace, held: Catalogue) -> set[str]:
    root = held.files and anchoring.root_of(workspace)
    return set(anchors.gone({name for files in held.files.values() for name in files}, root)) if root else set()


def _undecided(held: Catalogue, gone: set[str]) -> set[str]:
    return held.undecided | {key for key, files in held.files.items() if not gone.isdisjoint(files)}
