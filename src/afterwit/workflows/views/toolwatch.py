"""How each tool has fared in the latest recorded calls."""

from collections import defaultdict
from dataclasses import dataclass

from afterwit.store import calls
from afterwit.store.calls import Made
from afterwit.workflows.views import trends
from afterwit.workflows.workspace import Workspace

FAILURES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Fared:
    tool: str
    calls: int
    failures: int
    median_ms: float | None
    slow_ms: float | None
    """The 95th percentile."""
    breaker: str | None
    """As its last call through the kernel reported it. The breaker itself lives in the process that made the call."""
    last: Made


@dataclass(frozen=True, slots=True)
class Watch:
    tools: list[Fared]
    """The busiest first."""
    failures: list[Made]
    calls: int
    since: str | None


def watch(workspace: Workspace) -> Watch:
    trends.catch_up(workspace)
    with workspace.store.read() as tx:
        latest = calls.latest(tx, once=True)
    by_tool = defaultdict(list)
    for made in latest:
        by_tool[made.call.tool].append(made)
    tools = sorted(map(_fared, by_tool.values()), key=lambda fared: (-fared.calls, fared.tool))
    failures = [made for made in latest if made.call.failed][:FAILURES_SHOWN]
    return Watch(tools, failures, len(latest), latest[-1].created_at if latest else None)


def _fared(latest: list[Made]) -> Fared:
    times = sorted(made.call.duration_ms for made in latest if made.call.duration_ms is not None)
    median, slow = (times[int(rank * len(times))] if times else None for rank in (0.5, 0.95))
    breaker = next((made.call.breaker for made in latest if made.call.breaker), None)
    failures = sum(made.call.failed for made in latest)
    return Fared(latest[0].call.tool, len(latest), failures, median, slow, breaker, latest[0])
