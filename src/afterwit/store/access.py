"""Users, members, credentials and the audit log. These span projects, so they take a bare connection."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from sqlalchemy import Connection, Table, select, tuple_
from sqlalchemy.dialects import postgresql, sqlite

from afterwit.core import ids
from afterwit.core.scope import Scope
from afterwit.store.schema import access as tables
from afterwit.store.schema import orgs, projects

Role = Literal["reader", "writer", "admin"]
Kind = Literal["service", "access", "refresh", "browser", "invite", "link", "device"]
__all__ = ["Connection"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Credential:
    """Any secret that the server has handed out. Only its hash is kept."""

    id: str
    hash: str
    kind: Kind
    created_at: str
    name: str = ""
    user_id: str | None = None
    org_id: str | None = None
    project_id: str | None = None
    role: Role | None = None
    device_id: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    expires_at: str | None = None
    used_at: str | None = None
    revoked_at: str | None = None

    def holds(self, now: str) -> bool:
        return not self.revoked_at and (self.expires_at is None or now < self.expires_at)


@dataclass(frozen=True, slots=True)
class Member:
    org_id: str
    user_id: str
    email: str
    role: Role
    created_at: str


@dataclass(frozen=True, slots=True)
class Device:
    user_id: str
    id: str
    name: str
    clients: list[str]
    created_at: str
    used_at: str


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of the audit log."""

    org_id: str
    project_id: str | None
    actor: str
    action: str
    subject: str
    created_at: str
    id: str = field(default_factory=ids.uuid)


@dataclass(frozen=True, slots=True)
class Listed:
    scope: Scope
    created_at: str


_TABLES: dict[type, Table] = {
    Credential: tables.credentials,
    Member: tables.members,
    Device: tables.devices,
    Entry: tables.audit,
}


def save(connection: Connection, record: Credential | Member | Device | Entry) -> None:
    table, values = _TABLES[type(record)], asdict(record)
    statement = _insert(connection, table).values(values)
    connection.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values))


def credentials(connection: Connection, **equal: Any) -> list[Credential]:
    return [Credential(**row) for row in _rows(connection, tables.credentials, equal)]


def members(connection: Connection, **equal: Any) -> list[Member]:
    return [Member(**row) for row in _rows(connection, tables.members, equal)]


def devices(connection: Connection, **equal: Any) -> list[Device]:
    return [Device(**row) for row in _rows(connection, tables.devices, equal)]


def take_turn(connection: Connection) -> None:
    """Changes of access are rare and short, so they run one at a time, as all of SQLite's writes do."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql("LOCK TABLE members IN SHARE ROW EXCLUSIVE MODE")


def revoke(connection: Connection, now: str, **equal: Any) -> int:
    table = tables.credentials
    return connection.execute(table.update().filter_by(revoked_at=None, **equal).values(revoked_at=now)).rowcount


def touch(connection: Connection, credential: Credential, now: str) -> None:
    connection.execute(tables.credentials.update().filter_by(id=credential.id).values(used_at=now))
    if credential.device_id:
        device = tables.devices.update().filter_by(user_id=credential.user_id, id=credential.device_id)
        connection.execute(device.values(used_at=now))


def forget_expired(connection: Connection, before: str) -> None:
    """Service tokens stay, so that a list of them says what became of each."""
    table = tables.credentials
    connection.execute(table.delete().where(table.c.kind != "service", table.c.expires_at < before))


def remove(connection: Connection, record: Member | Device) -> None:
    table = _TABLES[type(record)]
    connection.execute(table.delete().where(*(column == getattr(record, column.name) for column in table.primary_key)))


def add_user(connection: Connection, user_id: str, email: str, now: str) -> None:
    connection.execute(tables.users.insert().values(id=user_id, email=email, created_at=now))


def email_of(connection: Connection, user_id: str) -> str:
    return str(connection.scalar(select(tables.users.c.email).filter_by(id=user_id)))


def add_org(connection: Connection, org_id: str, name: str, now: str) -> None:
    connection.execute(_insert(connection, orgs).values(id=org_id, name=name, created_at=now).on_conflict_do_nothing())


def org_names(connection: Connection, org_ids: Sequence[str] | None) -> dict[str, str]:
    """With None, of all."""
    query = select(orgs.c.id, orgs.c.name).where(*([] if org_ids is None else [orgs.c.id.in_(org_ids)]))
    return {row.id: row.name for row in connection.execute(query)}


def projects_of(connection: Connection, org_ids: Sequence[str], named: str | None = None) -> list[Listed]:
    """By name. `named` is an id or a name."""
    query = select(orgs.c.name, projects.c.name, projects.c.created_at).join_from(projects, orgs)
    query = query.where(projects.c.org_id.in_(org_ids)).order_by(orgs.c.name, projects.c.name)
    if named is not None:
        query = query.where((projects.c.id == named) | (projects.c.name == named))
    return [Listed(Scope(org, name), created) for org, name, created in connection.execute(query)]


def entries(
    connection: Connection, org_id: str, project_id: str | None, limit: int, after: tuple[str, str] | None
) -> list[Entry]:
    """Newest first. `after` is the time and id of the entry that the last page ended with."""
    table = tables.audit
    query = select(table).filter_by(org_id=org_id, **({"project_id": project_id} if project_id else {}))
    if after:
        query = query.where(tuple_(table.c.created_at, table.c.id) < after)
    query = query.order_by(table.c.created_at.desc(), table.c.id.desc()).limit(limit)
    return [Entry(**row._asdict()) for row in connection.execute(query)]


def _rows(connection: Connection, table: Table, equal: dict[str, Any]) -> list[dict[str, Any]]:
    """Oldest first."""
    query = select(table).filter_by(**equal).order_by(table.c.created_at, *table.primary_key)
    return [row._asdict() for row in connection.execute(query)]


def _insert(connection: Connection, table: Table) -> Any:
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
