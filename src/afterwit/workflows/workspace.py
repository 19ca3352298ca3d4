"""One open project: its settings, its store, and its live playbook in memory."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from afterwit import identity, settings
from afterwit.core.errors import RunError, first_line
from afterwit.core.scope import Scope
from afterwit.embeddings import open_embedder
from afterwit.recall import Index
from afterwit.redaction import Redactor
from afterwit.settings import Settings
from afterwit.store import Database, Store, lessons, projects
from afterwit.workflows.vectors import RememberingEmbedder

LEAST_KEY_LENGTH = 16


class Workspace:
    """Safe to share between threads."""

    def __init__(self, home: Path | None, arguments: Mapping[str, Any]) -> None:
        self.home = home or settings.default_home()
        self._arguments = arguments
        first = settings.load(self.home, arguments)
        name = identity.default_project(Path.cwd()) if first.project is None else first.project
        self.scope = Scope(first.org, name)
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise RunError(f"{self.home} cannot be made: {first_line(error)}. Set AFTERWIT_HOME.") from error
        self.store = Store(Database(first.database_url or self.home / "afterwit.db"), self.scope)
        self._lock = threading.Lock()
        self._live: tuple[projects.State, Index] | None = None

    def settings(self, overrides: Mapping[str, Any] | None = None) -> Settings:
        with self.store.read() as tx:
            remembered = projects.settings(tx)
        return settings.load(self.home, self._arguments, overrides or {}, remembered=remembered)

    def redactor(self, chosen: Settings | None = None) -> Redactor:
        """For secrets, which are taken out of every text on its way in. Our own keys count among them."""
        keys = [value for name, value in os.environ.items() if name.endswith("_API_KEY")]
        keys.append((chosen or self.settings()).api_key or "")
        return Redactor(values=[key for key in keys if len(key) >= LEAST_KEY_LENGTH])

    def playbook(self, chosen: Settings, version: int | None = None) -> tuple[int, Index]:
        """A version's number and index. The live one is checked against the store at every call."""
        embedder = open_embedder(chosen.embedder)
        with self._lock:
            with self.store.read() as tx:
                state = projects.state(tx)
                live = version in (None, state.live_version)
                known, index = self._live if self._live and live else (None, Index(embedder))
                if known is None or known.erasures != state.erasures or index.embedder is not embedder:
                    index, gone = Index(embedder), []
                    changed = lessons.current(tx) if live else lessons.in_version(tx, version or 0)
                elif known.playbook_clock != state.playbook_clock:
                    gone = lessons.changed_since(tx, known.playbook_clock)
                    changed = lessons.current(tx, gone)
                else:
                    return state.live_version, index
            remembering = RememberingEmbedder(self.store, embedder)
            index = index.revised(changed, gone=gone, embedder=remembering)
            remembering.save()
            if live:
                self._live = state, index
        return state.live_version if version is None else version, index

    def close(self) -> None:
        self.store.database.close()
