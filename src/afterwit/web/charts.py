"""Where a chart's marks go. Places are percentages of the plot, so that it fits any width and its text keeps its size.

`templates/charts.html` draws them as SVG, which needs no script and so serves a report file too.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from afterwit.core.text import count
from afterwit.stats import Estimate
from afterwit.web import wording

MOST_LABELS = 4


class Tick(NamedTuple):
    at: float
    label: str


_QUARTERS = [Tick(100 - step, f"{step}%") for step in range(0, 101, 25)]


class Mark(NamedTuple):
    x: float
    y: float
    top: float
    bottom: float
    note: str


@dataclass(frozen=True, slots=True)
class Chart:
    marks: list[Mark]
    across: list[Tick]
    up: list[Tick]
    zero: float | None = None

    @property
    def line(self) -> str:
        return " ".join(f"{mark.x},{mark.y}" for mark in self.marks)

    @property
    def band(self) -> str:
        edge = [(mark.x, mark.top) for mark in self.marks] + [(mark.x, mark.bottom) for mark in self.marks[::-1]]
        return " ".join(f"{x},{y}" for x, y in edge)


def place(value: float, low: float, high: float) -> float:
    """From 0 to 100, cut off at the ends."""
    return round(min(100, max(0, 100 * (value - low) / (high - low))), 2) if high > low else 50.0


def shares(points: Sequence[tuple[datetime, Estimate]]) -> Chart:
    return Chart(*_over_time(points, 0, 1, wording.percent), _QUARTERS)


def gains(points: Sequence[tuple[datetime, Estimate]]) -> Chart:
    """Scaled to the later readings: the first are so wide that they would flatten the rest."""
    reach = _round_up(max(max(-gain.low, gain.high) for _, gain in points[len(points) // 2 :]))
    up = [
        Tick(50 - 25 * step, f"{50 * reach * step:+g}".replace("-", "\N{MINUS SIGN}") if step else "0")
        for step in range(-2, 3)
    ]
    return Chart(*_over_time(points, -reach, reach, wording.points), up, zero=50)


def curve(scores: Sequence[float]) -> Chart:
    marks = [
        Mark(place(step, 1, len(scores)), y, y, y, f"Step {step}: {wording.percent(score)}")
        for step, score in enumerate(scores, 1)
        for y in [100 - place(score, 0, 1)]
    ]
    across = [Tick(marks[step].x, f"Step {step + 1}") for step in _spaced(len(marks))]
    return Chart(marks, across, _QUARTERS)


def bars(points: Sequence[tuple[datetime, float]], noun: str) -> Chart:
    most, label = _round_up(max(amount for _, amount in points) or 1), _labeller([time for time, _ in points])
    marks = [
        Mark(place(bar + 0.5, 0, len(points)), y, y, 100, f"{label(time)}: {count(int(amount), noun)}")
        for bar, (time, amount) in enumerate(points)
        for y in [100 - place(amount, 0, most)]
    ]
    across = [Tick(marks[bar].x, label(points[bar][0])) for bar in _spaced(len(marks))]
    return Chart(marks, across, [Tick(100 - step, wording.compact(most * step / 100)) for step in (0, 50, 100)])


def ring(count: int) -> list[tuple[float, float]]:
    """Places for a lesson's neighbours, around the middle: down the right side, then up the left."""
    right, places = -(-count // 2), []
    for side, size in ((1, right), (-1, count - right)):
        for step in range(size):
            height = (step - (size - 1) / 2) / 2
            places.append((round(50 + side * (36 - 14 * height**2), 2), round(50 + side * 41 * height, 2)))
    return places


def _over_time(
    points: Sequence[tuple[datetime, Estimate]], low: float, high: float, written: Callable[[float], str]
) -> tuple[list[Mark], list[Tick]]:
    first, last, label = points[0][0], points[-1][0], _labeller([time for time, _ in points])
    marks = {}
    for time, each in points:
        y, top, bottom = (round(100 - place(value, low, high), 2) for value in (each.mean, each.high, each.low))
        note = f"{label(time)}: {written(each.mean)} ({written(each.low)} to {written(each.high)}), of {each.count:,}"
        x = place(time.timestamp(), first.timestamp(), last.timestamp())
        marks[round(x * 2)] = Mark(x, y, top, bottom, note)  # of a burst of readings, the last stands for all
    shown = _spaced(MOST_LABELS) if last > first else [0]
    times = [first + (last - first) * step / (MOST_LABELS - 1) for step in shown]
    across = {label(time): place(time.timestamp(), first.timestamp(), last.timestamp()) for time in reversed(times)}
    return list(marks.values()), [Tick(at, text) for text, at in reversed(across.items())]


def _labeller(times: Sequence[datetime]) -> Callable[[datetime], str]:
    span = times[-1] - times[0]
    if span > timedelta(days=3):
        return lambda time: f"{time.day} {time:%b}"
    if span > timedelta(hours=20) or not span:
        return lambda time: f"{time:%a %H:%M}"
    return lambda time: f"{time:%H:%M}" if span > timedelta(minutes=2) or not time.second else f"{time:%H:%M:%S}"


def _spaced(count: int) -> list[int]:
    return sorted({round(step * (count - 1) / (MOST_LABELS - 1)) for step in range(MOST_LABELS)})


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * step for step in (1, 2, 3, 4, 6, 8, 10) if power * step >= value - 1e-12)
