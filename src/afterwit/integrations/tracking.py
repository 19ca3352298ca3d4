"""Learning which episodes a piece of code started, whatever framework it used."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(slots=True)
class Tracked:
    user: str | None = None
    session: str | None = None
    ids: list[str] = field(default_factory=list)
    """The episodes of the block, in the order in which they started."""
    errors: list[Exception] = field(default_factory=list)
    """Afterwit's own failures, which the agent was spared."""

    @property
    def id(self) -> str | None:
        """The first episode, which is the outermost agent's. None if no recall succeeded."""
        return self.ids[0] if self.ids else None


_open: ContextVar[tuple[Tracked, ...]] = ContextVar("afterwit_tracked", default=())


@contextmanager
def track(*, user: str | None = None, session: str | None = None) -> Iterator[Tracked]:
    """Collect the episodes that this thread or task starts within the block, and file them under `user`."""
    outer = innermost()
    tracked = Tracked(outer.user if user is None else user, outer.session if session is None else session)
    token = _open.set((*_open.get(), tracked))
    try:
        yield tracked
    finally:
        _open.reset(token)


def blocks() -> tuple[Tracked, ...]:
    return _open.get()


def innermost() -> Tracked:
    return (_open.get() or (Tracked(),))[-1]
