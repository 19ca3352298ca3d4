"""Changing the playbook by hand. Every change is a new version, so every one can be undone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from afterwit.core.errors import InputError
from afterwit.core.lessons import Change, Lesson
from afterwit.redaction import Redactor
from afterwit.store import lessons, playbook, projects
from afterwit.workflows.workspace import Workspace


def cleaned(lesson: Lesson, redact: Redactor) -> Lesson:
    return replace(
        lesson,
        content=redact(lesson.content.strip()),
        answer=lesson.answer and redact(lesson.answer.strip()),
        section=redact(lesson.section.strip()),
        domain=redact((lesson.domain or "").strip()) or None,
        reason=redact(lesson.reason),
        details=redact.deep(lesson.details) if lesson.details else {},
    ).checked()


def add(workspace: Workspace, lesson: Lesson) -> Lesson:
    """Adding what the playbook already says returns that lesson, pinned or corrected if this one is."""
    lesson = cleaned(lesson, workspace.redactor())
    with workspace.store.write() as tx:
        published = playbook.publish(tx, [Change((lesson,))], "add")
        if twin := published.twins.get(lesson.id):
            wanted: dict[str, Any] = {
                "pinned": twin.pinned or lesson.pinned,
                "answer": lesson.answer,
                "status": lesson.status,
            }
            playbook.publish(tx, [Change.revise(twin, source=lesson.source, **wanted)], "add")
        return lessons.get(tx, (twin or lesson).id)


def update(workspace: Workspace, lesson_id: str, fields: Mapping[str, Any], note: str, reason: str = "") -> Lesson:
    return _revise(workspace, [lesson_id], lambda old: [replace(old[0], reason=reason, **fields)], note)


def merge(workspace: Workspace, lesson_ids: Sequence[str], content: str | None) -> Lesson:
    """The first lesson stays, with `content` if given; the others retire."""

    def merged(old: list[Lesson]) -> list[Lesson]:
        if len(old) < 2:
            raise InputError("A merge needs two or more different lessons.")
        pinned = any(lesson.pinned for lesson in old)
        first = replace(old[0], content=content or old[0].content, pinned=pinned, reason="")
        return [
            first,
            *(replace(other, status="retired", reason=f"Merged into {first.id}.") for other in old[1:]),
        ]

    return _revise(workspace, lesson_ids, merged, "merge")


def clear(workspace: Workspace) -> int:
    with workspace.store.write() as tx:
        live = projects.state(tx).live_version
        playbook.serve(tx, 0)
        projects.save_task(tx, None)
    return live


def rollback(workspace: Workspace, version: int | None) -> int:
    """Serve `version`, or the one that the live version was made from."""
    with workspace.store.write() as tx:
        live = projects.state(tx).live_version
        if version is None:
            if not live:
                raise InputError("The playbook is at version 0, so there is nothing to roll back.")
            version = playbook.parent(tx, live)
        playbook.serve(tx, version)
    return version


def _revise(
    workspace: Workspace, lesson_ids: Sequence[str], revise: Callable[[list[Lesson]], list[Lesson]], note: str
) -> Lesson:
    redact = workspace.redactor()
    with workspace.store.write() as tx:
        old = [lessons.get(tx, key) for key in dict.fromkeys(lesson_ids)]
        new = [cleaned(replace(lesson, source="user", episodes=()), redact) for lesson in revise(old)]
        published = playbook.publish(tx, [Change(tuple(new), tuple(old))], note)
        return lessons.get(tx, published.twins.get(new[0].id, new[0]).id)
