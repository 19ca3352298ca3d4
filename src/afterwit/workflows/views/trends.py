"""Success and spending over time."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from afterwit.core import ids
from afterwit.stats import Estimate
from afterwit.stats.tallies import Tally, gap, share
from afterwit.store import tallies
from afterwit.store.tallies import DAY, HOUR, MINUTE, OUTCOMES
from afterwit.workflows.workspace import Workspace

MOST_POINTS = 30
LEAST_PER_POINT = 10
"""On average. Fewer outcomes make a line that shows only noise."""
SETTLED_AFTER = timedelta(minutes=2)
"""Machines' clocks differ, so spending may still arrive with a time this old."""
LENGTHS = {MINUTE: timedelta(minutes=1), HOUR: timedelta(hours=1), DAY: timedelta(days=1)}
MOST_PERIODS = 240
COUNTS = ("calls", "tokens", "unpriced", "unmetered")


@dataclass(frozen=True, slots=True)
class Success:
    """Of recorded traffic. Training's own episodes are left out: they are picked to be learned from."""

    points: list[tuple[datetime, Estimate]]
    overall: Estimate | None = None
    halves: tuple[Estimate, Estimate] | None = None
    """The earlier and the later half of the outcomes, as near as the points divide them."""
    change: Estimate | None = None
    """The later less the earlier."""


@dataclass(frozen=True, slots=True)
class Spend:
    tokens_over_time: list[tuple[datetime, float]]
    calls: int
    tokens: int
    cost: float
    unpriced: int
    """Runs whose cost is not known, and is not in `cost`."""
    unmetered: int
    """Calls that reported no tokens."""


def catch_up(workspace: Workspace) -> None:
    """Take in logged searches, new feedback and new spending. With none of them, nothing is written."""
    if any((workspace.folder / "spool").glob("*.json")):
        with workspace.write_with_spool():
            pass
    with workspace.store.read() as tx:
        behind = tallies.behind(tx, _settled())
    while behind:
        behind = tally(workspace)


def tally(workspace: Workspace) -> bool:
    """One batch. True if more may wait."""
    with workspace.store.write(synced=False) as tx:
        return tallies.advance(tx, _settled())


def success(workspace: Workspace, start: datetime) -> Success:
    """It spans the outcomes since `start`, so a project's first hour is as easy to read as its last month."""
    with workspace.store.read() as tx:
        if not (span := tallies.span(tx, start.isoformat())):
            return Success([])
        grain = _grain(_time(span[1]) - _time(span[0]), MINUTE)
        entries = tallies.since(tx, OUTCOMES, grain, span[0])
    first, last = (_time(end[:grain]) for end in span)
    count = min(MOST_POINTS, max(1, int(sum(entry[2] for entry in entries)) // LEAST_PER_POINT))
    width = _width(last - first, grain, count)
    groups: defaultdict[datetime, Counter[str]] = defaultdict(Counter)
    for measure, period, amount in entries:
        groups[first + (_time(period) - first) // width * width][measure] += int(amount)
    points = [(time, Tally(group.total(), group["success"])) for time, group in sorted(groups.items())]
    sums = list(accumulate((tally for _, tally in points), lambda a, b: Tally(a.size + b.size, a.total + b.total)))
    whole = sums[-1]
    shares = [(time, share(tally)) for time, tally in points]
    if not (early := min(sums[:-1], key=lambda part: abs(2 * part.size - whole.size), default=None)):
        return Success(shares, share(whole))
    late = Tally(whole.size - early.size, whole.total - early.total)
    return Success(shares, share(whole), (share(early), share(late)), gap(early, late))


def spend(workspace: Workspace, start: datetime, end: datetime) -> Spend:
    grain = _grain(end - start, HOUR)
    with workspace.store.read() as tx:
        entries = tallies.since(tx, (*COUNTS, "cost"), grain, start.isoformat())
        entries += tallies.unsettled(tx)
    first = _time(start.isoformat()[:grain])
    width = _width(end - first, grain, MOST_POINTS + 1)
    bars, totals = [0.0] * ((end - first) // width + 1), defaultdict[str, float](float)
    for measure, period, amount in entries:
        if 0 <= (bar := (_time(period[:grain]) - first) // width) < len(bars):
            totals[measure] += amount
            bars[bar] += amount * (measure == "tokens")
    over_time = [(first + bar * width, tokens) for bar, tokens in enumerate(bars)]
    return Spend(over_time, cost=totals["cost"], **{name: int(totals[name]) for name in COUNTS})


def _settled() -> str:
    return ids.ago(SETTLED_AFTER)


def _grain(span: timedelta, finest: int) -> int:
    return next((grain for grain, length in LENGTHS.items() if grain <= finest and span / length <= MOST_PERIODS), DAY)


def _width(span: timedelta, grain: int, count: int) -> timedelta:
    """A whole number of periods, so that `count` of them cover the span."""
    return LENGTHS[grain] * (span // LENGTHS[grain] // count + 1)


def _time(period: str) -> datetime:
    return datetime.fromisoformat(period).replace(tzinfo=UTC)
