"""Running an org: its projects, members, service tokens and audit log."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from afterwit.server import people
from afterwit.server.callers import Org
from afterwit.server.gate import Admin, Gated, address_of, requires_in_org
from afterwit.server.paging import Cursor, Limit, Paging
from afterwit.server.routes.auth import project_json
from afterwit.store.access import Entry, Role

router = APIRouter(prefix="/api/v1", tags=["Orgs"])
OrgAdmin = Annotated[Org, Depends(requires_in_org("admin"))]


class NewProject(BaseModel):
    name: str


class NewRole(BaseModel):
    role: Role


class NewInvite(NewRole):
    email: str


class NewToken(NewRole):
    project: str | None = Field(description="A project's name or id. It is made if missing. Null is every project.")
    name: str = "service"
    days: float | None = Field(None, description="Until it expires. Null is never.")


@router.post("/projects")
def create_project(
    gate: Gated, org: Annotated[Org, Depends(requires_in_org("writer"))], body: NewProject
) -> dict[str, str]:
    """Asking for one that exists gives it."""
    return project_json(gate.accounts.project(org, body.name, most=gate.limits.projects))


@router.get("/org/members")
def list_members(gate: Gated, org: OrgAdmin, paging: Paging) -> dict[str, Any]:
    return paging("members", [asdict(member) for member in people.members(gate.accounts, org)])


@router.patch("/org/members/{member}")
def change_role(gate: Gated, org: OrgAdmin, member: str, body: NewRole) -> dict[str, Any]:
    """`member` is a user's id or address."""
    changed = people.change(gate.accounts, org, member, body.role)
    gate.forget()
    return asdict(changed)


@router.delete("/org/members/{member}")
def remove_member(gate: Gated, org: OrgAdmin, member: str) -> dict[str, Any]:
    removed = people.change(gate.accounts, org, member, None)
    gate.forget()
    return asdict(removed)


@router.post("/org/invites")
def invite(request: Request, gate: Gated, org: OrgAdmin, body: NewInvite) -> dict[str, Any]:
    """No mail is sent: pass the link on yourself. It works once."""
    issued = people.invite(gate.accounts, org, body.email, body.role)
    held = issued.credential
    return {"id": held.id, "url": people.url(address_of(request), issued.secret), "expires_at": held.expires_at}


@router.get("/org/tokens")
def list_tokens(gate: Gated, org: OrgAdmin, paging: Paging) -> dict[str, Any]:
    """Service tokens and open invites, without their secrets."""
    return paging("tokens", gate.accounts.tokens(org))


@router.post("/org/tokens")
def issue_token(gate: Gated, org: OrgAdmin, body: NewToken) -> dict[str, Any]:
    """The token is shown this once."""
    return gate.accounts.issue_token(
        org, body.project, body.role, name=body.name, days=body.days, most_projects=gate.limits.projects
    ).to_dict()


@router.delete("/org/tokens/{token_id}")
def revoke_token(gate: Gated, org: OrgAdmin, token_id: str) -> dict[str, str]:
    """A service token or an invite."""
    gate.accounts.revoke_token(org, token_id)
    gate.forget()
    return {"revoked": token_id}


@router.get("/org/audit")
def org_audit(gate: Gated, org: OrgAdmin, limit: Limit = 100, cursor: Cursor = None) -> dict[str, Any]:
    """Changes of access, and of what is live in any project. Newest first."""
    return _page(*gate.accounts.audit(org, None, limit, cursor))


@router.get("/audit")
def project_audit(gate: Gated, grant: Admin, limit: Limit = 100, cursor: Cursor = None) -> dict[str, Any]:
    """The same for one project."""
    return _page(*gate.accounts.audit(grant.org, grant.scope.project_id, limit, cursor))


def _page(entries: list[Entry], cursor: str | None) -> dict[str, Any]:
    return {"entries": [asdict(entry) for entry in entries], "next_cursor": cursor}
