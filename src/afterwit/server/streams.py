"""Progress as server-sent events."""

import json
from collections.abc import AsyncIterator
from typing import Any

from fastapi.responses import StreamingResponse

from afterwit.core import ids
from afterwit.server.failures import as_refusal


class Events(StreamingResponse):
    media_type = "text/event-stream"


def event(stage: str, message: str, data: Any = None) -> str:
    fields = {"stage": stage, "message": message, "timestamp": ids.now()} | ({} if data is None else {"data": data})
    return f"data: {json.dumps(fields)}\n\n"


def failure(code: str, message: str, *, retryable: bool) -> str:
    return event("error", message, {"error_code": code, "message": message, "retryable": retryable})


def streamed(events: AsyncIterator[str]) -> Events:
    """The status has gone out by the time that anything fails, so a failure is the last event."""

    async def ending_well() -> AsyncIterator[str]:
        try:
            async for each in events:
                yield each
        except Exception as error:
            refusal = as_refusal(error)
            yield failure(refusal.code, str(refusal), retryable=refusal.status == 503)

    return Events(ending_well(), headers={"X-Accel-Buffering": "no"})
