"""Finding traces: the episodes whose latest output is their own, and not part of another's."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Table, Text, case, cast, func, select, tuple_

from afterwit.core.credit import METRIC, SUCCESS_FROM
from afterwit.core.episodes import spellings
from afterwit.store.echoes import is_echo
from afterwit.store.schema import episodes, feedback, jobs, outputs, revisions, texts
from afterwit.store.schema.charting import verdicts
from afterwit.store.scope import Condition, Query, Transaction

STATUSES = ("success", "failure", "unknown")


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    id: str | None = None
    start: str | None = None
    before: str | None = None
    status: str | None = None
    source: str | None = None
    session: str | None = None
    agent_type: str | None = None
    branch: str | None = None


class Found(NamedTuple):
    created_at: str
    id: str
    status: str


def page(tx: Transaction, wanted: Filter, limit: int, after: tuple[str, str] | None = None) -> list[Found]:
    """Newest first. `after` is the time and id of the previous page's last trace."""
    judged = status(tx)
    query = tx.select(episodes, episodes.c.created_at, episodes.c.id, judged).where(_has_own_output(tx, wanted))
    for name in ("id", "source"):
        if (value := getattr(wanted, name)) is not None:
            query = query.where(episodes.c[name] == value)
    if wanted.session is not None:
        query = query.where(episodes.c.session.in_(spellings(wanted.session)))
    if wanted.status:
        query = query.where(judged == wanted.status)
    if wanted.start:
        query = query.where(episodes.c.created_at >= wanted.start)
    if wanted.before:
        query = query.where(episodes.c.created_at < wanted.before)
    if after:
        query = query.where(tuple_(episodes.c.created_at, episodes.c.id) < after)
    query = query.order_by(_time(episodes, wanted).desc(), episodes.c.id.desc()).limit(limit)
    return [Found(*row) for row in tx.rows(query)]


def _time(table: Table, wanted: Filter) -> ColumnElement[str]:
    """Joining "" keeps SQLite on the index by session. It would otherwise walk every episode in the order of time."""
    return table.c.created_at + "" if wanted.session else table.c.created_at


def every(tx: Transaction, wanted: Filter, limit: int, after: tuple[str, str] | None = None) -> list[Found]:
    """As `page`, with the searches that have no trace, and by `id`, `session` and `status` alone.

    A status, and an episode that repeats another, are found through `verdicts`, so the tallies must be up to date.
    """
    by_verdict = wanted.status and not (wanted.id or wanted.session)
    table, key = (verdicts, verdicts.c.episode_id) if by_verdict else (episodes, episodes.c.id)
    judged = verdicts.c.status if by_verdict else status(tx)
    time = _time(table, wanted)
    query = tx.select(table, table.c.created_at, key, judged)
    for column, value in ((key, wanted.id), (judged, wanted.status)):
        if value:
            query = query.where(column == value)
    if wanted.session:
        query = query.where(episodes.c.session.in_(spellings(wanted.session)))
    if not (by_verdict or wanted.id):
        query = query.where(_has_own_output(tx, wanted).is_not(False))
    if not (by_verdict or wanted.id or wanted.session):
        query = query.where(~is_echo(tx, key))
    if after:
        query = query.where(time <= after[0], tuple_(time, key) < after)
    return [Found(*row) for row in tx.rows(query.order_by(time.desc(), key.desc()).limit(limit))]


def reflection(tx: Transaction, kind: str, episode: str) -> tuple[str, str | None] | None:
    """The status and error of the latest job of this kind about an episode."""
    query = tx.select(jobs, jobs.c.created_at, jobs.c.kind, jobs.c.status, jobs.c.error)
    about = [row for row in tx.rows(query.where(jobs.c.episode_id == episode)) if row.kind == kind]
    return next(((row.status, row.error) for row in sorted(about, key=lambda row: row.created_at, reverse=True)), None)


def revised_from(tx: Transaction, episode: str) -> list[str]:
    """The lessons of which some revision was learned from an episode."""
    names_it = cast(revisions.c.episodes, Text).contains(json.dumps(episode), autoescape=True)
    return sorted({row[0] for row in tx.rows(tx.select(revisions, revisions.c.lesson_id).where(names_it))})


def _has_own_output(tx: Transaction, wanted: Filter) -> Condition:
    its = outputs.c.episode_id == episodes.c.id
    own: Condition = outputs.c.part_of.is_(None)
    for name in ("agent_type", "branch"):
        if (value := getattr(wanted, name)) is not None:
            own &= _details_hold(tx, name, value).exists()
    latest = tx.select(outputs, own).where(its).order_by(outputs.c.number.desc()).limit(1)
    return latest.correlate(episodes).scalar_subquery()


def _details_hold(tx: Transaction, name: str, value: str) -> Query:
    """By the JSON text of the pair. LIKE would ignore letter case in SQLite, and not in PostgreSQL."""
    pair = json.dumps({name: value}, ensure_ascii=False)[1:-1]
    holds = func.replace(texts.c.body, pair, "") != texts.c.body
    return tx.select(texts, texts.c.id).where(texts.c.id == outputs.c.details_id, holds).correlate(outputs)


def status(tx: Transaction) -> ColumnElement[Any]:
    """Of the enclosing query's episode, as credit reads it: by the mean of the latest score under each key."""
    other = feedback.alias()
    # Adding 0 keeps SQLite on the index by episode. It would otherwise walk every later row of the project.
    revised = select(other.c.number).where(
        tx.on(other, other.c.episode_id == feedback.c.episode_id, other.c.key == feedback.c.key),
        other.c.number + 0 > feedback.c.number,
    )
    mean = func.avg(feedback.c.score)
    verdict = case((mean >= SUCCESS_FROM, STATUSES[0]), (mean < SUCCESS_FROM, STATUSES[1]), else_=STATUSES[2])
    query = tx.select(feedback, verdict).where(feedback.c.episode_id == episodes.c.id, ~revised.exists())
    return query.where(~feedback.c.key.startswith(METRIC)).correlate(episodes).scalar_subquery()
