"""Work that is left to the workers: asking for a bootstrap, and following or retrying any job."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from afterwit.bootstrap.plan import Thoroughness
from afterwit.core.errors import InputError
from afterwit.server.failures import Reply
from afterwit.server.gate import Gated, Reader, Writer, admits
from afterwit.server.grants import Grant
from afterwit.server.paging import Cursor, Limit
from afterwit.server.refusals import Refusal
from afterwit.server.streams import Events, event, failure, streamed
from afterwit.store.jobs import Status
from afterwit.store.requests import Report
from afterwit.workflows.team import requests

router = APIRouter(tags=["Jobs"])


class Effort(BaseModel):
    thoroughness: Thoroughness = "medium"


class Blocks(BaseModel):
    code_blocks: list[Annotated[str, Field(max_length=500_000)]] = Field(min_length=1, max_length=5_000)
    metadata: Effort | None = None


@router.post("/bootstrap")
async def bootstrap(gate: Gated, grant: Annotated[Grant, Depends(admits("writer"))], body: Blocks) -> Response:
    """Add the lessons in these documents and code. If no worker is done in time, the reply is 202 with the job."""
    job = await asyncio.to_thread(_submit, grant, body)
    report = [each async for each in requests.follow(grant.workspace, job.id, gate.limits.waiting_seconds)][-1]
    if report.status == "failed":
        raise Refusal(424, "bootstrap_failed", f"The job {job.id} failed: {report.error}")
    return Reply(_result(report, body), 200 if report.finished else 202)


@router.post("/bootstrap/stream", response_class=Events)
def stream_bootstrap(gate: Gated, grant: Writer, body: Blocks) -> Response:
    """The same, with progress. The stages are received, analyzing, and done or error."""
    job = _submit(grant, body)

    async def events() -> AsyncIterator[str]:
        yield event("received", f"{len(body.code_blocks):,} blocks wait for a worker.", {"job_id": job.id})
        async for report in requests.follow(grant.workspace, job.id, gate.limits.waiting_seconds):
            if report.status == "running":
                yield event("analyzing", "A worker is reading them.", report.progress)
        if report.status == "failed":
            yield failure("bootstrap_failed", str(report.error), retryable=False)
        elif report.finished:
            yield event("done", "The playbook has their lessons.", _result(report, body))
        else:
            yield failure("still_running", f"The job goes on. Follow it at /api/v1/jobs/{job.id}.", retryable=True)

    return streamed(events())


@router.post("/init")
def init(grant: Writer) -> None:
    """Always refused: it names a folder on the server, and the server reads none for a tenant."""
    raise InputError("The server does not read its own disk for you. Send the text to /bootstrap.")


@router.get("/api/v1/jobs")
def list_jobs(grant: Reader, status: Status | None = None, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    """Reflections, bootstraps and optimisations, newest first."""
    found = requests.listed(grant.workspace, status, limit + 1, cursor)
    following = found[limit - 1].id if len(found) > limit else None
    return {"jobs": [report.to_dict() for report in found[:limit]], "next_cursor": following}


@router.get("/api/v1/jobs/{job_id}")
def read_job(grant: Reader, job_id: str) -> dict[str, Any]:
    return requests.look(grant.workspace, job_id).to_dict()


@router.post("/api/v1/jobs/{job_id}/retry")
def retry_job(grant: Writer, job_id: str) -> dict[str, Any]:
    """Put a job that was set aside back in the queue."""
    return _queue(grant, "retry", lambda: requests.retry(grant.workspace, job_id)).to_dict()


def _submit(grant: Grant, body: Blocks) -> Report:
    arguments = {"blocks": body.code_blocks, "thoroughness": (body.metadata or Effort()).thoroughness}
    return _queue(grant, "bootstrap", lambda: requests.submit(grant.workspace, requests.BOOTSTRAP, arguments))


def _queue(grant: Grant, action: str, submit: Callable[[], Report]) -> Report:
    def apply() -> Report:
        report = submit()
        grant.audit(action, f"job {report.id}")
        return report

    return grant.change(apply)


def _result(report: Report, body: Blocks) -> dict[str, Any]:
    nothing_yet = {"success": False, "patterns_extracted": 0, "compression_percentage": 0}
    known = {"job_id": report.id, "status": report.status, "blocks_received": len(body.code_blocks)}
    return {**nothing_yet, **(report.result or {}), **known}
