"""Feedback by key is copied to the key's first search and to each of its prompts. That is still one task."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import ColumnElement, select

from afterwit.store.schema import episodes, exposures, outputs
from afterwit.store.schema.charting import verdicts
from afterwit.store.scope import Condition, Transaction

ECHO = "echo"
"""The verdict on a prompt's episode that only repeats another episode's outcome."""


def circles(tx: Transaction, wanted: Collection[str]) -> list[list[str]]:
    """The episodes that feedback by these episodes' keys reaches, where that is several. The search comes first."""
    keyed = tx.select(episodes, episodes.c.session).where(episodes.c.session.is_not(None))
    keys = {row[0] for row in tx.rows_among(keyed, episodes.c.id, wanted)}
    query = tx.select(episodes, episodes.c.id, episodes.c.session, episodes.c.created_at, exposures.c.slug)
    query = query.add_columns((episodes.c.source == "prompt").label("prompt"))
    rows = tx.rows_among(
        query.outerjoin(exposures, tx.on(exposures, exposures.c.episode_id == episodes.c.id)), episodes.c.session, keys
    )
    firsts: defaultdict[str, dict[str | None, str]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: (row.prompt, row.created_at)):
        firsts[row.session].setdefault(row.slug if row.prompt else None, row.id)
    return [list(found.values()) for found in firsts.values() if len(found) > 1]


def among(tx: Transaction, found: Collection[list[str]], statuses: Mapping[str, str]) -> set[str]:
    """Those with the same status and the same steps as an earlier one of their circle."""
    query = tx.select(outputs, outputs.c.episode_id, outputs.c.steps_id).order_by(outputs.c.number)
    members = (key for circle in found for key in circle)
    steps = {row[0]: row[1] for row in tx.rows_among(query, outputs.c.episode_id, members)}
    repeats = set()
    for circle in found:
        told = {key: (statuses[key], steps.get(key)) for key in circle if statuses[key] != "unknown" or steps.get(key)}
        firsts = {said: key for key, said in reversed(told.items())}
        repeats |= told.keys() - firsts.values()
    return repeats


def orphans(tx: Transaction) -> set[str]:
    """Echoes of episodes that have been deleted."""
    other, its = episodes.alias(), verdicts.alias()
    counted = select(its.c.status).where(tx.on(its, its.c.episode_id == other.c.id)).correlate(other).scalar_subquery()
    beside = select(other.c.id).where(tx.on(other, other.c.session == episodes.c.session), counted != ECHO)
    query = tx.select(episodes, episodes.c.id).where(is_echo(tx, episodes.c.id), ~beside.exists())
    return {row[0] for row in tx.rows(query)}


def is_echo(tx: Transaction, episode: ColumnElement[Any]) -> Condition:
    """As of the last tally."""
    status = tx.select(verdicts, verdicts.c.status == ECHO).where(verdicts.c.episode_id == episode)
    return status.correlate_except(verdicts).scalar_subquery().is_(True)
