"""A request that is sent again with its `Idempotency-Key` gets the first reply, from any server."""

import json
from collections.abc import Callable
from datetime import timedelta
from typing import Annotated, Any

from fastapi import Header
from sqlalchemy import Connection

from afterwit.core import ids
from afterwit.core.errors import AfterwitError
from afterwit.core.text import digest
from afterwit.server.refusals import Refusal
from afterwit.store import Store, Transaction
from afterwit.store import access_receipts as receipts
from afterwit.store.access_receipts import Receipt

KEPT = timedelta(days=30)
IdempotencyKey = Annotated[str | None, Header(alias="Idempotency-Key", max_length=255)]


class _RepeatedError(Exception):
    def __init__(self, receipt: Receipt) -> None:
        self.receipt = receipt


def once(store: Store, key: str | None, request: Any, action: Callable[[], Any]) -> tuple[Any, bool]:
    """All that `action` writes commits with its receipt. Returns its JSON result, and whether it is a repeat."""
    name, asked = digest(key), key and digest(json.dumps(request, sort_keys=True))

    def stop_if_held(tx: Transaction) -> None:
        if held := receipts.get(tx, name):
            raise _RepeatedError(held)

    def claim(connection: Connection) -> None:
        if key:
            stop_if_held(store.locked(connection))

    try:
        try:
            with store.database.together(claim) as unit:
                result = action()
                if asked:
                    _keep(Transaction(unit.begun(), store.scope), Receipt(name, asked, [result], ids.now()))
        except AfterwitError:
            if key and not unit.connection:  # it may have been refused for what its first try did
                with store.read() as tx:
                    stop_if_held(tx)
            raise
    except _RepeatedError as repeated:
        return _reply(repeated.receipt, asked), True
    return result, False


def _keep(tx: Transaction, receipt: Receipt) -> None:
    receipts.save(tx, receipt)
    if receipt.id.endswith("00"):  # one key in 256 tidies up
        receipts.forget_before(tx, ids.ago(KEPT))


def _reply(held: Receipt, asked: str | None) -> Any:
    if not held.reply:
        raise Refusal(410, "reply_erased", "That request was carried out before, and its reply has been erased since.")
    if held.request != asked:
        raise Refusal(422, "key_reused", "That Idempotency-Key came with another request before. Use a new one.")
    return held.reply[0]
