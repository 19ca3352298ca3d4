"""Deleting old episodes. Unlike erasing, it keeps what was learned from them, and the credit that they gave."""

from collections.abc import Collection

from sqlalchemy import tuple_

from afterwit.store import erasing, feedback, kept_credit, projects, schema
from afterwit.store.schema import episodes, experiments, exposures, jobs, outputs, revisions
from afterwit.store.schema.work import teachers
from afterwit.store.scope import Transaction

Place = tuple[str, str]


def older(tx: Transaction, cutoff: str, after: Place, limit: int) -> list[Place]:
    """The time and id of episodes that began before `cutoff`, oldest first."""
    order = (episodes.c.created_at, episodes.c.id)
    query = tx.select(episodes, *order).where(order[0] >= after[0], order[0] < cutoff, tuple_(*order) > after)
    return [(row[0], row[1]) for row in tx.rows(query.order_by(*order).limit(limit))]


def expire(tx: Transaction, old: Collection[str]) -> int:
    """The searches of one task go together. Returns how many episodes went."""
    doomed = erasing.episodes_of_same_trace(tx, old)
    doomed -= erasing.episodes_of_same_trace(tx, _in_use(tx, doomed))
    if doomed:
        kept_credit.add(tx, feedback.totals(tx, doomed, 1))
        taught = _teachers(tx, doomed)
        erasing.free_texts(tx, erasing.delete_episodes(tx, doomed))
        tx.insert(teachers, taught)
        tx.update(schema.projects, erasures=projects.state(tx).erasures + 1)
    return len(doomed)


def _in_use(tx: Transaction, wanted: Collection[str]) -> set[str]:
    still_open = tx.select(experiments, experiments.c.id).where(experiments.c.ended_at.is_(None))
    tried = tx.select(exposures, exposures.c.episode_id).where(exposures.c.experiment_id.in_(still_open))
    studied = tx.select(jobs, jobs.c.episode_id).where(jobs.c.status == "running")
    queries = ((tried, exposures), (studied, jobs))
    return {row[0] for query, table in queries for row in tx.rows_among(query, table.c.episode_id, wanted)}


def _teachers(tx: Transaction, wanted: set[str]) -> list[dict[str, str]]:
    """Whose episodes taught a lesson, so that erasing the user still reaches it."""
    taught = wanted & {key for row in tx.rows(tx.select(revisions, revisions.c.episodes)) for key in row[0]}
    return [
        {"episode_id": row[0], "user": row[1]}
        for table, key in ((episodes, episodes.c.id), (outputs, outputs.c.episode_id))
        for row in tx.rows_among(tx.select(table, key, table.c.user).where(table.c.user.is_not(None)), key, taught)
    ]
