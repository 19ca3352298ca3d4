"""A browser's session: its cookie, and the dashboard's view of who holds it."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import RedirectResponse
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from afterwit.server.accounts import Issued
from afterwit.server.callers import Caller
from afterwit.server.gate import Gated, address_of, gate_of
from afterwit.server.people import BROWSER_SECONDS
from afterwit.server.refusals import Refusal
from afterwit.web import Link, Viewer, same_origin

COOKIE = "afterwit_session"


async def guarded(request: Request) -> None:
    """Every page passes this, which also has its failures shown as a page."""
    request.state.page = True
    if request.method == "POST" and not same_origin(request):
        raise Refusal(403, "cross_site", "That form was not sent from one of this server's own pages.")


async def visitor(request: Request) -> Caller | None:
    try:
        return await gate_of(request).recognise(request, request.cookies.get(COOKIE), ("browser",))
    except Refusal as refusal:
        if refusal.status != 401:
            raise
        return None


Visitor = Annotated[Caller | None, Depends(visitor)]


async def _signed_in(request: Request, caller: Visitor) -> Caller:
    if caller is None:
        here = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
        raise HTTPException(303, headers={"Location": f"/signin?{urlencode({'next': here})}"})
    return caller


SignedIn = Annotated[Caller, Depends(_signed_in)]


def entering(request: Request, session: Issued, then: str = "/") -> Response:
    """Lax, since Strict would hide the cookie from a link in a chat or a terminal. No GET changes anything."""
    local = then.startswith("/") and then.isprintable() and not then.startswith(("//", "/\\"))
    response = RedirectResponse(then if local else "/", 303)
    secure = address_of(request).startswith("https:")
    response.set_cookie(COOKIE, session.secret, BROWSER_SECONDS, httponly=True, samesite="lax", secure=secure)
    return response


async def viewer(request: Request, gate: Gated, caller: SignedIn, project_id: str) -> Viewer:
    grant = await gate.grant(request, caller, None, project_id, "reader")
    listed = (item.scope for item in await run_in_threadpool(gate.accounts.projects, caller))
    links = [Link(f"{scope.org} / {scope.project}", f"/p/{scope.project_id}/") for scope in listed]
    return Viewer(
        grant.workspace,
        role=grant.role,
        actor=grant.actor,
        base=f"/p/{grant.scope.project_id}",
        audit=grant.audit,
        change=grant.change,
        projects=[*links, Link("Account and members", "/")],
        sign_out="/signout",
    )
