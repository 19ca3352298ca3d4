"""The one place where a request is tied to its tenant."""

import asyncio
import math
import threading
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import cache
from typing import Annotated, Generic, TypeVar
from weakref import WeakValueDictionary

from fastapi import Depends, Request, Security
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool

from afterwit.core.scope import Scope
from afterwit.server.accounts import BEARERS, Accounts, hashed
from afterwit.server.callers import Caller, Org
from afterwit.server.grants import Grant
from afterwit.server.limits import Limits
from afterwit.server.refusals import Refusal
from afterwit.store.access import Kind, Role
from afterwit.workflows.tenants import Tenants

BURST_SECONDS = 5
LANE_WIDTH = 4
MOST_REMEMBERED = 10_000
Value = TypeVar("Value")


class _Recent(Generic[Value]):
    """A mapping that forgets its oldest entries."""

    def __init__(self) -> None:
        self._values: OrderedDict[object, Value] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: object) -> Value | None:
        return self._values.get(key)

    def put(self, key: object, value: Value) -> None:
        with self._lock:
            self._values[key] = value
            self._values.move_to_end(key)
            if len(self._values) > MOST_REMEMBERED:
                self._values.popitem(last=False)


class Gate:
    """A caller and a project that were seen a moment ago pass with no query, and so on the event loop."""

    def __init__(self, tenants: Tenants, accounts: Accounts, limits: Limits) -> None:
        self.tenants = tenants
        self.accounts = accounts
        self.limits = limits
        self._callers: _Recent[tuple[float, Caller]] = _Recent()
        self._scopes: _Recent[Scope] = _Recent()
        self._due: _Recent[float] = _Recent()
        self._lanes: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    def forget(self) -> None:
        """After a change of access, so that on this server it holds at once."""
        self._callers = _Recent()

    async def recognise(self, request: Request, secret: str | None, kinds: Sequence[Kind] = BEARERS) -> Caller:
        try:
            if not secret:
                raise Refusal(401, "not_logged_in", "Send `Authorization: Bearer TOKEN`, or run `afterwit login`.")
            key, now, callers = (hashed(secret), *kinds), self.accounts.clock(), self._callers
            read_at, caller = callers.get(key) or (-math.inf, None)
            if caller is None or not 0 <= now - read_at < self.limits.revocation_seconds:
                caller = await run_in_threadpool(self.accounts.caller, secret, kinds)
                callers.put(key, (now, caller))
        except Refusal:
            self.pace_anonymous(request)
            raise
        request.state.caller = caller.id
        self._pace(caller.id, self.limits.rate)
        return caller

    def pace_anonymous(self, request: Request) -> None:
        self._pace(request.client and request.client.host, self.limits.anonymous_rate)

    async def grant(self, request: Request, caller: Caller, org: str | None, project: str | None, role: Role) -> Grant:
        """`org` and `project` are ids or names."""
        orgs, project = caller.among(org), project or caller.credential.project_id
        if not project:
            raise Refusal(400, "project_required", "Name the project in the X-ACE-Project header.")
        key = (project, caller.credential.project_id, *(each.id for each in orgs))
        if not (scope := self._scopes.get(key)):
            self._scopes.put(key, scope := await run_in_threadpool(self._scope, caller, org, project))
        standing = caller.orgs[scope.org_id]
        standing.require(role)
        request.state.project = scope.project_id
        workspace = self.tenants.if_open(scope) or await run_in_threadpool(self.tenants.workspace, scope)
        return Grant(workspace, caller, standing, self.accounts)

    def lane(self, scope: Scope, reading: bool) -> asyncio.Semaphore:
        """A project's requests queue here, so that one which is busy or indexing cannot take every thread."""
        return self._lanes.setdefault((asyncio.get_running_loop(), scope, reading), asyncio.Semaphore(LANE_WIDTH))

    def _scope(self, caller: Caller, org: str | None, project: str) -> Scope:
        found = [item.scope for item in self.accounts.projects(caller, org, project)]
        # An id wins, so that nobody can catch another project's traffic by naming theirs after its id.
        found = [scope for scope in found if scope.project_id == project] or found
        if len(found) > 1:
            raise Refusal(400, "org_required", "Several of your orgs have that project. Send the X-ACE-Org header.")
        if found:
            return found[0]
        if caller.credential.project_id:
            own = self.accounts.projects(caller)[0].scope.project
            raise Refusal(403, "no_access", f"This token is for another project: {own}. Name that one.")
        raise Refusal(404, "project_not_found", "You have no such project. `afterwit projects` lists yours.")

    def _pace(self, key: object, rate: float) -> None:
        """A token bucket, kept as the time at which it will be full again."""
        now = self.accounts.clock()
        due = max(self._due.get(key) or now, now)
        if (early := due - now - BURST_SECONDS) >= 0:
            said = f"That is more than {rate:g} requests a second. Wait, and send it again."
            raise Refusal(429, "rate_limited", said, {"Retry-After": str(math.floor(early) + 1)})
        self._due.put(key, due + 1 / rate)


def gate_of(request: Request) -> Gate:
    gate: Gate = request.app.state.gate
    return gate


async def _gate(request: Request) -> Gate:
    return gate_of(request)


def address_of(request: Request) -> str:
    """Where people reach the server: what the operator said, or else what this caller used."""
    return str(request.app.state.url or request.base_url).rstrip("/")


def bearer_of(request: Request) -> str | None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


class _Bearer(HTTPBearer):
    async def __call__(self, request: Request) -> Caller:  # type: ignore[override]
        return await gate_of(request).recognise(request, bearer_of(request))


_bearer = _Bearer(scheme_name="token", description="A user's or a service's token. Each route names its least role.")
Authenticated = Annotated[Caller, Security(_bearer)]
"""Any valid token, for the routes about the caller alone."""


@cache
def admits(role: Role) -> Callable[..., Awaitable[Grant]]:
    """As `requires`, for a route that mostly waits, and so must not keep a place in the project's lane."""

    async def granted(request: Request, caller: Annotated[Caller, Security(_bearer, scopes=[role])]) -> Grant:
        headers = request.headers
        project = request.query_params.get("project_id") or headers.get("x-ace-project")
        return await gate_of(request).grant(request, caller, headers.get("x-ace-org") or None, project, role)

    return granted


@cache
def requires(role: Role) -> Callable[..., Awaitable[Grant]]:
    """`grant: Annotated[Grant, Depends(requires("writer"))]` is how a route gets at a project."""

    async def in_turn(request: Request, grant: Annotated[Grant, Depends(admits(role))]) -> AsyncIterator[Grant]:
        async with gate_of(request).lane(grant.scope, role == "reader"):
            yield grant

    # The place is given up when the route returns, not when a slow client has read the reply.
    async def granted(grant: Annotated[Grant, Depends(in_turn, scope="function")]) -> Grant:
        return grant

    return granted


@cache
def requires_in_org(role: Role) -> Callable[..., Awaitable[Org]]:
    async def granted(request: Request, caller: Annotated[Caller, Security(_bearer, scopes=[role])]) -> Org:
        return caller.org(request.headers.get("x-ace-org") or None, role)

    return granted


Reader = Annotated[Grant, Depends(requires("reader"))]
Writer = Annotated[Grant, Depends(requires("writer"))]
Admin = Annotated[Grant, Depends(requires("admin"))]
Gated = Annotated[Gate, Depends(_gate)]
