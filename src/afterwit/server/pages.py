"""The pages around the dashboard: signing in, approving a device, and running an org."""

from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse

from afterwit.server import devices, people
from afterwit.server.callers import ROLES, Org
from afterwit.server.gate import Gate, Gated, address_of
from afterwit.server.refusals import Refusal
from afterwit.server.sessions import COOKIE, SignedIn, Visitor, entering, guarded
from afterwit.store.access import Role
from afterwit.web import page

router = APIRouter(dependencies=[Depends(guarded)], include_in_schema=False)
Text = Annotated[str, Form()]
AUDIT_LINES = 30


def _administered(caller: SignedIn, org_id: str) -> Org:
    return caller.org(org_id, "admin")


Administered = Annotated[Org, Depends(_administered)]


@router.get("/")
def home(request: Request, gate: Gated, caller: SignedIn) -> Response:
    held = devices.of_user(gate.accounts, caller.id)
    return _page("home", caller=caller, projects=gate.accounts.projects(caller), devices=held, url=address_of(request))


@router.get("/signin")
def sign_in_page(next: str = "/") -> Response:
    return _page("signin", next=next, error=None)


@router.post("/signin")
def sign_in(gate: Gated, _paced: Visitor, link: Text, next: Text = "/") -> Response:
    """Pasting a link here, instead of opening it, leads on to the page that was asked for."""
    secret = link.strip().rpartition("/")[2]
    try:
        people.offer(gate.accounts, secret)
    except Refusal as refusal:
        return _page("signin", 400, next=next, error=str(refusal))
    return RedirectResponse(f"/join/{secret}?{urlencode({'next': next})}", 303)


@router.get("/join/{secret}")
def join_page(gate: Gated, caller: Visitor, secret: str, next: str = "/") -> Response:
    """Mail scanners and chat previews open links, so only the button spends one."""
    offered, name = people.offer(gate.accounts, secret)
    return _page("join", offered=offered, name=name, caller=caller, next=next)


@router.post("/join/{secret}")
def join(request: Request, gate: Gated, caller: Visitor, secret: str, email: Text = "", next: Text = "/") -> Response:
    session = people.accept(gate.accounts, secret, email=email, user_id=caller.id if caller else None)
    if caller:
        people.sign_out(gate.accounts, caller.id, caller.credential.id)
    gate.forget()
    return entering(request, session, next)


@router.post("/signout")
def sign_out(gate: Gated, caller: SignedIn, everywhere: Annotated[bool, Form()] = False) -> Response:
    people.sign_out(gate.accounts, caller.id, None if everywhere else caller.credential.id)
    response = _changed(gate, "/signin")
    response.delete_cookie(COOKIE)
    return response


@router.post("/link")
def browser_link(request: Request, gate: Gated, caller: SignedIn) -> Response:
    url = people.url(address_of(request), people.link(gate.accounts, caller.id).secret)
    note = "Open this in the other browser within ten minutes. It signs in as you, so send it to nobody."
    return _page("secret", title="Sign in elsewhere", secret=url, note=note, back="/")


@router.get("/device")
def device_page(gate: Gated, caller: SignedIn, code: str = "") -> Response:
    waiting = None
    if code:
        with gate.accounts.database.read() as connection:
            waiting = devices.waiting(gate.accounts, connection, code)
    return _page("device", waiting=waiting, caller=caller)


@router.post("/device")
def decide(gate: Gated, caller: SignedIn, code: Text, answer: Annotated[Literal["yes", "no"], Form()]) -> Response:
    devices.decide(gate.accounts, code, caller.id, approved=answer == "yes", most=gate.limits.devices)
    title = "The device is signed in" if answer == "yes" else "The device was turned away"
    return page("web/templates/notice.html", title=title, message="You can close this page.")


@router.post("/device/signout")
def sign_device_out(gate: Gated, caller: SignedIn, device: Text) -> Response:
    devices.sign_out(gate.accounts, caller.id, device)
    return _changed(gate, "/")


@router.get("/org/{org_id}")
def org_page(gate: Gated, caller: SignedIn, org: Administered, cursor: str | None = None) -> Response:
    accounts = gate.accounts
    entries, following = accounts.audit(org, None, AUDIT_LINES, cursor)
    return _page(
        "org",
        org=org,
        roles=ROLES,
        members=people.members(accounts, org),
        tokens=[token for token in accounts.tokens(org) if token["active"]],
        projects={item.scope.project_id: item.scope.project for item in accounts.projects(caller, org.id)},
        entries=entries,
        following=following,
    )


@router.post("/org/{org_id}/invite")
def invite(request: Request, gate: Gated, org: Administered, email: Text, role: Annotated[Role, Form()]) -> Response:
    url = people.url(address_of(request), people.invite(gate.accounts, org, email, role).secret)
    note = f"Send this to {email}. It works once, within seven days, for whoever opens it."
    return _page("secret", title="Invite", secret=url, note=note, back=f"/org/{org.id}")


@router.post("/org/{org_id}/member")
def change_member(
    gate: Gated, org: Administered, member: Text, role: Annotated[Role | None, Form()] = None
) -> Response:
    people.change(gate.accounts, org, member, role)
    return _changed(gate, "/" if org.actor == member else f"/org/{org.id}")


@router.post("/org/{org_id}/token")
def issue_token(
    gate: Gated,
    org: Administered,
    name: Text,
    project: Text,
    role: Annotated[Role, Form()],
    days: Annotated[float | None, Form()] = None,
) -> Response:
    issued = gate.accounts.issue_token(org, project, role, name=name, days=days, most_projects=gate.limits.projects)
    note = "Copy it now: it is not shown again. A program takes it as AFTERWIT_TOKEN, beside AFTERWIT_SERVER_URL."
    return _page("secret", title="Service token", secret=issued.secret, note=note, back=f"/org/{org.id}")


@router.post("/org/{org_id}/revoke")
def revoke(gate: Gated, org: Administered, token: Text) -> Response:
    gate.accounts.revoke_token(org, token)
    return _changed(gate, f"/org/{org.id}")


def _changed(gate: Gate, then: str) -> Response:
    gate.forget()
    return RedirectResponse(then, 303)


def _page(name: str, status: int = 200, /, **values: Any) -> Response:
    return page(f"server/templates/{name}.html", status, **values)
