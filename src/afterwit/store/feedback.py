"""Feedback, append-only, and the counters that follow from it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from afterwit.core import ids
from afterwit.core.credit import Credit, earned
from afterwit.core.episodes import Feedback
from afterwit.store import episodes, projects, schema
from afterwit.store.schema import counters, feedback
from afterwit.store.scope import Transaction
from afterwit.store.texts import TextReader, TextWriter

_COUNTERS = tuple(Credit.__dataclass_fields__)
_PLAIN_FIELDS = ("key", "score", "applied", "helpful", "harmful")


def append(tx: Transaction, new: Sequence[Feedback]) -> list[Feedback]:
    """Store what has not been said before, and return it. A revision moves the credit; it does not add."""
    wanted = list(dict.fromkeys(item.episode for item in new))
    said = given(tx, wanted)
    shown = {key: [s.lesson for s in value] for key, value in episodes.served(tx, wanted).items()}
    moves: defaultdict[str, dict[str, float]] = defaultdict(lambda: defaultdict(int))
    fresh = []
    for item in new:
        earlier, served = said[item.episode], shown.get(item.episode, ())
        if item == {old.key: old for old in earlier}.get(item.key):
            continue
        for sign, heard in ((-1, earlier), (1, [*earlier, item])):
            for lesson, counter in earned(served, heard).items():
                moves[lesson][counter] += sign
        earlier.append(item)
        fresh.append(item)
    if fresh:
        _insert(tx, fresh)
        add_credit(tx, moves)
    return fresh


def given(tx: Transaction, wanted: Iterable[str]) -> defaultdict[str, list[Feedback]]:
    """All that was said about each episode, oldest first."""
    rows = sorted(tx.rows_among(tx.select(feedback), feedback.c.episode_id, wanted), key=lambda r: r.number)
    texts = TextReader(tx, (row.comment_id for row in rows))
    found = defaultdict(list)
    for row in rows:
        found[row.episode_id].append(
            Feedback(
                episode=row.episode_id,
                key=row.key,
                score=row.score,
                comment=texts.text(row.comment_id),
                applied=tuple(row.applied),
                helpful=tuple(row.helpful),
                harmful=tuple(row.harmful),
            )
        )
    return found


def credit(tx: Transaction, lessons: Iterable[str] | None = None) -> defaultdict[str, Credit]:
    query = tx.select(counters, counters.c.lesson_id, *(counters.c[name] for name in _COUNTERS))
    rows = tx.rows(query) if lessons is None else tx.rows_among(query, counters.c.lesson_id, lessons)
    return defaultdict(Credit, {row[0]: Credit(*row[1:]) for row in rows})


def add_credit(tx: Transaction, moves: Mapping[str, Mapping[str, float]]) -> None:
    held = credit(tx, moves)
    rows = []
    for lesson, move in moves.items():
        total = Counter(asdict(held[lesson]))
        total.update(move)
        rows.append({"lesson_id": lesson, **total})
    tx.insert(counters, rows, replacing=_COUNTERS)


def _insert(tx: Transaction, fresh: Sequence[Feedback]) -> None:
    clock = projects.state(tx).feedback_clock
    texts = TextWriter()
    rows = [
        {name: getattr(item, name) for name in _PLAIN_FIELDS}
        | {
            "number": number,
            "episode_id": item.episode,
            "comment_id": texts.optional(item.comment),
            "created_at": ids.now(),
        }
        for number, item in enumerate(fresh, clock + 1)
    ]
    texts.save(tx)
    tx.insert(feedback, rows)
    tx.update(schema.projects, feedback_clock=clock + len(fresh))
