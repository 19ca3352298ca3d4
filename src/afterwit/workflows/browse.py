"""Reading the playbook: its lessons with their credit, and its history."""

from collections.abc import Iterable
from dataclasses import dataclass

from afterwit.core.lessons import Lesson, Status, Version
from afterwit.core.patterns import Pattern, fields_of
from afterwit.core.task import Task
from afterwit.store import feedback, lessons, playbook, projects
from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Difference:
    """In what two versions serve."""

    old: int
    new: int
    added: list[Lesson]
    removed: list[Lesson]
    changed: list[tuple[Lesson, Lesson]]


def task(workspace: Workspace) -> Task | None:
    with workspace.store.read() as tx:
        return projects.task(tx)


def history(workspace: Workspace) -> list[Version]:
    with workspace.store.read() as tx:
        return playbook.history(tx)


def revisions(workspace: Workspace, lesson: str) -> list[Lesson]:
    with workspace.store.read() as tx:
        return lessons.history(tx, lesson) or [lessons.get(tx, lesson)]


def diff(workspace: Workspace, old: int | None, new: int | None) -> Difference:
    with workspace.store.read() as tx:
        new = projects.state(tx).live_version if new is None else new
        old = playbook.parent(tx, new) if old is None else old
        before, after = (
            {lesson.id: lesson for lesson in lessons.in_version(tx, number) if lesson.status == "live"}
            for number in (old, new)
        )
    return Difference(
        old,
        new,
        added=[lesson for key, lesson in after.items() if key not in before],
        removed=[lesson for key, lesson in before.items() if key not in after],
        changed=[(was, after[key]) for key, was in before.items() if after.get(key, was).says() != was.says()],
    )


def patterns(
    workspace: Workspace,
    *,
    section: str | None,
    status: Status | None,
    version: int | None,
    ids: Iterable[str] | None = None,
) -> list[Pattern]:
    with workspace.store.read() as tx:
        found = lessons.current(tx, ids) if version is None else lessons.in_version(tx, version)
        credit, proven = feedback.credit(tx, ids), playbook.proven(tx)
    return [
        Pattern(
            **fields_of(lesson),
            credit=credit[lesson.id],
            proven=lesson.version in proven,
        )
        for lesson in found
        if status in (None, lesson.status) and section in (None, lesson.section)
    ]
