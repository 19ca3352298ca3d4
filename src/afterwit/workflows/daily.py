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
PROJECTS_WORTH = 10
"""An org's budget, unless one is set."""


class DailyBudgetError(BudgetError):
    def __init__(self, limit: Literal["tokens", "cost"], value: float, *, of_org: bool = False) -> None:
        super().__init__(limit, value)
        self.setting, self.value = f"{'org_' if of_org else ''}daily_{limit}", value
        self.args = (f"Today's budget is spent ({self.setting} is {value:,}). Work goes on at midnight UTC.",)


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
        self._midnight = self._next_midnight()
        with self._store.write() as tx:
            self.refusal = self._refusal(tx, "tokens", tokens) or self._refusal(tx, "cost", round(cost * MICRO))
            if not self.refusal:
                self._spend(tx, tokens, cost)
        if self.refusal:
            raise self.refusal

    def adjust(self, tokens: int, cost: float) -> None:
        with fenced(None), self._store.write(synced=False) as tx:  # it is spent, whoever holds the turn now
            self._spend(tx, tokens, cost)

    def announce(self, tx: Transaction) -> None:
        """When a run ends on a refusal, and once a day. One that is refused only while calls are in flight goes on."""
        if self.refusal and self._charge(tx, "announced", 1, 1):
            webhooks.announce(tx, "budget.spent", setting=self.refusal.setting, limit=self.refusal.value)

    def spent(self) -> Today:
        with self._store.read() as tx:
            tokens, cost = (quotas.used(tx, (name, self._next_midnight())) for name in ("tokens", "cost"))
        return Today(tokens, cost / MICRO)

    def _refusal(self, tx: Transaction, name: Literal["tokens", "cost"], amount: int) -> DailyBudgetError | None:
        account, unit = (name, self._midnight), MICRO if name == "cost" else 1
        own, whole = getattr(self._chosen, f"daily_{name}"), getattr(self._chosen, f"org_daily_{name}")
        whole = PROJECTS_WORTH * own if whole is None else whole
        if quotas.used(tx, account) + amount > own * unit:
            return DailyBudgetError(name, own)
        if quotas.used_in_org(tx, self._store.scope.org_id, account) + amount > whole * unit:
            return DailyBudgetError(name, whole, of_org=True)
        return None

    def _spend(self, tx: Transaction, tokens: int, cost: float) -> None:
        self._charge(tx, "tokens", tokens, math.inf)
        self._charge(tx, "cost", round(cost * MICRO), math.inf)

    def _charge(self, tx: Transaction, name: str, amount: int, limit: float) -> bool:
        return quotas.charge(tx, (name, self._midnight), amount, limit)[0]

    def _next_midnight(self) -> float:
        return (self._clock() // DAY + 1) * DAY
