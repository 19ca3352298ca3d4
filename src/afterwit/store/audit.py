"""Who is changing what is served. The log's entry is written here, in the transaction of the change.

Only a server and a worker say who they are, so a local project keeps no log: its history is one.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from afterwit.core import ids
from afterwit.core.lessons import Lesson
from afterwit.store.schema.access import audit
from afterwit.store.scope import Transaction

MOST_NAMED = 20
SUBJECT_LENGTH = 500
Vet = Callable[[Lesson | None, Lesson | None], None]
"""Given a lesson before and after a change, it raises if the caller may not make that."""
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Caller:
    name: str | None
    """None if it writes an entry of its own."""
    vet: Vet | None = None


_process: ContextVar[str | None] = ContextVar("process", default=None)
_caller: ContextVar[Caller | None] = ContextVar("caller", default=None)


@contextmanager
def _set(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def acting_as(process: str) -> AbstractContextManager[None]:
    """What changes in the block, and in the tasks that it starts, is logged under this name."""
    return _set(_process, process)


def on_behalf_of(caller: Caller | None) -> AbstractContextManager[None]:
    """None is for a decision that evidence makes, whoever's request brought the last of it."""
    return _set(_caller, caller)


def vetting() -> Vet | None:
    return caller.vet if (caller := _caller.get()) else None


def note(tx: Transaction, action: str, **subject: object) -> None:
    """Erasing does not reach the log, so `subject` is ids and numbers, never users' text."""
    if actor := caller.name if (caller := _caller.get()) else _process.get():
        said = " ".join(f"{name}={value}" for name, value in subject.items() if value is not None)
        entry = {"id": ids.uuid(), "actor": actor, "action": action, "subject": said[:SUBJECT_LENGTH]}
        tx.insert(audit, [entry | {"created_at": ids.now()}])
