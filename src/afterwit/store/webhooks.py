"""Webhooks, which belong to the whole store, and the events that wait to be delivered to them."""

import time
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from sqlalchemy import Connection, func, or_, select

from afterwit.core import ids
from afterwit.store.schema import projects
from afterwit.store.schema.operations import deliveries, webhooks
from afterwit.store.scope import Transaction

Event = Literal[
    "playbook.rolled_back",
    "prompt.rolled_back",
    "experiment.rolled_back",
    "experiment.awaiting_approval",
    "lessons.awaiting_approval",
    "budget.spent",
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Webhook:
    id: str = field(default_factory=lambda: f"wh-{ids.uuid()[-12:]}")
    url: str = field(repr=False)
    secret: str = field(repr=False)
    only_org: str | None = None
    only_project: str | None = None
    events: list[str] = field(default_factory=list)
    """Empty for all."""
    created_at: str = field(default_factory=ids.now)


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str
    webhook_id: str
    event: str
    data: dict[str, Any]
    attempts: int
    created_at: str
    url: str = field(repr=False)
    secret: str = field(repr=False)


def announce(tx: Transaction, event: Event, **data: object) -> None:
    """Call it in the transaction of the cause. `data` holds ids, names and numbers, and never users' text."""
    listening = or_(webhooks.c.only_org.is_(None), webhooks.c.only_org == projects.c.org_id) & or_(
        webhooks.c.only_project.is_(None), webhooks.c.only_project == projects.c.id
    )
    hooks = tx.rows(tx.select(projects, webhooks.c.id, webhooks.c.events).join(webhooks, listening))
    row = {"id": ids.uuid(), "event": event, "data": data, "attempts": 0, "due_at": time.time()}
    wanted = (hook.id for hook in hooks if not hook.events or event in hook.events)
    tx.insert(deliveries, (row | {"webhook_id": hook, "created_at": ids.now()} for hook in wanted))


def due(tx: Transaction, now: float, limit: int) -> list[Delivery]:
    columns = (deliveries.c[name] for name in ("id", "webhook_id", "event", "data", "attempts", "created_at"))
    query = tx.select(deliveries, *columns, webhooks.c.url, webhooks.c.secret).where(deliveries.c.due_at <= now)
    query = query.join(webhooks, webhooks.c.id == deliveries.c.webhook_id)
    return [Delivery(*row) for row in tx.rows(query.order_by(deliveries.c.due_at).limit(limit))]


def delivered(tx: Transaction, done: Delivery) -> None:
    tx.delete(deliveries, deliveries.c.id == done.id, deliveries.c.webhook_id == done.webhook_id)


def failed(tx: Transaction, tried: Delivery, problem: str, again_at: float | None) -> None:
    """With no `again_at` it is set aside."""
    same = (deliveries.c.id == tried.id, deliveries.c.webhook_id == tried.webhook_id)
    tx.update(deliveries, *same, attempts=tried.attempts + 1, problem=problem, due_at=again_at)


def add(connection: Connection, webhook: Webhook) -> None:
    connection.execute(webhooks.insert(), asdict(webhook))


def listed(connection: Connection) -> list[Webhook]:
    return [Webhook(**row._asdict()) for row in connection.execute(select(webhooks).order_by(webhooks.c.created_at))]


def backlog(connection: Connection, webhook: str) -> tuple[int, int, str | None]:
    """How many events wait, how many are set aside, and what went wrong with the newest that failed."""
    own = deliveries.c.webhook_id == webhook
    total, waiting = connection.execute(select(func.count(), func.count(deliveries.c.due_at)).where(own)).one()
    problems = select(deliveries.c.problem).where(own, deliveries.c.problem.is_not(None))
    return waiting, total - waiting, connection.scalar(problems.order_by(deliveries.c.created_at.desc()).limit(1))


def retry(connection: Connection, webhook: str) -> int:
    own = deliveries.update().where(deliveries.c.webhook_id == webhook)
    return connection.execute(own.values(attempts=0, due_at=time.time())).rowcount


def remove(connection: Connection, webhook: str) -> None:
    connection.execute(deliveries.delete().where(deliveries.c.webhook_id == webhook))
    connection.execute(webhooks.delete().where(webhooks.c.id == webhook))
