"""An episode's steps, laid along its duration."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from afterwit.core.calls import call_in, duration, failed, milliseconds
from afterwit.web.charts import place

MOST_STEPS = 200
LEAST_WIDTH = 0.6


class Span(NamedTuple):
    name: str
    subject: str
    """What a coding agent ran, or else the files that it touched."""
    failed: bool
    duration_ms: float | None
    left: float
    width: float
    step: Mapping[str, Any]


def timeline(steps: Sequence[Mapping[str, Any]]) -> list[Span]:
    """Steps that all say when they began may overlap. Otherwise each is drawn after the one before."""
    steps = steps[:MOST_STEPS]
    lengths = [duration(step) for step in steps]
    starts = [start for step in steps if (start := milliseconds(step, "start_ms")) is not None]
    if len(starts) < len(steps):
        starts = [sum(length or 0 for length in lengths[:at]) for at in range(len(steps))]
    first = min(starts, default=0)
    last = max((start + (length or 0) for start, length in zip(starts, lengths, strict=True)), default=0)
    last = max(last, first + 1)  # steps that took no time stand at the start
    spans = []
    for step, start, length in zip(steps, starts, lengths, strict=True):
        left, right = (place(time, first, last) for time in (start, start + (length or 0)))
        width = 0 if length is None else max(LEAST_WIDTH, round(right - left, 2))
        name = call.tool if (call := call_in(step)) else "Step"
        spans.append(Span(name, _subject(step), failed(step), length, min(left, 100 - width), width, step))
    return spans


def _subject(step: Mapping[str, Any]) -> str:
    named = step.get("command") or step.get("paths") or ""
    return ", ".join(map(str, named)) if isinstance(named, list) else str(named)
