"""Searching, reading and editing the playbook, in the shapes of the ACE 1.5 protocol."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from afterwit.bootstrap.findings import SECTIONS
from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.lessons import DEFAULT_SECTION
from afterwit.core.patterns import Pattern, fields_of
from afterwit.core.text import estimate_tokens
from afterwit.embeddings import open_embedder
from afterwit.recall import graph
from afterwit.recall.codes import codes
from afterwit.recall.ranking import Intent
from afterwit.server.failures import Reply
from afterwit.server.gate import Admin, Reader, Writer
from afterwit.server.idempotency import IdempotencyKey
from afterwit.server.paging import Limit, Offset, paged
from afterwit.server.routes.config import MOST_BATCH
from afterwit.store import feedback
from afterwit.workflows.playbook import browse, transfer
from afterwit.workflows.playbook.deltas import Action

router = APIRouter(tags=["Patterns"])
ANY_SECTION = "general"
MOST_EDGES = 50_000
LAST_MILLISECOND = 253_402_300_799_000
_ACTIONS: dict[str, Action] = {"ADD": "add", "UPDATE": "update", "DELETE": "remove"}
Bound = Annotated[float | None, Query(allow_inf_nan=False)]


class Sought(BaseModel):
    content: str = Field(description="The query.")
    section: str | None = Field(None, description="`general` is any section.")


class Search(BaseModel):
    pattern: Sought
    top_k: int | None = None
    threshold: float | None = None
    session_id: str | None = None
    user: str | None = None
    task_intent: Intent | None = None
    exploration_enabled: bool | None = None
    exploration_rate: float | None = None
    allowed_domains: list[str] | None = None
    blocked_domains: list[str] | None = None
    expand_neighbors: bool = False


class Patterns(BaseModel):
    patterns: list[dict[str, Any]] = Field(description="Each needs `content`.")


class Batch(BaseModel):
    pattern_ids: list[str] = Field(max_length=MOST_BATCH)


class Delta(BaseModel):
    """Other keys of a bullet, such as `domain`, `evidence` and `reason`, are taken too."""

    model_config = ConfigDict(extra="allow")

    type: Literal["ADD", "UPDATE", "DELETE"]
    bullet_id: str | None = None
    content: str | None = None
    section: str | None = None


class Texts(BaseModel):
    texts: list[Annotated[str, Field(max_length=20_000)]] = Field(min_length=1, max_length=MOST_BATCH)


@router.post("/patterns/search")
def search(grant: Reader, body: Search) -> Response:
    """This starts an episode. Send its `retrieval_id` back with the trace."""
    section = body.pattern.section
    found = grant.project.recall(
        body.pattern.content,
        limit=body.top_k,
        section=None if section == ANY_SECTION else section,
        domains=body.allowed_domains or (),
        blocked_domains=body.blocked_domains or (),
        intent=body.task_intent,
        threshold=body.threshold,
        explore=body.exploration_enabled is not False,
        exploration_rate=body.exploration_rate,
        expand=body.expand_neighbors,
        session=body.session_id,
        user=body.user,
    )
    return Reply(found.to_dict())


@router.get("/playbook")
def playbook(grant: Reader, limit: Annotated[int | None, Query(ge=1)] = None, cursor: Offset = None) -> Response:
    """The live lessons, oldest first. The protocol's clients know no pages, so with no `limit` it gives all."""
    live = grant.project.lessons()
    shown, following = paged(live, limit or len(live), cursor)
    listed = _patterns(shown)
    sections = {name: [pattern for pattern in listed if pattern["section"] == name] for name in SECTIONS}
    metadata = {"tokens_in_response": sum(estimate_tokens(pattern.content) for pattern in shown)}
    return Reply({"playbook": sections, "total_bullets": len(live), "metadata": metadata, "next_cursor": following})


@router.get("/patterns/top")
@router.get("/top")
def top(
    grant: Reader, section: str | None = None, limit: Limit = 10, min_reward: Bound = None, min_helpful: Bound = None
) -> Response:
    """By reward. `min_helpful` is the former name of `min_reward`."""
    found = grant.project.top(limit, section=section, min_reward=min_helpful if min_reward is None else min_reward)
    listed = _patterns(found)
    return Reply({"top_patterns": listed, "patterns": listed, "count": len(found)})


@router.post("/patterns/batch")
def batch(grant: Reader, body: Batch) -> Response:
    wanted = dict.fromkeys(body.pattern_ids)
    with grant.workspace.store.read() as tx:
        found = browse.live_patterns(tx, wanted)
    missing = [key for key in wanted if key not in {pattern.id for pattern in found}]
    return Reply({"patterns": _patterns(found), "found_count": len(found), "not_found": missing})


@router.get("/patterns/graph")
def edges(
    grant: Reader,
    min_weight: Annotated[int, Query(ge=0, le=10**9)] = 5,
    since: Annotated[int | None, Query(ge=0, le=LAST_MILLISECOND, description="Milliseconds since 1970.")] = None,
) -> Response:
    """Lessons that were applied together, and how often. With `since`, the pairs that have had feedback since."""
    workspace, touched = grant.workspace, None
    index = workspace.playbook(workspace.settings())[1]
    if since:
        moment = ids.stamp(since / 1000)
        with workspace.store.read() as tx:
            touched = codes(feedback.judged_from(tx, moment))
    found, truncated = graph.edges(index, min_weight, MOST_EDGES, touched)
    return Reply({"edges": [{"src": a, "dst": b, "weight": weight} for a, b, weight in found], "truncated": truncated})


@router.get("/analytics")
def analytics(grant: Reader) -> Response:
    standing = grant.project.status()
    totals = standing.to_dict()["playbook"]
    best = [pattern for pattern in grant.project.top(5) if pattern.credit.reward > 0]
    ranked = {"top_helpful": _patterns(best), "top_harmful": _patterns(standing.worth.worst[:5])}
    return Reply(totals | ranked | {"total_bullets": totals["total_patterns"]})


@router.post("/patterns")
def save(grant: Writer, body: Patterns) -> dict[str, Any]:
    """Add these patterns, or update those whose ids are known, as one version. Others stay."""

    def apply() -> dict[str, Any]:
        imported = transfer.import_text(grant.workspace, json.dumps({"patterns": body.patterns}), "the request")
        if imported.version:
            grant.audit("import", f"version {imported.version}")
        return asdict(imported) | {"success": True}

    return grant.change(apply)


@router.delete("/patterns")
def clear(grant: Admin, confirm: bool = False) -> dict[str, Any]:
    """Serve the empty playbook. A rollback to `former_version` brings it back."""
    if not confirm:
        raise InputError("This empties the playbook. Add ?confirm=true.")

    def apply() -> dict[str, Any]:
        former = grant.project.clear()
        grant.audit("clear", f"from version {former}")
        return {"success": True, "former_version": former}

    return grant.change(apply)


@router.post("/delta")
def delta(grant: Writer, body: Delta, key: IdempotencyKey = None) -> Response:
    """DELETE retires a lesson, and keeps its history."""
    bullet = body.model_dump(exclude_none=True)

    def apply() -> dict[str, Any]:
        edited = grant.project.delta(_ACTIONS[body.type], [bullet])
        lesson = edited.lessons[0]
        if edited.version:
            grant.audit(_ACTIONS[body.type], lesson.id)
        return {"success": True, "bullet_id": lesson.id, "pattern": fields_of(lesson), "version": edited.version}

    return Reply(grant.change(apply, key, ["delta", bullet]))


@router.post("/embeddings")
def embeddings(grant: Reader, body: Texts) -> Response:
    """By the server's own embedder."""
    return Reply({"embeddings": open_embedder(grant.workspace.settings().embedder).embed(body.texts).tolist()})


def _patterns(found: Iterable[Pattern]) -> list[dict[str, Any]]:
    """The protocol knows four sections, and a client refuses a list that has another."""
    return [
        pattern.to_dict()
        | ({} if pattern.section in SECTIONS else {"section": DEFAULT_SECTION, "own_section": pattern.section})
        for pattern in found
    ]
