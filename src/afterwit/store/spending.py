"""What each run used of models, append-only."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from afterwit.core import ids
from afterwit.store.schema import spending
from afterwit.store.scope import Transaction


@dataclass(frozen=True, slots=True)
class Spent:
    kind: str
    model: str
    usage: Mapping[str, Any]
    created_at: str


def append(tx: Transaction, kind: str, model: str, usage: Mapping[str, Any]) -> None:
    tx.insert(spending, [{"id": ids.uuid(), "kind": kind, "model": model, "usage": usage, "created_at": ids.now()}])


def since(tx: Transaction, time: str) -> list[Spent]:
    query = tx.select(spending, *(spending.c[name] for name in Spent.__dataclass_fields__))
    return [Spent(*row) for row in tx.rows(query.where(spending.c.created_at >= time).order_by(spending.c.created_at))]
