"""Charges a call to its rate limits and its caller's quota, and refunds it if it never ran."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from afterwit.kernel.buckets import TokenBucket, take_from_all
from afterwit.kernel.call import Call
from afterwit.kernel.callbacks import consult
from afterwit.kernel.execution.runner import GRACE_SECONDS, Runner
from afterwit.kernel.failures import CallError, refusal
from afterwit.kernel.policy import Quota
from afterwit.kernel.quotas import Account, MemoryQuotas, QuotaStore

log = logging.getLogger("afterwit.kernel")


class Allowance:
    """A quota as it applies to one tool."""

    def __init__(self, quota: Quota, scope: str, cost: int, store: QuotaStore, runner: Runner) -> None:
        self.cost = cost
        self._quota = quota
        self._scope = scope
        self._store = store
        self._runner = runner

    async def reserve(self, call: Call, deadline: float) -> Account:
        now, period, caller = call.clock.wall(), self._quota.period, call.caller or ""
        account = Account(self._scope, caller, (now // period + 1) * period)
        limit = self._quota.limit_for(caller)
        reserve = partial(self._store.reserve, account, self.cost, limit)
        granted, used = await self._ask(reserve, call, deadline)
        call.quota_remaining = max(0, limit - used)
        if not granted:
            message = f"This caller has used {used} of its quota of {limit}, and the call costs {self.cost}."
            raise refusal("quota.exceeded", message, account.expires_at - now if self.cost <= limit else None)
        return account

    async def refund(self, call: Call, account: Account) -> None:
        refund = partial(self._store.refund, account, self.cost)
        try:
            await self._ask(refund, call, call.clock.now() + max(call.remaining, GRACE_SECONDS))
        except CallError as error:
            log.warning("A refund to %r was not confirmed: %s", account.caller, error)
        else:
            call.quota_consumed = 0
            call.quota_remaining = (call.quota_remaining or 0) + self.cost

    async def _ask(self, work: Callable[[], Any], call: Call, deadline: float) -> Any:
        if type(self._store) is MemoryQuotas:
            return work()
        return await consult(self._runner, work, call, deadline)


async def charge(
    call: Call, buckets: Sequence[TokenBucket], allowance: Allowance | None, deadline: float
) -> Account | None:
    """Pay for the call in full, or raise and pay nothing."""
    take_from_all(buckets)
    try:
        return await allowance.reserve(call, deadline) if allowance else None
    except BaseException:
        _give_back(buckets)
        raise


async def refund(
    call: Call, buckets: Sequence[TokenBucket], allowance: Allowance | None, account: Account | None
) -> None:
    _give_back(buckets)
    if allowance and account:
        await allowance.refund(call, account)
    else:
        call.quota_consumed = 0


def _give_back(buckets: Sequence[TokenBucket]) -> None:
    for bucket in buckets:
        bucket.give_back()
