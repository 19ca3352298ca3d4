"""A project's own row: its live pointer, clocks, task and settings."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from afterwit.core.state import State
from afterwit.core.task import Task
from afterwit.store.schema import projects
from afterwit.store.scope import Transaction


def state(tx: Transaction) -> State:
    columns = (projects.c[name] for name in State.__dataclass_fields__)
    return State(*tx.rows(tx.select(projects, *columns))[0])


def task(tx: Transaction) -> Task | None:
    stored = tx.scalar(tx.select(projects, projects.c.task))
    if stored is None:
        return None
    fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
    return Task(**fields)


def save_task(tx: Transaction, task: Task | None) -> None:
    tx.update(projects, task=task and asdict(task))


def settings(tx: Transaction) -> dict[str, Any]:
    return dict(tx.scalar(tx.select(projects, projects.c.settings)))


def save_settings(tx: Transaction, changes: Mapping[str, Any]) -> None:
    """A value of None removes the setting."""
    merged = settings(tx) | dict(changes)
    tx.update(projects, settings={name: value for name, value in merged.items() if value is not None})
