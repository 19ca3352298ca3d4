"""Quotas of tools and daily budgets, counted in the store so that every process shares them."""

import time

from sqlalchemy import func, select

from afterwit.core.text import digest
from afterwit.store.schema import orgs, projects, quotas
from afterwit.store.scope import Transaction

Account = tuple[str, str, float] | tuple[str, float]
"""Its names, and when it expires. A tool's has two names and a budget's one, so a tenant cannot name a budget."""


def charge(tx: Transaction, account: Account, amount: int, limit: float) -> tuple[bool, int]:
    """Add `amount`, which may be negative, unless the total would pass `limit`. Returns whether, and the total."""
    key = digest(*account)  # a caller's name may be personal data
    held = tx.scalar(tx.select(quotas, quotas.c.used).where(quotas.c.account == key))
    if held is None:
        tx.delete(quotas, quotas.c.expires_at < time.time())
    total = max(0, (held or 0) + amount)
    if total > limit:
        return False, held or 0
    tx.insert(quotas, [{"account": key, "used": total, "expires_at": account[-1]}], replacing=("used",))
    return True, total


def used(tx: Transaction, account: Account) -> int:
    return tx.scalar(tx.select(quotas, quotas.c.used).where(quotas.c.account == digest(*account))) or 0


def used_in_org(tx: Transaction, org_id: str, account: Account) -> int:
    """By all of the org's projects. Those that ask take turns, so the answer lasts until `tx` commits."""
    tx.scalar(select(orgs.c.id).where(orgs.c.id == org_id).with_for_update(key_share=True))
    ours = quotas.c.project_id.in_(select(projects.c.id).where(projects.c.org_id == org_id))
    return int(tx.scalar(select(func.sum(quotas.c.used)).where(ours, quotas.c.account == digest(*account))) or 0)
