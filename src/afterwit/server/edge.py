"""What every request passes on its way in and out: the limits on its body, the log and the metrics."""

import asyncio
import time

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from afterwit.server.bodies import checked_json
from afterwit.server.failures import refusing
from afterwit.server.gate import Gate, bearer_of
from afterwit.server.observing import Metrics, log
from afterwit.server.refusals import Refusal
from afterwit.server.sessions import visitor
from afterwit.store import audit

METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
_HEADERS = ((b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-store"))


class Edge:
    def __init__(self, app: ASGIApp, gate: Gate, metrics: Metrics) -> None:
        self._app = app
        self._gate = gate
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0
        state = scope["state"] = dict(scope.get("state", {}))

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, named = message["status"], {name for name, _ in message["headers"]}
                extra = _HEADERS[:1] if scope["path"].startswith("/static/") else _HEADERS
                message["headers"] = [*message["headers"], *(pair for pair in extra if pair[0] not in named)]
            await send(message)

        try:
            with audit.acting_as("server"):
                await self._app(scope, _replaying(await self._body(Request(scope, receive)), receive), sending)
        except ClientDisconnect:
            status = status or 499
        except Exception as error:
            response = refusing(Request(scope), error)
            if not status:
                await response(scope, receive, sending)
        finally:
            # The route's pattern, never the address: that may hold a link's secret, or a user's words.
            route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - started
            method = scope["method"] if scope["method"] in METHODS else "other"
            self._metrics.observe(method, route, status, seconds)
            fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
            log.info("request", extra={"fields": fields | {name: state.get(name) for name in ("caller", "project")}})

    async def _body(self, request: Request) -> bytes:
        limits, body = self._gate.limits, bytearray()
        if "\0" in request.scope["path"] or b"%00" in request.scope["query_string"]:
            raise Refusal(400, "bad_request", "An address cannot hold a NUL.")
        declared, most = int(request.headers.get("content-length", 0)), limits.anonymous_body_bytes
        too_large = f"A request's body may take {limits.body_bytes:,} bytes. Send less at a time."
        if declared > limits.body_bytes:
            raise Refusal(413, "too_large", too_large)
        try:
            async with asyncio.timeout(limits.body_seconds):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limits.body_bytes:
                        raise Refusal(413, "too_large", too_large)
                    if len(body) > most:  # a stranger gets no more of our memory than this
                        await self._recognise(request)
                        most = limits.body_bytes
        except TimeoutError:
            raise Refusal(408, "too_slow", f"A body must arrive within {limits.body_seconds:g} seconds.") from None
        if request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
            return bytes(body).replace(b"%00", b"").replace(b"\0", b"")
        if len(body) > limits.anonymous_body_bytes:
            return await asyncio.to_thread(checked_json, bytes(body), limits.nesting)
        return checked_json(bytes(body), limits.nesting)

    async def _recognise(self, request: Request) -> None:
        bearer = bearer_of(request)
        if bearer or not await visitor(request):
            await self._gate.recognise(request, bearer)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
