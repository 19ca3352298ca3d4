"""Who is calling, and which projects are theirs."""

from collections.abc import Mapping
from dataclasses import dataclass

from afterwit.core.scope import Scope
from afterwit.server.refusals import Refusal
from afterwit.store.access import Credential, Role

ROLES: tuple[Role, ...] = ("reader", "writer", "admin")


@dataclass(frozen=True, slots=True)
class Org:
    """An org, as one caller stands in it."""

    id: str
    name: str
    role: Role
    actor: str
    """What the audit log calls the caller."""

    @classmethod
    def of_operator(cls, name: str) -> "Org":
        return cls(Scope(name, "any").org_id, name, "admin", "operator")

    def allows(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role) -> None:
        if not self.allows(role):
            raise Refusal(403, "no_access", f"This needs the role {role}, and you are a {self.role}. Ask an admin.")

    def to_dict(self) -> dict[str, str]:
        return {"org_id": self.id, "name": self.name, "role": self.role}


@dataclass(frozen=True, slots=True)
class Caller:
    credential: Credential
    email: str | None
    orgs: Mapping[str, Org]

    @property
    def service(self) -> bool:
        return self.credential.kind == "service"

    @property
    def id(self) -> str:
        return self.credential.user_id or self.credential.id

    def among(self, named: str | None) -> list[Org]:
        """The org with this id or name, or all. The refusal is the same whether or not such an org exists."""
        found = [org for org in self.orgs.values() if named in (None, org.id, org.name)]
        if not found:
            raise Refusal(403, "no_access", "You are not a member of that org. Ask one of its admins for an invite.")
        return found

    def org(self, named: str | None, role: Role) -> Org:
        """For what concerns a whole org, which a token for one project has no say in."""
        first, *others = self.among(named)
        if others:
            raise Refusal(400, "org_required", "You are in several orgs. Name one in the X-ACE-Org header.")
        first.require(role)
        if self.credential.project_id:
            raise Refusal(403, "no_access", "This token is for one project, and that concerns the whole org.")
        return first
