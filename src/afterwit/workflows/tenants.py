"""The many projects of one store, for a server or a worker."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from afterwit import settings
from afterwit.core.scope import Scope
from afterwit.workflows.workspace import Workspace, location, open_database


class Tenants:
    """One pool of connections, and a workspace for each project in use. Safe to share between threads."""

    def __init__(self, home: Path | None = None, arguments: Mapping[str, Any] | None = None) -> None:
        self.home = home or settings.default_home()
        self._arguments = arguments or {}
        self.settings = settings.load(self.home, self._arguments)
        self.database = open_database(self.home, location(self.home, self.settings))
        self._open: dict[Scope, Workspace] = {}
        self._lock = threading.Lock()

    def workspace(self, scope: Scope) -> Workspace:
        """The project is created if it is missing."""
        with self._lock:
            if scope not in self._open:
                named = {**self._arguments, "org": scope.org, "project": scope.project}
                self._open[scope] = Workspace(self.home, named, self.database)
            return self._open[scope]

    def close(self) -> None:
        for workspace in self._open.values():
            workspace.close()
        self.database.close()
