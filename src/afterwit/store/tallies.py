"""Outcomes and spending, summed by minute, hour and day, so that a chart reads no more rows than it draws.

All of it is derived. Writers pay nothing for it: whoever looks takes in what came since the last look.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import func

from afterwit.store import calls, echoes, projects, schema, spending, traces
from afterwit.store.schema import episodes, feedback
from afterwit.store.schema.charting import tallied, tallies, verdicts
from afterwit.store.scope import Transaction

MINUTE, HOUR, DAY = GRAINS = (16, 13, 10)
"""A period is the start of an ISO time, and its grain is how many characters it keeps."""
OUTCOMES = ("success", "failure")
BATCH = 2_000
Entry = tuple[str, str, float]
"""A measure, a time and an amount."""


class Place(NamedTuple):
    """How far the tallies have got."""

    feedback_clock: int = 0
    erasures: int = 0
    spent_until: str = ""


def place(tx: Transaction) -> Place | None:
    rows = tx.rows(tx.select(tallied, *(tallied.c[name] for name in Place._fields)))
    return Place(*rows[0]) if rows else None


def behind(tx: Transaction, settled: str) -> bool:
    at, state = place(tx), projects.state(tx)
    return not at or at[:2] != (state.feedback_clock, state.erasures) or bool(_spent(tx, at.spent_until, settled, 1))


def advance(tx: Transaction, settled: str) -> bool:
    """Take in one batch, so that writers do not wait long, with spending up to `settled`. True if more may wait."""
    at, state = place(tx), projects.state(tx)
    if not at:
        at = Place()
        calls.note_earlier(tx)
    if at.erasures != state.erasures:
        _judge(tx, echoes.orphans(tx))
        _recount(tx)
    clock = min(state.feedback_clock, at.feedback_clock + BATCH)
    heard = tx.select(feedback, feedback.c.episode_id).where(feedback.c.number.between(at.feedback_clock + 1, clock))
    _judge(tx, {row[0] for row in tx.rows(heard)})
    runs = _spent(tx, at.spent_until, settled, BATCH)
    _add(tx, _entries(runs), (HOUR, DAY))
    reached = Place(clock, state.erasures, runs[-1].created_at if runs else at.spent_until)
    tx.insert(tallied, [reached._asdict()], replacing=Place._fields)
    return clock < state.feedback_clock or len(runs) >= BATCH


def since(tx: Transaction, measures: Sequence[str], grain: int, start: str) -> list[Entry]:
    """From the period that holds `start`."""
    query = tx.select(tallies, tallies.c.measure, tallies.c.period, tallies.c.amount)
    query = query.where(tallies.c.measure.in_(measures), tallies.c.grain == grain, tallies.c.period >= start[:grain])
    return [(row[0], row[1], row[2]) for row in tx.rows(query) if row[2]]


def span(tx: Transaction, start: str) -> tuple[str, str] | None:
    """The first and the last minute since `start` that have an outcome."""
    query = tx.select(tallies, tallies.c.period).where(tallies.c.grain == MINUTE, tallies.c.amount != 0)
    ends = [
        tx.scalar(query.where(tallies.c.measure == name, tallies.c.period >= start[:MINUTE]).order_by(order).limit(1))
        for name in OUTCOMES
        for order in (tallies.c.period, tallies.c.period.desc())
    ]
    found = [end for end in ends if end]
    return (min(found), max(found)) if found else None


def unsettled(tx: Transaction) -> list[Entry]:
    """The spending that is too recent to be in the tallies."""
    until = (place(tx) or Place()).spent_until
    return _entries(run for run in spending.since(tx, until) if run.created_at > until)


def _entries(runs: Iterable[spending.Spent]) -> list[Entry]:
    return [
        (measure, run.created_at, amount)
        for run in runs
        for measure, amount in {
            "calls": run.usage.get("calls", 0),
            "tokens": sum(count for name, count in run.usage.items() if name.endswith("_tokens")),
            "unmetered": run.usage.get("calls_without_usage", 0),
            "cost": run.usage.get("cost") or 0,
            "unpriced": int(run.usage.get("cost") is None),
        }.items()
    ]


def _spent(tx: Transaction, after: str, until: str, limit: int) -> list[spending.Spent]:
    """About `limit` runs: those that share the last one's time all come with it."""
    table = schema.spending
    query = tx.select(table, *(table.c[name] for name in spending.Spent.__dataclass_fields__))
    query = query.where(table.c.created_at > after).order_by(table.c.created_at)
    last = tx.scalar(query.with_only_columns(table.c.created_at).offset(limit - 1).limit(1)) or until
    return [spending.Spent(*row) for row in tx.rows(query.where(table.c.created_at <= min(last, until)))]


def _judge(tx: Transaction, heard: set[str]) -> None:
    """An episode whose feedback was revised moves from one tally to the other."""
    circles = echoes.circles(tx, heard)
    wanted = heard.union(*circles)
    traffic = (episodes.c.source != "train").label("traffic")
    now = tx.select(episodes, episodes.c.id.label("episode_id"), traces.status(tx).label("status"), traffic)
    found = tx.rows_among(now.add_columns(episodes.c.created_at), episodes.c.id, wanted)
    repeats = echoes.among(tx, circles, {row.episode_id: row.status for row in found})
    new = [row._asdict() | ({"status": echoes.ECHO} if row.episode_id in repeats else {}) for row in found]
    old = [row._asdict() for row in tx.rows_among(tx.select(verdicts), verdicts.c.episode_id, wanted)]
    tx.insert(verdicts, new, replacing=("status",))
    moves = ((row, sign) for sign, rows in ((-1, old), (1, new)) for row in rows if row["traffic"])
    _add(tx, [(row["status"], row["created_at"], sign) for row, sign in moves if row["status"] in OUTCOMES])


def _recount(tx: Transaction) -> None:
    tx.delete(tallies, tallies.c.measure.in_(OUTCOMES))
    minute = func.substr(verdicts.c.created_at, 1, MINUTE).label("minute")
    query = tx.select(verdicts, verdicts.c.status, minute, func.count()).group_by(verdicts.c.status, "minute")
    _add(tx, [(row[0], row[1], row[2]) for row in tx.rows(query.where(verdicts.c.traffic)) if row[0] in OUTCOMES])


def _add(tx: Transaction, entries: Sequence[Entry], grains: Sequence[int] = GRAINS) -> None:
    sums: defaultdict[tuple[str, int, str], float] = defaultdict(float)
    for measure, time, amount in entries:
        for grain in grains:
            sums[measure, grain, time[:grain]] += amount
    held = tx.select(tallies, tallies.c.measure, tallies.c.grain, tallies.c.period, tallies.c.amount)
    held = held.where(tallies.c.measure.in_({key[0] for key in sums}), tallies.c.grain.in_(grains))
    for measure, grain, period, amount in tx.rows_among(held, tallies.c.period, (key[2] for key in sums)):
        if (measure, grain, period) in sums:
            sums[measure, grain, period] += amount
    rows = ({"measure": key[0], "grain": key[1], "period": key[2], "amount": total} for key, total in sums.items())
    tx.insert(tallies, rows, replacing=("amount",))
