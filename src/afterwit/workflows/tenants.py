"""The many projects of one store, for a server or a worker."""

import threading
from collections import OrderedDict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from afterwit import settings
from afterwit.core.scope import Scope
from afterwit.workflows.workspace import Workspace, location, open_database

MOST_OPEN = 128


class Tenants:
    """One pool of connections, and a workspace for each project in use. Safe to share between threads.

    Past `most_open`, the project that was used longest ago gives up its index. Whoever still holds its
    workspace can go on using it.
    """

    def __init__(
        self, home: Path | None = None, arguments: Mapping[str, Any] | None = None, *, most_open: int = MOST_OPEN
    ) -> None:
        self.home = home or settings.default_home()
        self._arguments = arguments or {}
        self.settings = settings.load(self.home, self._arguments)
        self.database = open_database(self.home, location(self.home, self.settings))
        self._most_open = most_open
        self._open: OrderedDict[Scope, Workspace] = OrderedDict()
        self._lock = threading.Lock()

    def open_count(self) -> int:
        return len(self._open)

    def if_open(self, scope: Scope) -> Workspace | None:
        """This never waits for the store, so an event loop may call it."""
        with self._lock:
            if scope in self._open:
                self._open.move_to_end(scope)
            return self._open.get(scope)

    def workspace(self, scope: Scope) -> Workspace:
        """The project is created if it is missing."""
        if found := self.if_open(scope):
            return found
        opened = Workspace(self.home, {**self._arguments, "org": scope.org, "project": scope.project}, self.database)
        opened.store  # noqa: B018 - this creates it
        with self._lock:
            found = self._open.setdefault(scope, opened)
            idle = self._open.popitem(last=False)[1] if len(self._open) > self._most_open else None
        if idle:
            idle.close()
        return found

    def close(self) -> None:
        with self._lock:
            workspaces = list(self._open.values())
            self._open.clear()
        for workspace in workspaces:
            workspace.close()
        self.database.close()
