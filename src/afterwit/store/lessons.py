"""Reading lessons: as they are live, as they were in any version, and through their revisions."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import or_

from afterwit.core.errors import NotFoundError
from afterwit.core.lessons import Lesson
from afterwit.store.schema import heads, revisions, texts, versions
from afterwit.store.scope import Query, Record, Transaction
from afterwit.store.texts import TextReader

PLAIN_FIELDS = ("section", "domain", "status", "pinned", "source", "created_at", "updated_at", "version")


def current(tx: Transaction, ids: Iterable[str] | None = None) -> list[Lesson]:
    """The live version's lessons, oldest first, retired and pending ones included."""
    query = _heads(tx)
    return read(tx, tx.rows(query) if ids is None else tx.rows_among(query, heads.c.lesson_id, ids))


def marked(tx: Transaction, *keys: str, pending: bool = False, pinned: bool = False) -> list[Lesson]:
    """Of `current`, at least those whose details have one of `keys`, and if asked the pending or the pinned ones."""
    marks = [texts.c.body.contains(f'"{key}": ', autoescape=True) for key in keys]
    marks += [revisions.c.status == "pending"] * pending + [revisions.c.pinned.is_(True)] * pinned
    query = _heads(tx).outerjoin(texts, tx.on(texts, texts.c.id == revisions.c.details_id))
    return read(tx, tx.rows(query.where(or_(*marks))))


def get(tx: Transaction, lesson_id: str) -> Lesson:
    for lesson in current(tx, [lesson_id]):
        return lesson
    raise NotFoundError(f"This project has no lesson '{lesson_id}'. `afterwit patterns` lists them.")


def with_keys(tx: Transaction, keys: Iterable[str]) -> list[Lesson]:
    """The live version's lessons that say exactly the same as those with these keys."""
    found = tx.rows_among(tx.select(revisions, revisions.c.lesson_id, revisions.c.key), revisions.c.key, keys)
    wanted = {row.key for row in found}
    return [lesson for lesson in current(tx, (row.lesson_id for row in found)) if lesson.key in wanted]


def changed_since(tx: Transaction, clock: int) -> list[str]:
    return [row[0] for row in tx.rows(tx.select(heads, heads.c.lesson_id).where(heads.c.clock > clock))]


def in_version(tx: Transaction, number: int) -> list[Lesson]:
    """Any version's lessons, whether or not it has been live."""
    return at(tx, heads_of(tx, number))


def at(tx: Transaction, wanted: Mapping[str, int]) -> list[Lesson]:
    """Each of these lessons as the version beside it revised it, oldest first."""
    rows = tx.rows_among(tx.select(revisions), revisions.c.lesson_id, wanted)
    return read(tx, [row for row in rows if wanted[row.lesson_id] == row.version])


def heads_of(tx: Transaction, number: int) -> dict[str, int]:
    """For each lesson in a version, the version that last revised it."""
    parents = {row[0]: row[1] for row in tx.rows(tx.select(versions, versions.c.number, versions.c.parent))}
    if number and number not in parents:
        raise NotFoundError(f"This project has no version {number}. `afterwit history` lists them.")
    lineage = set()
    while number:
        lineage.add(number)
        number = parents[number]
    query = tx.select(revisions, revisions.c.lesson_id, revisions.c.version).order_by(revisions.c.version)
    return {row[0]: row[1] for row in tx.rows(query) if row[1] in lineage}


def history(tx: Transaction, lesson_id: str) -> list[Lesson]:
    """Every revision of one lesson, oldest first."""
    found = read(tx, tx.rows(tx.select(revisions).where(revisions.c.lesson_id == lesson_id)))
    return sorted(found, key=lambda lesson: lesson.version)


def _heads(tx: Transaction) -> Query:
    same = (revisions.c.lesson_id == heads.c.lesson_id, revisions.c.version == heads.c.version)
    return tx.select(heads, *revisions.c).join(revisions, tx.on(revisions, *same))


def read(tx: Transaction, rows: Sequence[Record]) -> list[Lesson]:
    names = rows[0]._fields if rows else ()
    stored = sorted((dict(zip(names, row, strict=True)) for row in rows), key=lambda row: row["position"])
    pointers = ("content_id", "answer_id", "reason_id", "details_id")
    bodies = TextReader(tx, (row[name] for row in stored for name in pointers))
    return [
        Lesson(
            id=row["lesson_id"],
            content=bodies.text(row["content_id"]),
            answer=row["answer_id"] and bodies.text(row["answer_id"]),
            reason=bodies.text(row["reason_id"]),
            details=bodies.json(row["details_id"], {}),
            episodes=tuple(row["episodes"]),
            **{name: row[name] for name in PLAIN_FIELDS},
        )
        for row in stored
    ]
