"""What earlier bootstraps did, kept as finished jobs whose keys hold hashes and no text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from afterwit.core import ids
from afterwit.core.text import digest
from afterwit.store import Transaction, jobs, playbook, projects
from afterwit.store.schema import revisions

_LESSON = "bootstrap lesson"
_BLOCK = "bootstrap block"


def note_lessons(tx: Transaction, lesson_ids: Iterable[str]) -> None:
    for key in lesson_ids:
        _note(tx, _LESSON, key)


def erased(tx: Transaction) -> set[str]:
    """Clearing and rolling back keep a lesson's revisions. Only erasing removes them."""
    written = {job.key for job in jobs.of_kind(tx, _LESSON, "done")}
    query = tx.select(revisions, revisions.c.lesson_id)
    return written - {row[0] for row in tx.rows_among(query, revisions.c.lesson_id, written)}


def holders(tx: Transaction, keys: Iterable[str]) -> dict[str, set[str]]:
    """For each key, the lessons that have ever had that text."""
    found = defaultdict(set)
    for row in tx.rows_among(tx.select(revisions, revisions.c.lesson_id, revisions.c.key), revisions.c.key, keys):
        found[row.key].add(row.lesson_id)
    return found


def note_block(tx: Transaction, origin: str, block: str, *, version: int, cut_at: int | None) -> None:
    """A model has read this block. `version` has its lessons, but for those that a budget of `cut_at` left out."""
    _note(tx, _BLOCK, f"{digest(origin, block)} {version} {'all' if cut_at is None else cut_at}")


def unread(tx: Transaction, origin: str, blocks: Iterable[str], most: int) -> set[str]:
    """A block counts as unread again once its lessons are rolled back, or a larger budget has room for more."""
    lineage = set(_lineage(tx))
    notes = (job.key.split() for job in jobs.of_kind(tx, _BLOCK, "done"))
    read = {key for key, version, cut in notes if int(version) in lineage and (cut == "all" or int(cut) >= most)}
    return {block for block in blocks if digest(origin, block) not in read}


def _lineage(tx: Transaction) -> Iterator[int]:
    parents = {version.number: version.parent for version in playbook.history(tx)}
    yield (number := projects.state(tx).live_version)
    while number:
        yield (number := parents[number])


def _note(tx: Transaction, kind: str, key: str) -> None:
    jobs.save(tx, jobs.Job(id=ids.uuid(kind, key), kind=kind, key=key, status="done"))
