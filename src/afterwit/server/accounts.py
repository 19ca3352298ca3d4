"""Handing out secrets, recognising them, and taking them back."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from afterwit.core import ids
from afterwit.core.errors import InputError, NotFoundError
from afterwit.core.scope import Scope
from afterwit.core.text import MAX_NAME_LENGTH, is_name
from afterwit.server.callers import Caller, Org
from afterwit.server.refusals import Refusal
from afterwit.store import Store, access
from afterwit.store.access import Connection, Credential, Entry, Kind, Listed, Role
from afterwit.store.database import Database

HOUR = 3_600
DAY = 24 * HOUR
MOST_DAYS = 3_650
TOUCH_SECONDS = 600
BEARERS: tuple[Kind, ...] = ("service", "access")
_PREFIXES = {"service": "ace_user_", "access": "ace_user_", "refresh": "ace_refresh_"}
"""The protocol's client takes no token that starts otherwise."""


@dataclass(frozen=True, slots=True)
class Issued:
    secret: str
    """Shown once."""
    credential: Credential

    def to_dict(self) -> dict[str, Any]:
        shown = ("id", "name", "org_id", "project_id", "role", "expires_at")
        return {"token": self.secret} | {name: getattr(self.credential, name) for name in shown}


def hashed(secret: str) -> str:
    """A secret has 256 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def label(text: str, what: str) -> str:
    if not is_name(text):
        raise InputError(f"{what} needs 1 to {MAX_NAME_LENGTH} printable characters.")
    return text.strip()


class Accounts:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self.database = database
        self.clock = clock
        self._creating = threading.Lock()

    def now(self, later: float = 0) -> str:
        return ids.stamp(self.clock() + later)

    @contextmanager
    def changing(self) -> Iterator[Connection]:
        with self.database.write() as connection:
            access.take_turn(connection)
            yield connection

    def mint(self, connection: Connection, kind: Kind, seconds: float | None, **fields: Any) -> Issued:
        secret = _PREFIXES.get(kind, "") + secrets.token_hex(32)
        credential = Credential(
            id=f"tok_{secrets.token_hex(8)}",
            hash=hashed(secret),
            kind=kind,
            created_at=self.now(),
            expires_at=None if seconds is None else self.now(seconds),
            **fields,
        )
        access.save(connection, credential)
        return Issued(secret, credential)

    def find(self, connection: Connection, secret: str, *kinds: Kind) -> Credential | None:
        """Whether or not it still holds."""
        return next((item for item in access.credentials(connection, hash=hashed(secret)) if item.kind in kinds), None)

    def caller(self, secret: str, kinds: Sequence[Kind] = BEARERS) -> Caller:
        with self.database.read() as connection:
            credential = self.find(connection, secret, *kinds)
            caller = self.holder(connection, self.require_valid(credential))
        if (caller.credential.used_at or "") < self.now(-TOUCH_SECONDS):
            with self.database.write(synced=False) as connection:
                access.touch(connection, caller.credential, self.now())
        return caller

    def require_valid(self, credential: Credential | None) -> Credential:
        if credential is None or credential.revoked_at:
            raise Refusal(401, "not_logged_in", "This token is unknown, or was revoked. Run `afterwit login`.")
        if not credential.holds(self.now()):
            said = "This token has expired. Run `afterwit login`, or ask an admin for a new one."
            raise Refusal(401, "token_expired", said, {"X-ACE-Token-Expired": "true"})
        return credential

    def holder(self, connection: Connection, credential: Credential) -> Caller:
        email, places = None, []
        if credential.user_id:
            email = access.email_of(connection, credential.user_id)
            places = [(it.org_id, it.role, it.email) for it in access.members(connection, user_id=credential.user_id)]
        elif credential.org_id and credential.role:
            places = [(credential.org_id, credential.role, f"{credential.name} ({credential.id})")]
        names = access.org_names(connection, [org for org, _, _ in places])
        return Caller(credential, email, {org: Org(org, names[org], role, actor) for org, role, actor in places})

    def issue_token(
        self,
        org: Org,
        project: str | None,
        role: Role,
        *,
        name: str = "service",
        days: float | None = None,
        most_projects: int | None = None,
    ) -> Issued:
        """A service token for the project of that name, or for all. The org and project are made if missing."""
        if days is not None and not 0 < days <= MOST_DAYS:
            raise InputError(f"A token lasts more than 0 days and at most {MOST_DAYS:,}, or else for ever.")
        name = label(name, "A token's name")
        project_id = None if project is None else self.project(org, project, most=most_projects).scope.project_id
        with self.changing() as connection:
            access.add_org(connection, org.id, org.name, self.now())
            fields = {"name": name, "org_id": org.id, "project_id": project_id, "role": role}
            issued = self.mint(connection, "service", days and days * DAY, **fields)
            self.note(connection, org, "token.issue", f"{issued.credential.id} as {role}", project_id)
        return issued

    def tokens(self, org: Org) -> list[dict[str, Any]]:
        """Service tokens, and the invites that are still open."""
        with self.database.read() as connection:
            invites = access.credentials(connection, kind="invite", org_id=org.id)
            found = access.credentials(connection, kind="service", org_id=org.id)
            names = {it.scope.project_id: it.scope.project for it in access.projects_of(connection, [org.id])}
        shown = ("id", "kind", "name", "role", "project_id", "created_at", "expires_at", "used_at", "revoked_at")
        return [
            {name: getattr(item, name) for name in shown}
            | {"project_name": names.get(item.project_id or ""), "active": item.holds(self.now())}
            for item in (*found, *(invite for invite in invites if invite.holds(self.now())))
        ]

    def revoke_token(self, org: Org, token_id: str) -> None:
        """A service token or an invite."""
        with self.changing() as connection:
            found = access.credentials(connection, id=token_id, org_id=org.id)
            if not found:
                raise NotFoundError(f"The org {org.name} has no token or invite with that id.")
            if access.revoke(connection, self.now(), id=token_id):
                self.note(connection, org, "token.revoke", token_id, found[0].project_id)

    def projects(self, caller: Caller, org: str | None = None, named: str | None = None) -> list[Listed]:
        with self.database.read() as connection:
            found = access.projects_of(connection, [each.id for each in caller.among(org)], named)
        return [item for item in found if caller.credential.project_id in (None, item.scope.project_id)]

    def project(self, org: Org, name: str, *, most: int | None = None) -> Listed:
        """The org's project with this id or name. It is made if it is missing, unless the org has `most` already."""
        with self._creating:
            with self.database.read() as connection:
                held = access.projects_of(connection, [org.id])
            for item in sorted(held, key=lambda item: item.scope.project_id != name):
                if name in (item.scope.project, item.scope.project_id):
                    return item
            scope = Scope(org.name, name)
            if most is not None and len(held) >= most:
                said = f"An org may have {most:,} projects. The server's operator can allow more."
                raise Refusal(409, "project_limit", said)
            Store(self.database, scope)
        with self.changing() as connection:
            self.note(connection, org, "project.create", name, scope.project_id)
            return next(item for item in access.projects_of(connection, [org.id], name) if item.scope == scope)

    def note(self, connection: Connection, org: Org, action: str, subject: str, project_id: str | None = None) -> None:
        access.save(connection, Entry(org.id, project_id, org.actor, action, subject[:500], self.now()))

    def audit(
        self, org: Org, project_id: str | None, limit: int, cursor: str | None = None
    ) -> tuple[list[Entry], str | None]:
        """A page of the log, newest first, and the cursor of the next."""
        entry_id, _, moment = (cursor or "").partition("_")
        with self.database.read() as connection:
            after = (f"{moment}+00:00", entry_id) if cursor else None
            found = access.entries(connection, org.id, project_id, limit + 1, after)
        last = found[limit - 1] if len(found) > limit else None
        return found[:limit], f"{last.id}_{last.created_at.removesuffix('+00:00')}" if last else None
