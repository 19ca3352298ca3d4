"""What the gate gives a request, and the one way in which a request changes a project."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from afterwit.core.scope import Scope
from afterwit.project import Project
from afterwit.server import reviewers
from afterwit.server.accounts import Accounts
from afterwit.server.callers import Caller, Org
from afterwit.server.idempotency import once
from afterwit.store import audit
from afterwit.store.access import Role
from afterwit.workflows.workspace import Workspace

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Grant:
    """What one request may do, and to which project."""

    workspace: Workspace
    caller: Caller
    org: Org
    _accounts: Accounts

    @property
    def project(self) -> Project:
        return Project(self.workspace)

    @property
    def scope(self) -> Scope:
        return self.workspace.scope

    @property
    def role(self) -> Role:
        return self.org.role

    @property
    def actor(self) -> str:
        return self.org.actor

    @property
    def service(self) -> bool:
        """A program's token, whose traffic is end users' text."""
        return self.caller.service

    @property
    def may_review(self) -> bool:
        """An admin's token may, since it could invite someone who does."""
        return not self.service or self.role == "admin"

    def change(
        self, action: Callable[[], Value], key: str | None = None, request: object = None, *, audits: bool = True
    ) -> Value:
        """What `action` writes, its audit entry and the receipt for `key` commit together, or none does.

        Unless it `audits` itself, whatever it puts live is logged under the caller's name.
        """
        return self.change_once(action, key, request, audits=audits)[0]

    def change_once(
        self, action: Callable[[], Value], key: str | None, request: object, *, audits: bool
    ) -> tuple[Value, bool]:
        """The same, and whether the result is that of an earlier try."""
        caller = audit.Caller(None if audits else self.actor, None if self.may_review else reviewers.vet)

        def act() -> Value:
            with audit.on_behalf_of(caller):
                return action()

        return once(self.workspace.store, key, request, act)

    def audit(self, action: str, subject: object = "") -> None:
        """Within `change`. Erasing does not reach the log, so `subject` is ids and numbers, never users' text."""
        with self._accounts.database.write() as connection:
            self._accounts.note(connection, self.org, action, str(subject), self.scope.project_id)
