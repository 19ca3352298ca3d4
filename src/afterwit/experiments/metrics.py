"""What is measured: a name, a range, and which way is better."""

import math
import re
from dataclasses import dataclass
from numbers import Real
from typing import Literal

from afterwit.core.credit import METRIC
from afterwit.core.episodes import OUTCOME
from afterwit.core.errors import InputError

Direction = Literal["maximize", "minimize"]


@dataclass(frozen=True, slots=True)
class Metric:
    name: str = OUTCOME
    low: float = 0.0
    high: float = 1.0
    direction: Direction = "maximize"

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,63}", self.name):
            raise InputError(f"A metric's name is 1 to 64 letters, digits, dots or dashes, not {self.name!r}.")
        if not -math.inf < self.low < self.high < math.inf:
            raise InputError(f"The metric {self.name} needs a finite range whose low end is below its high end.")
        if self.direction not in ("maximize", "minimize"):
            raise InputError(f"A metric's direction is maximize or minimize, not {self.direction!r}.")

    @property
    def key(self) -> str:
        """The key of its feedback."""
        return self.name if self.name == OUTCOME else METRIC + self.name

    @property
    def span(self) -> float:
        return self.high - self.low

    def score(self, value: float) -> float:
        """From 0 to 1, where 1 is best. A cost has no true ceiling, so above the range it counts as the top."""
        most = math.inf if self.direction == "minimize" else self.high
        if not (isinstance(value, Real) and self.low <= value <= most):
            raise InputError(f"The metric {self.name} runs from {self.low:g} to {self.high:g}, so not {value!r}.")
        share = min(1.0, (float(value) - self.low) / self.span)
        return share if self.direction == "maximize" else 1 - share

    def value(self, score: float) -> float:
        return round(self.low + self.span * (score if self.direction == "maximize" else 1 - score), 9)


BUILT_IN = {
    metric.name: metric for metric in (Metric(), Metric("cost", 0, 1, "minimize"), Metric("latency", 0, 60, "minimize"))
}
"""Cost is in US dollars and latency in seconds. A project may give either another range before its first use."""
