"""Taking traces in, and reading them back. A reply comes only after the commit, and workers reflect later."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from afterwit.core import ids
from afterwit.exchange.traces import WrittenTrace
from afterwit.models import Usage
from afterwit.server.failures import Reply
from afterwit.server.gate import Gated, Reader, Writer
from afterwit.server.grants import Grant
from afterwit.server.idempotency import IdempotencyKey
from afterwit.server.paging import Cursor
from afterwit.server.streams import Events, event, failure, streamed
from afterwit.store import jobs, lessons
from afterwit.store import requests as reports
from afterwit.workflows.memory import traces
from afterwit.workflows.memory.learn import Learned, as_trace
from afterwit.workflows.memory.reflect import Reflected
from afterwit.workflows.memory.traces import REFLECT, Trace
from afterwit.workflows.team import requests

router = APIRouter(prefix="/traces", tags=["Traces"])
BACKFILL = "backfill"
NO_MODEL = "The trace is stored and credited. It waits for the operator to set a background model."


class Backfill(BaseModel):
    items: list[WrittenTrace] = Field(max_length=200)


@router.post("")
def post_trace(grant: Writer, body: WrittenTrace, key: IdempotencyKey = None) -> Response:
    """Store a trace and credit its lessons. What is learned from a service token's trace waits for review."""
    return Reply(_take(grant, body, key))


@router.post("/stream", response_class=Events)
def stream_trace(gate: Gated, grant: Writer, body: WrittenTrace, key: IdempotencyKey = None) -> Response:
    """The same, and then wait for the reflection. The stages are received, analyzing, merging, and done or error."""
    reply, reflecting = _take(grant, body, key), grant.workspace.settings().background_model is not None

    async def events() -> AsyncIterator[str]:
        yield event("received", "The trace is stored.")
        if not (reflecting and reply["job_id"]):
            yield event("done", NO_MODEL if reply["job_id"] else "There is nothing to reflect on.", reply)
            return
        async for report in requests.follow(grant.workspace, reply["job_id"], gate.limits.waiting_seconds):
            if report.status == "running":
                yield event("analyzing", "A model is reflecting on it.")
        if report.status == "failed":
            yield failure("reflection_failed", f"The trace is stored, but: {report.error}", retryable=False)
        elif report.status == "done":
            yield event("merging", "Its lessons are in.")
            yield event("done", "Learned.", await asyncio.to_thread(_with_lessons, grant, reply))
        else:
            yield event("done", "The trace is stored, and still waits for a worker.", reply | {"problem": report.error})

    return streamed(events())


@router.post("/backfill")
def backfill(grant: Writer, body: Backfill) -> dict[str, Any]:
    """Store past traces, all or none. The job is done when the reply comes; each trace then has its own reflection."""
    ready = _ready(grant, body.items)
    with traces.storing(grant.workspace) as tx:
        recorded = [traces.store_within(tx, trace) for trace in ready]
        jobs.save(tx, job := jobs.Job(kind=BACKFILL, key=ids.uuid(), status="done"))
        reports.note(tx, job.id, result={"stored": len(recorded), "duplicates": sum(it.repeated for it in recorded)})
    return backfill_job(grant, job.id)


@router.get("/backfill/{job_id}")
def backfill_job(grant: Reader, job_id: str) -> dict[str, Any]:
    return requests.look(grant.workspace, job_id).to_dict() | {"job_id": job_id}


@router.get("")
def list_traces(
    grant: Reader,
    start: str | None = None,
    end: str | None = None,
    status: str | None = None,
    agent_type: str | None = None,
    session_id: str | None = None,
    git_branch: str | None = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    cursor: Cursor = None,
) -> Response:
    """Newest first. The status is success, failure or unknown."""
    filters = {"status": status, "agent_type": agent_type, "session": session_id, "branch": git_branch}
    return Reply(grant.project.traces(start=start, end=end, limit=limit, cursor=cursor, **filters).to_dict())


@router.get("/{trace_id}")
def read_trace(grant: Reader, trace_id: str) -> Response:
    return Reply(grant.project.trace(trace_id).to_dict())


def _ready(grant: Grant, written: Sequence[WrittenTrace]) -> list[Trace]:
    redact = grant.workspace.redactor(traffic=True)
    given = (replace(trace, untrusted=trace.untrusted or grant.service) for trace in map(as_trace, written))
    return [traces.cleaned(trace, redact) for trace in given]


def _take(grant: Grant, written: WrittenTrace, key: str | None) -> dict[str, Any]:
    (trace,) = _ready(grant, [written])

    def store() -> dict[str, Any]:
        with traces.storing(grant.workspace) as tx:
            recorded = traces.store_within(tx, trace)
            queued = [job for job in jobs.of_episode(tx, recorded.episode) if job.kind == REFLECT][-1:]
        learned = Learned([recorded], Reflected(), sum(job.status != "done" for job in queued), Usage())
        return learned.to_dict() | {"job_id": queued[0].id if queued else None, "timestamp": ids.now()}

    reply, repeated = grant.change_once(store, key, ["trace", written.model_dump()], audits=False)
    return dict(reply, task=trace.task, duplicate=repeated or reply["duplicate"])


def _with_lessons(grant: Grant, reply: dict[str, Any]) -> dict[str, Any]:
    learned = grant.project.trace(reply["trace_id"]).learned
    with grant.workspace.store.read() as tx:
        created = [each for each in learned if lessons.history(tx, each.id)[0].version == each.version]
    pruned = sum(each.status == "retired" for each in learned if each not in created)
    statistics = reply["learning_statistics"] | {
        "patterns_created": len(created),
        "patterns_updated": len(learned) - len(created) - pruned,
        "patterns_pruned": reply["learning_statistics"]["patterns_pruned"] + pruned,
        "by_section": dict(Counter(each.section for each in created)),
    }
    return reply | {
        "analysis_performed": True,
        "learning_queued": False,
        "waiting": 0,
        "learning_statistics": statistics,
        "created": [each.id for each in created],
        "pending": [each.id for each in learned if each.status == "pending"],
    }
