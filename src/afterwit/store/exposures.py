"""Which version of a prompt each episode was served, and in which experiment."""

from collections.abc import Sequence

from afterwit.core.episodes import Episode, spellings
from afterwit.store.experiments import PLAYBOOK
from afterwit.store.schema import episodes, exposures, feedback
from afterwit.store.scope import Record, Transaction


def append(
    tx: Transaction, episode: Episode, slug: str, version: int, experiment: str | None, unit: str | None
) -> None:
    row = {"episode_id": episode.id, "slug": slug, "version": version, "created_at": episode.created_at}
    tx.insert(exposures, [row | {"experiment_id": experiment, "unit": unit}])


def subjects(tx: Transaction, wanted: Sequence[str]) -> set[str]:
    return {row[0] for row in tx.rows_among(tx.select(exposures, exposures.c.slug), exposures.c.episode_id, wanted)}


def under_key(tx: Transaction, key: str) -> list[str]:
    """The first episode of each prompt, and the first search, that a caller's own key was given to."""
    query = tx.select(episodes, episodes.c.id, episodes.c.created_at, exposures.c.slug)
    query = query.outerjoin(exposures, tx.on(exposures, exposures.c.episode_id == episodes.c.id))
    query = query.where(episodes.c.session.in_(spellings(key)))
    rows = sorted(tx.rows(query), key=lambda row: row.created_at, reverse=True)
    return list({row.slug or PLAYBOOK: row.id for row in rows}.values())


def latest(tx: Transaction, slug: str, limit: int) -> list[str]:
    """A prompt's newest episodes, oldest first."""
    query = tx.select(exposures, exposures.c.episode_id).where(exposures.c.slug == slug)
    return [row[0] for row in reversed(tx.rows(query.order_by(exposures.c.created_at.desc()).limit(limit)))]


def scores(tx: Transaction, slug: str, limit: int) -> list[Record]:
    """The episode_id, key, score, version, user and created_at of the newest scores, as last revised, oldest first."""
    columns = (feedback.c.episode_id, feedback.c.key, feedback.c.score, episodes.c.user, episodes.c.created_at)
    query = tx.select(feedback, *columns).join(episodes, tx.on(episodes, episodes.c.id == feedback.c.episode_id))
    if slug == PLAYBOOK:
        query = query.add_columns(episodes.c.version).where(episodes.c.source == "recall")
    else:
        served = tx.on(exposures, exposures.c.episode_id == episodes.c.id, exposures.c.slug == slug)
        query = query.add_columns(exposures.c.version).join(exposures, served)
    rows = reversed(tx.rows(query.order_by(feedback.c.number.desc()).limit(limit)))
    return [row for row in {(row.episode_id, row.key): row for row in rows}.values() if row.score is not None]
