"""What unattended work may spend in a day. It is counted in the store, so it holds across processes and restarts."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from afterwit.models import BudgetError
from afterwit.settings import Settings
from afterwit.store import Transaction, quotas
from afterwit.workflows.workspace import Workspace

DAY = 86_400
MICRO = 1_000_000


class DailyBudgetError(BudgetError):
    def __init__(self, limit: Literal["tokens", "cost"], value: float) -> None:
        super().__init__(limit, value)
        self.args = (f"Today's budget is spent (daily_{limit} is {value:,}). Work goes on at midnight UTC.",)


@dataclass(frozen=True, slots=True)
class Today:
    tokens: int
    cost: float


class DailyBudget:
    """A call that a killed process had reserved stays counted in full."""

    def __init__(self, workspace: Workspace, chosen: Settings, clock: Callable[[], float] = time.time) -> None:
        self._store, self._chosen, self._clock = workspace.store, chosen, clock
        self._midnight = self._next_midnight()

    def reserve(self, tokens: int, cost: float) -> None:
        self._midnight, chosen = self._next_midnight(), self._chosen
        with self._store.write() as tx:
            if not self._charge(tx, "tokens", tokens, chosen.daily_tokens):
                raise DailyBudgetError("tokens", chosen.daily_tokens)
            if not self._charge(tx, "cost", round(cost * MICRO), chosen.daily_cost * MICRO):
                raise DailyBudgetError("cost", chosen.daily_cost)

    def adjust(self, tokens: int, cost: float) -> None:
        with self._store.write(synced=False) as tx:
            self._charge(tx, "tokens", tokens, math.inf)
            self._charge(tx, "cost", round(cost * MICRO), math.inf)

    def spent(self) -> Today:
        with self._store.read() as tx:
            tokens, cost = (quotas.used(tx, ("unattended", name, self._next_midnight())) for name in ("tokens", "cost"))
        return Today(tokens, cost / MICRO)

    def _charge(self, tx: Transaction, name: str, amount: int, limit: float) -> bool:
        return quotas.charge(tx, ("unattended", name, self._midnight), amount, limit)[0]

    def _next_midnight(self) -> float:
        return (self._clock() // DAY + 1) * DAY
