"""What the unattended loop remembers, and the episodes that it looks through."""

from collections.abc import Iterable, Mapping
from typing import Any

from afterwit.store.experiments import PLAYBOOK
from afterwit.store.schema import assignments, episodes, exposures
from afterwit.store.schema.autopilot import bookmarks
from afterwit.store.scope import Transaction


def bookmark(tx: Transaction, name: str) -> dict[str, Any]:
    """It holds ids, counts and times, and never a user's text."""
    return dict(tx.scalar(tx.select(bookmarks, bookmarks.c.value).where(bookmarks.c.name == name)) or {})


def mark(tx: Transaction, name: str, value: Mapping[str, Any]) -> None:
    tx.insert(bookmarks, [{"name": name, "value": value}], replacing=("value",))


def enrolled(tx: Transaction, wanted: Iterable[str]) -> set[str]:
    """Those that counted in a playbook experiment."""
    same = (assignments.c.experiment_id == exposures.c.experiment_id, assignments.c.unit == exposures.c.unit)
    query = tx.select(exposures, exposures.c.episode_id).join(assignments, tx.on(assignments, *same))
    return {row[0] for row in tx.rows_among(query.where(exposures.c.slug == PLAYBOOK), exposures.c.episode_id, wanted)}


def under_keys(tx: Transaction, keys: Iterable[str], source: str) -> dict[str, str]:
    """For each of the callers' keys, its first episode from that source."""
    query = tx.select(episodes, episodes.c.session, episodes.c.id, episodes.c.source, episodes.c.created_at)
    rows = sorted(tx.rows_among(query, episodes.c.session, keys), key=lambda row: row.created_at, reverse=True)
    return {row.session: row.id for row in rows if row.source == source}
