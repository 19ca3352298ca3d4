"""The reply that each idempotency key got."""

from dataclasses import asdict, dataclass
from typing import Any

from afterwit.store.schema.access import receipts
from afterwit.store.scope import Transaction


@dataclass(frozen=True, slots=True)
class Receipt:
    id: str
    request: str
    reply: list[Any]
    """Its one result, or nothing after an erase."""
    created_at: str


def get(tx: Transaction, key: str) -> Receipt | None:
    query = tx.select(receipts, *(receipts.c[name] for name in Receipt.__dataclass_fields__))
    return next((Receipt(*row) for row in tx.rows(query.where(receipts.c.id == key))), None)


def save(tx: Transaction, receipt: Receipt) -> None:
    tx.insert(receipts, [asdict(receipt)])


def forget_before(tx: Transaction, moment: str) -> None:
    tx.delete(receipts, receipts.c.created_at < moment)
