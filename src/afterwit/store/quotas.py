"""Quotas of tools and daily budgets, counted in the store so that every process shares them."""

import time

from afterwit.core.text import digest
from afterwit.store.schema import quotas
from afterwit.store.scope import Transaction


def charge(tx: Transaction, account: tuple[str, str, float], amount: int, limit: float) -> tuple[bool, int]:
    """Add `amount`, which may be negative, unless the total would pass `limit`. Returns whether, and the total."""
    key = digest(*account)  # a caller's name may be personal data
    held = tx.scalar(tx.select(quotas, quotas.c.used).where(quotas.c.account == key))
    if held is None:
        tx.delete(quotas, quotas.c.expires_at < time.time())
    total = max(0, (held or 0) + amount)
    if total > limit:
        return False, held or 0
    tx.insert(quotas, [{"account": key, "used": total, "expires_at": account[2]}], replacing=("used",))
    return True, total


def used(tx: Transaction, account: tuple[str, str, float]) -> int:
    return tx.scalar(tx.select(quotas, quotas.c.used).where(quotas.c.account == digest(*account))) or 0
