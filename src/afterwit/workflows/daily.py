"""What unattended work may spend in a day. It is counted in the store, so it holds across processes and restarts."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from afterwit.models import BudgetError
from afterwit.settings import Settings
from afterwit.store import Transaction, quotas, webhooks
from afterwit.store.database import fenced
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
        self.refusal: DailyBudgetError | None = None
        """Why the last call was refused, if it was."""

    def reserve(self, tokens: int, cost: float) -> None:
        self._midnight, chosen = self._next_midnight(), self._chosen
        with self._store.write() as tx:
            if not self._charge(tx, "tokens", tokens, chosen.daily_tokens):
                self.refusal = DailyBudgetError("tokens", chosen.daily_tokens)
            elif not self._charge(tx, "cost", round(cost * MICRO), chosen.daily_cost * MICRO):
                self._charge(tx, "tokens", -tokens, math.inf)
                self.refusal = DailyBudgetError("cost", chosen.daily_cost)
            else:
                self.refusal = None
        if self.refusal:
            raise self.refusal

    def adjust(self, tokens: int, cost: float) -> None:
        with fenced(None), self._store.write(synced=False) as tx:  # it is spent, whoever holds the turn now
            self._charge(tx, "tokens", tokens, math.inf)
            self._charge(tx, "cost", round(cost * MICRO), math.inf)

    def announce(self, tx: Transaction) -> None:
        """When a run ends on a refusal, and once a day. One that is refused only while calls are in flight goes on."""
        if self.refusal and self._charge(tx, "announced", 1, 1):
            name = f"daily_{self.refusal.limit}"
            webhooks.announce(tx, "budget.spent", setting=name, limit=getattr(self._chosen, name))

    def spent(self) -> Today:
        with self._store.read() as tx:
            tokens, cost = (quotas.used(tx, ("unattended", name, self._next_midnight())) for name in ("tokens", "cost"))
        return Today(tokens, cost / MICRO)

    def _charge(self, tx: Transaction, name: str, amount: int, limit: float) -> bool:
        return quotas.charge(tx, ("unattended", name, self._midnight), amount, limit)[0]

    def _next_midnight(self) -> float:
        return (self._clock() // DAY + 1) * DAY
