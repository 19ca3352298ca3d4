"""Several writes as one transaction, for a caller that must commit something of its own with a use case's change."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from sqlalchemy import Connection


class Unit:
    """It begins at the first write, so whatever is prepared before that holds no lock."""

    def __init__(self, begin: Callable[[], AbstractContextManager[Connection]], stack: ExitStack) -> None:
        self._begin, self._stack = begin, stack
        self.connection: Connection | None = None
        self.committed: list[Callable[[], object]] = []
        self.ended: list[Callable[[], object]] = []

    def begun(self) -> Connection:
        if self.connection is None:
            self.connection = self._stack.enter_context(self._begin())
        return self.connection
