"""Writing playbook versions, and moving the live pointer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import func

from afterwit.core import ids
from afterwit.core.lessons import Change, Lesson, Rejection, Version
from afterwit.store import audit, lessons, projects, schema, webhooks
from afterwit.store.schema import heads, rejections, revisions, versions
from afterwit.store.scope import Transaction
from afterwit.store.texts import TextReader, TextWriter

MOST_ANNOUNCED = 100


@dataclass(frozen=True, slots=True)
class Published:
    version: int | None
    """None when nothing changed."""
    written: tuple[Lesson, ...]
    twins: Mapping[str, Lesson]
    """For each new lesson that was not added, the one that already says the same."""
    stale: tuple[Change, ...]
    """Changes left out because another writer had revised their lessons meanwhile."""


def publish(
    tx: Transaction, changes: Sequence[Change], note: str, evidence: Mapping[str, Any] | None = None
) -> Published:
    """Make a version from the live one and `changes`, and put it live.

    Duplicates and conflicts are settled here, under the write lock, because what a caller saw before
    its model call may no longer hold.
    """
    proposed = [lesson for change in changes for lesson in change.after]
    known = {lesson.id: lesson for lesson in lessons.current(tx, (lesson.id for lesson in proposed))}
    same = lessons.with_keys(tx, (lesson.key for lesson in proposed))
    holders = {lesson.key: lesson for lesson in same if lesson.status != "retired"}
    waited = {lesson.id for lesson in known.values() if lesson.status == "pending"}
    was_live = {lesson.id for lesson in known.values() if lesson.status == "live"}
    written: dict[str, Lesson] = {}
    twins: dict[str, Lesson] = {}
    stale = []
    for change in changes:
        if any(old.id not in known or known[old.id].says() != old.says() for old in change.before):
            stale.append(change)
            continue
        for old in change.before:
            if old.key in holders and holders[old.key].id == old.id:
                del holders[old.key]
        for lesson in change.after:
            twin = lesson if lesson.status == "retired" else holders.setdefault(lesson.key, lesson)
            if twin is not lesson and not change.before:
                twins[lesson.id] = twin
                continue
            if twin is not lesson:
                twins[lesson.id] = twin
                lesson = replace(lesson, status="retired", reason=f"Says the same as {twin.id}.")
            if lesson.id not in known or known[lesson.id].says() != lesson.says():
                known[lesson.id] = written[lesson.id] = lesson
    if not written:
        return Published(None, (), twins, tuple(stale))
    stored = write_version(tx, projects.state(tx).live_version, written.values(), note, evidence or {})
    number = stored[0].version
    _move(tx, number, dict.fromkeys(written, number))
    if served := [lesson.id for lesson in stored if lesson.status == "live" or lesson.id in was_live]:
        audit.note(tx, "playbook.publish", version=number, lessons=",".join(served[: audit.MOST_NAMED]))
    if held := [lesson.id for lesson in stored if lesson.status == "pending" and lesson.id not in waited]:
        webhooks.announce(tx, "lessons.awaiting_approval", count=len(held), lessons=held[:MOST_ANNOUNCED])
    return Published(number, stored, twins, tuple(stale))


def write_version(
    tx: Transaction, parent: int, revised: Iterable[Lesson], note: str, evidence: Mapping[str, Any]
) -> tuple[Lesson, ...]:
    """Store a version without serving it."""
    number = (tx.scalar(tx.select(versions, func.max(versions.c.number))) or 0) + 1
    now = ids.now()
    stored = tuple(replace(lesson, version=number, updated_at=now) for lesson in revised)
    places = _positions(tx, stored)
    texts = TextWriter()
    rows = [
        {name: getattr(lesson, name) for name in (*lessons.PLAIN_FIELDS, "key", "episodes")}
        | {
            "lesson_id": lesson.id,
            "position": places[lesson.id],
            "content_id": texts.id(lesson.content),
            "answer_id": texts.optional(lesson.answer),
            "reason_id": texts.optional(lesson.reason),
            "details_id": texts.json(lesson.details),
        }
        for lesson in stored
    ]
    texts.save(tx)
    tx.insert(revisions, rows)
    version = {"number": number, "parent": parent, "note": note, "evidence": evidence}
    tx.insert(versions, [version | {"proven": False, "created_at": now}])
    return stored


def serve(tx: Transaction, number: int) -> None:
    """Point at any version. Nothing is deleted, so this can itself be undone."""
    wanted = lessons.heads_of(tx, number)
    held = {row[0]: row[1] for row in tx.rows(tx.select(heads, heads.c.lesson_id, heads.c.version))}
    _move(tx, number, {key: wanted.get(key) for key in held | wanted if held.get(key) != wanted.get(key)})
    audit.note(tx, "playbook.serve", version=number)


def history(tx: Transaction) -> list[Version]:
    """Newest first."""
    live = projects.state(tx).live_version
    counted = tx.select(revisions, revisions.c.version, func.count()).group_by(revisions.c.version)
    sizes = {row[0]: row[1] for row in tx.rows(counted)}
    return [
        Version(
            row.number,
            row.parent,
            row.note,
            row.proven,
            row.evidence,
            sizes.get(row.number, 0),
            row.created_at,
            live=row.number == live,
        )
        for row in tx.rows(tx.select(versions).order_by(versions.c.number.desc()))
    ]


def parent(tx: Transaction, number: int) -> int:
    return tx.scalar(tx.select(versions, versions.c.parent).where(versions.c.number == number)) or 0


def proven(tx: Transaction) -> set[int]:
    return {row[0] for row in tx.rows(tx.select(versions, versions.c.number).where(versions.c.proven))}


def mark_proven(tx: Transaction, numbers: Sequence[int]) -> None:
    tx.update(versions, versions.c.number.in_(numbers), proven=True)


def remember_rejections(tx: Transaction, rejected: Iterable[Rejection]) -> None:
    texts = TextWriter()
    rows = [{"edit_id": texts.id(item.edit), "reason": item.reason, "created_at": ids.now()} for item in rejected]
    texts.save(tx)
    tx.insert(rejections, rows)


def rejected(tx: Transaction, *, before: str, limit: int = 500) -> list[Rejection]:
    """The latest edits that held-out rows refused, oldest first."""
    query = tx.select(rejections).where(rejections.c.created_at < before)
    rows = tx.rows(query.order_by(rejections.c.created_at.desc(), rejections.c.edit_id).limit(limit))
    texts = TextReader(tx, (row.edit_id for row in rows))
    return [Rejection(texts.text(row.edit_id), row.reason) for row in reversed(rows)]


def _positions(tx: Transaction, revised: Sequence[Lesson]) -> dict[str, int]:
    """A lesson keeps its place for life, so that a rendered playbook changes as little as it can."""
    query = tx.select(revisions, revisions.c.lesson_id, revisions.c.position)
    held = tx.rows_among(query, revisions.c.lesson_id, (lesson.id for lesson in revised))
    last = tx.scalar(tx.select(revisions, func.max(revisions.c.position))) or 0
    return {lesson.id: place for place, lesson in enumerate(revised, last + 1)} | {r[0]: r[1] for r in held}


def _move(tx: Transaction, number: int, moved: Mapping[str, int | None]) -> None:
    clock, vet = projects.state(tx).playbook_clock + 1, audit.vetting()
    before = {lesson.id: lesson for lesson in lessons.current(tx, moved)} if vet else {}
    rows = ({"lesson_id": key, "version": version, "clock": clock} for key, version in moved.items())
    tx.insert(heads, rows, replacing=("version", "clock"))
    tx.update(schema.projects, live_version=number, playbook_clock=clock)
    if vet:
        after = {lesson.id: lesson for lesson in lessons.current(tx, moved)}
        for key in moved:
            vet(before.get(key), after.get(key))
