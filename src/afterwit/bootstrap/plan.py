"""What to read, and how much."""

from dataclasses import dataclass, replace
from typing import Literal

from afterwit.core.errors import InputError

Mode = Literal["hybrid", "both", "local-files", "git-history", "docs-only"]
Thoroughness = Literal["light", "medium", "deep"]

MODES = {
    "hybrid": ("docs", "history", "files"),
    "both": ("history", "files"),
    "local-files": ("files",),
    "git-history": ("history",),
    "docs-only": ("docs",),
}


@dataclass(frozen=True, slots=True)
class Budget:
    max_files: int | None
    commit_limit: int
    days_back: int
    max_bytes: int
    max_lessons: int
    source_tokens: int
    """Tokens of the repository's text that a model may be shown."""


BUDGETS = {
    "light": Budget(1_000, 100, 30, 10_000_000, 50, 15_000),
    "medium": Budget(5_000, 500, 90, 50_000_000, 150, 50_000),
    "deep": Budget(None, 1_000, 180, 250_000_000, 400, 150_000),
}


@dataclass(frozen=True, slots=True)
class Cut:
    """What a budget left out."""

    budget: str
    limit: int
    left_out: str


@dataclass(frozen=True, slots=True)
class Plan:
    mode: str
    thoroughness: str
    budget: Budget

    def reads(self, kind: str) -> bool:
        return kind in MODES[self.mode]


def plan(mode: str, thoroughness: str, **limits: int | None) -> Plan:
    """`limits` that are not None replace those of the thoroughness. For files, -1 is no limit."""
    for name, value, known in (("mode", mode, MODES), ("thoroughness", thoroughness, BUDGETS)):
        if value not in known:
            raise InputError(f"The {name} must be one of {', '.join(known)}, not {value!r}.")
    budget = BUDGETS[thoroughness]
    for name, limit in limits.items():
        if name == "max_files" and limit == -1:
            budget = replace(budget, max_files=None)
        elif limit is not None:
            if type(limit) is not int or not 0 <= limit < 2**31 - 1:
                raise InputError(
                    f"--{name.replace('_', '-')} must be a whole number from 0 to 2 billion, not {limit!r}."
                )
            budget = replace(budget, **{name: limit})
    return Plan(mode, thoroughness, budget)
