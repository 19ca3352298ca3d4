"""A request that is sent again with its `Idempotency-Key` gets the first reply, from any server."""

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from fastapi import Header

from afterwit.core import ids
from afterwit.core.text import digest
from afterwit.server.refusals import Refusal
from afterwit.store import Store, Transaction
from afterwit.store import access_receipts as receipts
from afterwit.store.access_receipts import Receipt

KEPT = timedelta(days=30)
LEASE = timedelta(seconds=30)
IdempotencyKey = Annotated[str | None, Header(alias="Idempotency-Key", max_length=255)]


def once_within(tx: Transaction, key: str | None, request: Any, action: Callable[[], Any]) -> tuple[Any, bool]:
    """For an action whose whole effect is in `tx`. Returns its JSON result, and whether that is an earlier one."""
    if not key:
        return action(), False
    receipt = _claim(tx, key, request)
    if receipt.reply:
        return receipt.reply[0], True
    result = action()
    receipts.save(tx, replace(receipt, reply=[result]))
    return result, False


def once(store: Store, key: str | None, request: Any, action: Callable[[], Any]) -> Any:
    """For an action with transactions of its own. If the server dies before the reply is kept, it runs again."""
    if not key:
        return action()
    with store.write(synced=False) as tx:
        receipt = _claim(tx, key, request)
        if receipt.reply:
            return receipt.reply[0]
        receipts.save(tx, receipt)
    try:
        result = action()
    except Exception:
        with store.write() as tx:
            receipts.drop(tx, receipt.id)
        raise
    with store.write() as tx:
        receipts.save(tx, replace(receipt, reply=[result]))
    return result


def _claim(tx: Transaction, key: str, request: Any) -> Receipt:
    fresh = Receipt(digest(key), digest(json.dumps(request, sort_keys=True)), [], ids.now())
    held = receipts.get(tx, fresh.id)
    if held is None:
        if fresh.id.endswith("00"):  # one key in 256 tidies up
            receipts.forget_before(tx, _ago(KEPT))
        return fresh
    if held.request != fresh.request:
        raise Refusal(422, "key_reused", "That Idempotency-Key came with another request before. Use a new one.")
    if not held.reply and held.created_at > _ago(LEASE):
        raise Refusal(503, "in_progress", "That request is under way. Send it again shortly.", {"Retry-After": "1"})
    return held if held.reply else fresh


def _ago(span: timedelta) -> str:
    return (datetime.now(UTC) - span).isoformat(timespec="microseconds")
