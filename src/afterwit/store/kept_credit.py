"""The credit that expired episodes gave, kept so that the counters can still be made again."""

from collections import defaultdict
from collections.abc import Mapping

from afterwit.store.schema.work import kept_credit
from afterwit.store.scope import Transaction

Moves = Mapping[str, Mapping[str, float]]


def moves(tx: Transaction) -> Moves:
    """By lesson and counter."""
    kept: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for row in tx.rows(tx.select(kept_credit)):
        kept[row.lesson_id][row.counter] = row.amount
    return kept


def add(tx: Transaction, more: Moves) -> None:
    kept = moves(tx)
    rows = (
        {"lesson_id": lesson, "counter": counter, "amount": int(kept.get(lesson, {}).get(counter, 0) + amount)}
        for lesson, move in more.items()
        for counter, amount in move.items()
    )
    tx.insert(kept_credit, rows, replacing=("amount",))
