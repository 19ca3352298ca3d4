"""What comes of running one case."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from afterwit.core.cases import Case
from afterwit.recall import Context


@dataclass(frozen=True, slots=True)
class Answer:
    """An agent may return one of these instead of text, to let the reflector see how it got there."""

    text: str
    trace: str = ""
    steps: Sequence[Any] = ()
    """Tool calls, as JSON values."""
    overruled: str | None = None
    """What the model itself said, when the examples decided otherwise."""
    asked_model: bool = True

    @property
    def from_examples(self) -> bool:
        return self.overruled is not None or not self.asked_model


@dataclass(frozen=True, slots=True)
class Score:
    """From 0 to 1. The comment is what the reflector learns from when there is no right answer to show."""

    value: float
    comment: str = ""


@dataclass(frozen=True, slots=True)
class Result:
    """With an `error` there is no score: an outage is not a wrong answer."""

    case: Case
    context: Context = field(default_factory=Context)
    answer: Answer | None = None
    score: float | None = None
    comment: str = ""
    error: str | None = None

    @property
    def output(self) -> str:
        return self.answer.text if self.answer else ""

    @property
    def failed(self) -> bool:
        return self.score is not None and self.score < 1
