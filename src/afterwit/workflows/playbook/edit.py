"""Changing the playbook by hand. Every change is a new version, so every one can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from afterwit.core import triggers
from afterwit.core.errors import InputError
from afterwit.core.lessons import Change, Lesson
from afterwit.exchange.entries import fitted_id
from afterwit.redaction import Redactor
from afterwit.store import Transaction, lessons, playbook, projects, tasks, webhooks
from afterwit.workflows.playbook import anchoring, trust
from afterwit.workflows.workspace import Workspace

_CONDITIONS = ("triggers", "guard")


@dataclass(frozen=True, slots=True)
class Revision:
    """New values for some fields of the lesson with this id."""

    id: str
    fields: Mapping[str, Any]
    reason: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)
    """These join the details that it has."""


@dataclass(frozen=True, slots=True)
class Edited:
    lessons: list[Lesson]
    """One for each edit. If an edit made a duplicate, the lesson that already said the same."""
    version: int | None
    """None when nothing changed."""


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


def apply(workspace: Workspace, edits: Sequence[Lesson | Revision], note: str) -> Edited:
    """Add each lesson and make each revision, in order: all of them in one version, or none.

    Adding what the playbook already says gives that lesson, pinned or corrected if this one is.
    """
    redact, root = workspace.redactor(), anchoring.root_of(workspace)
    edits = [anchoring.anchored(cleaned(edit, redact), root) if isinstance(edit, Lesson) else edit for edit in edits]
    with workspace.store.write() as tx:
        same = lessons.with_keys(tx, (edit.key for edit in edits if isinstance(edit, Lesson)))
        known = {lesson.id: lesson for lesson in (*same, *lessons.current(tx, (fitted_id(edit.id) for edit in edits)))}
        holders = {lesson.key: lesson.id for lesson in same if lesson.status != "retired"}
        changes = []
        for edit in edits:
            if isinstance(edit, Lesson):
                change = _addition(edit, known, holders)
            else:
                old = known.get(fitted_id(edit.id)) or lessons.get(tx, edit.id)
                change = _revision(tx, old, edit, redact)
            if edit.details.get("guard") in (triggers.APPROVED, triggers.PROPOSED):
                _check_guard(change.after[0])
            known[change.after[0].id] = change.after[0]
            changes.append(change)
        return _publish(tx, changes, note)


def merge(workspace: Workspace, lesson_ids: Sequence[str], content: str | None) -> Lesson:
    """The first lesson stays, with `content` if given; the others retire."""
    redact = workspace.redactor()
    with workspace.store.write() as tx:
        old = [lessons.get(tx, key) for key in dict.fromkeys(lesson_ids)]
        if len(old) < 2:
            raise InputError("A merge needs two or more different lessons.")
        pinned = any(lesson.pinned for lesson in old)
        first = replace(old[0], content=content or old[0].content, pinned=pinned, reason="")
        others = [replace(other, status="retired", reason=f"Merged into {first.id}.") for other in old[1:]]
        new = tuple(_by_hand(lesson, redact) for lesson in (first, *others))
        return _publish(tx, [Change(new, tuple(old))], "merge").lessons[0]


def clear(workspace: Workspace) -> int:
    with workspace.store.write() as tx:
        live = projects.state(tx).live_version
        tasks.switch(tx, live, 0)
        playbook.serve(tx, 0)
        projects.save_task(tx, None)
    return live


def rollback(workspace: Workspace, version: int | None) -> int:
    """Serve `version`, or the one that the live version was made from."""
    with workspace.store.write() as tx:
        live = projects.state(tx).live_version
        if version is None:
            if not live:
                raise InputError(
                    "The playbook is at version 0, so there is nothing to roll back."
                    " To serve another version, name it: `afterwit history` lists them."
                )
            version = playbook.parent(tx, live)
        playbook.serve(tx, version)
        tasks.switch(tx, live, version)
        webhooks.announce(tx, "playbook.rolled_back", withdrawn=live, live=version)
    return version


def _addition(lesson: Lesson, known: Mapping[str, Lesson], holders: dict[str, str]) -> Change:
    twin = known.get(holders.get(lesson.key, lesson.id))
    if twin and twin.key == lesson.key and (twin.status != "retired" or twin.id == lesson.id):
        pinned = twin.pinned or lesson.pinned
        details = _standing(twin) | {name: lesson.details[name] for name in _CONDITIONS if name in lesson.details}
        if twin.guard and lesson.details.get("guard") == triggers.PROPOSED:
            details = _standing(twin)
        return Change.revise(
            twin, source=lesson.source, pinned=pinned, answer=lesson.answer, status=lesson.status, details=details
        )
    if lesson.id in known:
        raise InputError(f"The id {lesson.id} belongs to another lesson. Update that, or add this with no id.")
    holders[lesson.key] = lesson.id
    return Change((lesson,))


def _revision(tx: Transaction, old: Lesson, edit: Revision, redact: Redactor) -> Change:
    restored = edit.fields.get("status") == "live"
    if restored and old.status == "pending":
        return trust.released(tx, old, redact(edit.reason))
    details = (_standing(old) if restored else dict(old.details)) | dict(edit.details)
    return Change((_by_hand(replace(old, reason=edit.reason, details=details, **edit.fields), redact),), (old,))


def _standing(lesson: Lesson) -> dict[str, Any]:
    """Its details, for a lesson that a person puts live."""
    return {name: value for name, value in lesson.details.items() if name not in (trust.REJECTED, trust.REPLACES)}


def _check_guard(lesson: Lesson) -> None:
    if lesson.kind != "rule" or not triggers.can_guard(lesson.triggers):
        raise InputError("A guard is a rule with a trigger on a path or a command. Give it one.")


def _by_hand(lesson: Lesson, redact: Redactor) -> Lesson:
    return cleaned(replace(lesson, source="user", episodes=()), redact)


def _publish(tx: Transaction, changes: Sequence[Change], note: str) -> Edited:
    published = playbook.publish(tx, changes, note)
    if published.stale:
        key = published.stale[0].before[0].id
        raise InputError(
            f"Nothing was changed: an edit makes {key} the same as another lesson, and a later one needs it."
        )
    ids = [published.twins.get(change.after[0].id, change.after[0]).id for change in changes]
    stored = {lesson.id: lesson for lesson in lessons.current(tx, ids)}
    return Edited([stored[key] for key in ids], published.version)
