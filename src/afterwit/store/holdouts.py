"""Reading every measured search with the score of its task, in a few statements, and keeping what they showed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from afterwit.core.credit import METRIC
from afterwit.store.schema import episodes, feedback, outputs, revisions
from afterwit.store.schema.holdouts import effects, holdouts
from afterwit.store.scope import Transaction

WHOLE = ""
"""In the place of a lesson's id."""


class Measured(NamedTuple):
    created_at: str
    task: str
    """The episode that holds the outcome. A task that searched several times has one."""
    session: str | None
    rate: float
    whole: bool
    lessons: Sequence[Sequence[Any]]
    """The fields of each `Selected`."""
    score: float | None


def measured(tx: Transaction) -> list[Measured]:
    """Oldest first."""
    columns = (episodes.c.created_at, episodes.c.id, episodes.c.session, holdouts.c.rate, holdouts.c.whole)
    query = tx.select(episodes, *columns, holdouts.c.lessons)
    query = query.join(holdouts, tx.on(holdouts, holdouts.c.episode_id == episodes.c.id))
    if not (rows := tx.rows(query.order_by(episodes.c.created_at))):
        return []
    joined = tx.select(outputs, outputs.c.episode_id, outputs.c.part_of).where(outputs.c.part_of.is_not(None))
    firsts, scores = {row[0]: row[1] for row in tx.rows(joined)}, _scores(tx, since=rows[0][0])
    return [
        Measured(time, task := firsts.get(key, key), session, rate, whole, chosen, scores.get(task))
        for time, key, session, rate, whole, chosen in rows
    ]


def wordings(tx: Transaction, fresh_start: str) -> dict[tuple[str, int], int]:
    """For each revision of each lesson, the first revision that said the same.

    What was said before a revision from the source `fresh_start` is forgotten.
    """
    columns = (revisions.c.lesson_id, revisions.c.version, revisions.c.content_id, revisions.c.answer_id)
    query = tx.select(revisions, *columns, revisions.c.source).order_by(revisions.c.version)
    firsts: defaultdict[str, dict[object, int]] = defaultdict(dict)
    found = {}
    for lesson, version, content, answer, source in tx.rows(query):
        found[lesson, version] = firsts[lesson].setdefault((content, answer), version)
        if source == fresh_start:
            del firsts[lesson]
    return found


def save_effects(tx: Transaction, found: Mapping[str, tuple[bool, Mapping[str, Any]]], now: str) -> None:
    """For each lesson, whether it has a verdict, and its figures."""
    tx.delete(effects)
    rows = ({"lesson_id": key, "proven": proven, "figures": figures} for key, (proven, figures) in found.items())
    tx.insert(effects, (row | {"created_at": now} for row in rows))


def saved_effects(tx: Transaction, lesson: str | None) -> dict[str, dict[str, Any]]:
    """Those of the whole playbook and of one lesson, or else of all that have a verdict."""
    query = tx.select(effects, effects.c.lesson_id, effects.c.figures)
    rows = tx.rows_among(query, effects.c.lesson_id, [WHOLE, lesson or WHOLE])
    return {row[0]: row[1] for row in (*rows, *([] if lesson else tx.rows(query.where(effects.c.proven.is_(True)))))}


def _scores(tx: Transaction, since: str) -> dict[str, float]:
    """As credit reads them: the mean of the latest score under each key."""
    query = tx.select(feedback, feedback.c.episode_id, feedback.c.key, feedback.c.score)
    query = query.where(feedback.c.created_at >= since, ~feedback.c.key.startswith(METRIC))
    latest = {(episode, key): score for episode, key, score in tx.rows(query.order_by(feedback.c.number))}
    given = defaultdict(list)
    for (episode, _), score in latest.items():
        if score is not None:
            given[episode].append(score)
    return {episode: sum(scores) / len(scores) for episode, scores in given.items()}
