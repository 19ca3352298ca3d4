"""One entry in the optimiser's log."""

from dataclasses import dataclass
from typing import Literal

Stage = Literal["proposal", "rails", "must-pass", "screen", "race", "proof", "experiment"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    """A candidate prompt, how far it got, and why it was kept or dropped there."""

    iteration: int
    text: str
    reasoning: str = ""
    stage: Stage
    kept: bool = False
    reason: str
    """Written by code, and free of any user's words."""
    gain: float | None = None
    """Over the prompt that it was compared with, on `rows` rows."""
    rows: int = 0
