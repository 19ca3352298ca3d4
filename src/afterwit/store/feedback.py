"""Feedback, append-only, and the counters that follow from it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict

from sqlalchemy import func

from afterwit.core import ids
from afterwit.core.credit import Credit, earned
from afterwit.core.episodes import Feedback
from afterwit.store import episodes, kept_credit, projects, schema
from afterwit.store.schema import counters, feedback
from afterwit.store.scope import Transaction
from afterwit.store.texts import TextReader, TextWriter

_COUNTERS = tuple(Credit.__dataclass_fields__)
_PLAIN_FIELDS = ("key", "score", "applied", "helpful", "harmful", "shown")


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
                shown=tuple(row.shown),
            )
        )
    return found


def credit(tx: Transaction, lessons: Iterable[str] | None = None) -> defaultdict[str, Credit]:
    query = tx.select(counters, counters.c.lesson_id, *(counters.c[name] for name in _COUNTERS))
    rows = tx.rows(query) if lessons is None else tx.rows_among(query, counters.c.lesson_id, lessons)
    return defaultdict(Credit, {row[0]: Credit(*row[1:]) for row in rows})


def credit_since(tx: Transaction, clock: int) -> dict[str, Credit]:
    query = tx.select(counters, counters.c.lesson_id, *(counters.c[name] for name in _COUNTERS))
    return {row[0]: Credit(*row[1:]) for row in tx.rows(query.where(counters.c.clock > clock))}


def uses(tx: Transaction) -> tuple[int, int]:
    """How often any lesson was used in a success, and in a failure."""
    sums = (func.sum(counters.c[f"n_hot_{sign}"] + counters.c[f"n_warm_{sign}"]) for sign in ("pos", "neg"))
    helped, harmed = tx.rows(tx.select(counters, *sums))[0]
    return int(helped or 0), int(harmed or 0)


def judged_since(tx: Transaction, clock: int, limit: int) -> list[str]:
    """The episodes with the latest feedback, oldest first. Training's own are left out: they were not searches."""
    judged = schema.episodes
    query = tx.select(feedback, feedback.c.episode_id).join(judged, tx.on(judged, judged.c.id == feedback.c.episode_id))
    query = query.where(feedback.c.number > clock, judged.c.source.in_(("recall", "trace")))
    latest = dict.fromkeys(row[0] for row in tx.rows(query.order_by(feedback.c.number.desc()).limit(2 * limit)))
    return list(latest)[:limit][::-1]


def judged_from(tx: Transaction, moment: str) -> set[str]:
    """The episodes that have had feedback at that time or later."""
    return {
        row[0] for row in tx.rows(tx.select(feedback, feedback.c.episode_id).where(feedback.c.created_at >= moment))
    }


def withdraw(tx: Transaction, wanted: Collection[str]) -> None:
    """Take back the credit that these episodes gave, before they are erased."""
    add_credit(tx, totals(tx, wanted, -1))


def recount(tx: Transaction) -> None:
    """Make the counters again from the feedback."""
    tx.update(counters, clock=_tick(tx, 1), **{name: 0 for name in _COUNTERS if name.startswith("n_")})
    judged = [row[0] for row in tx.rows(tx.select(feedback, feedback.c.episode_id).distinct())]
    add_credit(tx, totals(tx, judged, 1))
    add_credit(tx, kept_credit.moves(tx))


def totals(tx: Transaction, wanted: Collection[str], sign: int) -> dict[str, dict[str, float]]:
    moves: defaultdict[str, dict[str, float]] = defaultdict(lambda: defaultdict(int))
    shown = episodes.served(tx, wanted)
    for episode, said in given(tx, wanted).items():
        for lesson, counter in earned((serving.lesson for serving in shown[episode]), said).items():
            moves[lesson][counter] += sign
    return moves


def add_credit(tx: Transaction, moves: Mapping[str, Mapping[str, float]]) -> None:
    if not moves:
        return
    held, clock = credit(tx, moves), _tick(tx, 1)
    rows = []
    for lesson, move in moves.items():
        total = Counter(asdict(held[lesson]))
        total.update(move)
        rows.append({"lesson_id": lesson, "clock": clock, **total})
    tx.insert(counters, rows, replacing=(*_COUNTERS, "clock"))


def _insert(tx: Transaction, fresh: Sequence[Feedback]) -> None:
    clock = _tick(tx, len(fresh)) - len(fresh)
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


def _tick(tx: Transaction, steps: int) -> int:
    clock = projects.state(tx).feedback_clock + steps
    tx.update(schema.projects, feedback_clock=clock)
    return clock
