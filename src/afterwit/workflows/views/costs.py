"""What a project has spent on models, over a window of time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.models import Usage
from afterwit.store import spending
from afterwit.store.spending import Spent
from afterwit.workflows.workspace import Workspace

HOURLY_UP_TO = timedelta(hours=12)


@dataclass(frozen=True, slots=True, kw_only=True)
class Costs:
    window: str
    start: str | None
    total: Usage
    known_cost: float
    """US dollars of the runs whose cost is known. `total.cost` is None if that is not all of them."""
    hourly: bool
    buckets: dict[str, Usage]
    """By the start of each hour or day, in UTC, in which a run ended."""
    by_kind: dict[str, Usage]
    by_model: dict[str, Usage]

    def to_dict(self) -> dict[str, Any]:
        return {
            "window": self.window,
            "start": self.start,
            "granularity": "hour" if self.hourly else "day",
            "total": self.total.to_dict(),
            "known_cost": self.known_cost,
            "buckets": [{"start": start} | usage.to_dict() for start, usage in self.buckets.items()],
            "by_kind": {name: usage.to_dict() for name, usage in self.by_kind.items()},
            "by_model": {name: usage.to_dict() for name, usage in self.by_model.items()},
        }


def costs(workspace: Workspace, window: str, now: datetime | None = None) -> Costs:
    length = _length(window)
    start = length and ids.stamp((now or datetime.now(UTC)) - length)
    hourly = length is not None and length <= HOURLY_UP_TO
    with workspace.store.read() as tx:
        runs = spending.since(tx, start or "")

    def bucket(run: Spent) -> str:
        time = datetime.fromisoformat(run.created_at)
        return time.replace(hour=time.hour if hourly else 0, minute=0, second=0, microsecond=0).isoformat()

    by_kind = _sums(runs, lambda run: run.kind)
    return Costs(
        window=window,
        start=start or None,
        total=sum(by_kind.values(), Usage()),
        known_cost=sum(run.usage.get("cost") or 0.0 for run in runs),
        hourly=hourly,
        buckets=_sums(runs, bucket),
        by_kind=by_kind,
        by_model=_sums(runs, lambda run: run.model),
    )


def _length(window: str) -> timedelta | None:
    if window == "all":
        return None
    if not (match := re.fullmatch(r"([1-9][0-9]{0,3})([hd])", window)):
        raise InputError(f"A window is hours or days, like 12h or 7d, or `all`; not {window!r}.")
    return timedelta(hours=int(match[1]) * (24 if match[2] == "d" else 1))


def _sums(runs: Sequence[Spent], key: Callable[[Spent], str]) -> dict[str, Usage]:
    sums: dict[str, Usage] = {}
    for run in runs:
        name = key(run)
        sums[name] = sums.get(name, Usage()) + Usage.from_dict(run.usage)
    return sums
