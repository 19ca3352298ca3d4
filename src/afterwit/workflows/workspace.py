"""One open project: its settings, its store, and its live playbook in memory."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from afterwit import identity, settings
from afterwit.coldstart import spool
from afterwit.coldstart.glance import Glance
from afterwit.core.errors import AfterwitError, RunError, first_line
from afterwit.core.scope import Scope
from afterwit.core.state import State
from afterwit.embeddings import open_embedder
from afterwit.recall import Index
from afterwit.redaction import Redactor, own_keys
from afterwit.settings import Settings
from afterwit.workflows.index.candidate import CandidateIndex
from afterwit.workflows.index.live import LiveIndex

if TYPE_CHECKING:
    from afterwit.store import Database, Store, Transaction


def location(home: Path, chosen: Settings) -> Path | str:
    return chosen.database_url or home / "afterwit.db"


def open_database(home: Path, where: Path | str) -> "Database":
    from afterwit.store import Database

    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise RunError(f"{home} cannot be made: {first_line(error)}. Set AFTERWIT_HOME.") from error
    return Database(where)


class Workspace:
    """Safe to share between threads. The store is opened, and its library imported, on first use.

    A `shared` database is that of many workspaces, and stays open when this one closes.
    With `folder`, the project has a store of its own there, whatever the settings name.
    """

    def __init__(
        self,
        home: Path | None,
        arguments: Mapping[str, Any],
        shared: "Database | None" = None,
        *,
        folder: Path | None = None,
    ) -> None:
        self.shared = shared
        self.home = home or settings.default_home()
        self.arguments = arguments
        first = settings.load(self.home, arguments, remembered={} if shared else identity.binding(Path.cwd()))
        name = identity.default_project(Path.cwd()) if first.project is None else first.project
        self.scope = Scope(first.org, name)
        self.database = folder / "afterwit.db" if folder else location(self.home, first)
        self.folder = folder or self.home / "projects" / self.scope.project_id
        self.names_server = bool(first.server_url or first.token)
        self.live = LiveIndex(self)
        self._candidate = CandidateIndex(self)
        self.glance = None if isinstance(self.database, str) else Glance(self.database, self.scope.project_id)
        self._store: Store | None = None
        self._lock = threading.Lock()

    @property
    def store(self) -> "Store":
        with self._lock:
            if self._store is None:
                from afterwit.store import Store

                self._store = Store(self.shared or open_database(self.home, self.database), self.scope)
            return self._store

    def state(self) -> State:
        return self._row()[0]

    def settings(self, overrides: Mapping[str, Any] | None = None) -> Settings:
        return settings.load(self.home, self.arguments, overrides or {}, remembered=self._row()[1])

    def redactor(self, chosen: Settings | None = None, *, traffic: bool = False) -> Redactor:
        """Every text loses its secrets on its way in, our own keys among them; `traffic` loses personal data too."""
        chosen = chosen or self.settings()
        return Redactor(
            personal=traffic and chosen.redact_personal,
            values=own_keys(chosen.api_key, chosen.token),
            patterns=chosen.redact_patterns,
        )

    def playbook(self, chosen: Settings, version: int | None = None) -> tuple[int, Index]:
        """A version's number and index. The live one is checked against the store at every call."""
        embedder = open_embedder(chosen.embedder)
        state, index = self.live.current(embedder)
        if version is None or version == state.live_version:
            return state.live_version, index
        return version, self._candidate.index(state, index, version)

    @contextmanager
    def write_with_spool(self) -> Iterator["Transaction"]:
        """A write transaction in which every search that was logged so far, by any process, is an episode."""
        from afterwit.workflows.experiments import arms

        with self.store.write() as tx:
            waiting = spool.waiting(self.folder / "spool")
            arms.admit(tx, list(waiting.values()))
            yield tx
        for path in waiting:
            self.store.database.afterwards(partial(path.unlink, missing_ok=True))

    def prepare_if_changed(self, since: State) -> None:
        """The change is stored already. If indexing fails, as it does offline, the next search will say why."""
        with suppress(AfterwitError):
            if self.state() != since:
                self.playbook(self.settings())

    def close(self) -> None:
        self.live.save()
        if self.glance:
            self.glance.close()
        if self._store and not self.shared:
            self._store.database.close()

    def _row(self) -> tuple[State, dict[str, Any]]:
        if self.glance and not (self.shared and self.shared.uncommitted) and (row := self.glance()):
            return row
        from afterwit.store import projects

        with self.store.read() as tx:
            return projects.state(tx), projects.settings(tx)
