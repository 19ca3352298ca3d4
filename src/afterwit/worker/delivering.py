"""Sending events to webhooks, at least once, signed as Standard Webhooks describes."""

import asyncio
import hmac
import json
import time
from base64 import b64decode, b64encode
from collections.abc import Callable

import httpx2

from afterwit.core.scope import Scope
from afterwit.store import webhooks
from afterwit.store.webhooks import Delivery
from afterwit.workflows.workspace import Workspace

AT_ONCE = 20
TIMEOUT_SECONDS = 10
RETRY_SECONDS = (5, 30, 120, 600, 1_800, 3_600, 7_200, 14_400, 28_800, 43_200)


def signature(secret: str, event_id: str, timestamp: int, body: bytes) -> str:
    key, signed = b64decode(secret.removeprefix("whsec_")), f"{event_id}.{timestamp}.".encode() + body
    return f"v1,{b64encode(hmac.digest(key, signed, 'sha256')).decode()}"


async def deliver(workspace: Workspace, clock: Callable[[], float] = time.time) -> None:
    with workspace.store.read() as tx:
        due = webhooks.due(tx, clock(), AT_ONCE)
    async with httpx2.AsyncClient(follow_redirects=False, timeout=None) as client:
        problems = await asyncio.gather(*(_send(client, workspace.scope, each, int(clock())) for each in due))
    with workspace.store.write() as tx:
        for each, problem in zip(due, problems, strict=True):
            if problem is None:
                webhooks.delivered(tx, each)
            else:
                again = clock() + RETRY_SECONDS[each.attempts] if each.attempts < len(RETRY_SECONDS) else None
                webhooks.failed(tx, each, problem, again)


async def _send(client: httpx2.AsyncClient, scope: Scope, delivery: Delivery, now: int) -> str | None:
    """What went wrong, if anything. The reply's body is never read."""
    place = {"org": scope.org, "org_id": scope.org_id, "project": scope.project, "project_id": scope.project_id}
    body = json.dumps(
        {"type": delivery.event, "timestamp": delivery.created_at, "data": place | delivery.data}
    ).encode()
    headers = {
        "content-type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(now),
        "webhook-signature": signature(delivery.secret, delivery.id, now, body),
    }
    try:
        async with (
            asyncio.timeout(TIMEOUT_SECONDS),
            client.stream("POST", delivery.url, content=body, headers=headers) as reply,
        ):
            return None if reply.is_success else f"It answered {reply.status_code}."
    except TimeoutError:
        return f"It did not answer in {TIMEOUT_SECONDS} seconds."
    except httpx2.HTTPError as error:
        return f"It could not be reached: {type(error).__name__}."  # the message may hold the address
