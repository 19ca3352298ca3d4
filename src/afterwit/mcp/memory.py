"""The tools of the loop: search before a task, report after it."""

from typing import Annotated, Any, Literal

from pydantic import Field

from afterwit.core import ids
from afterwit.mcp.offers import Access, Offer, Reply, acknowledged, flags
from afterwit.mcp.playbook import described

Score = Annotated[float | None, Field(ge=0, le=1, description="In place of success: from 0 (worst) to 1.")]


def ace_search(
    access: Access,
    query: Annotated[str, Field(description="The task, or the text of an error.")],
    top_k: Annotated[int | None, Field(ge=1, le=100)] = None,
    threshold: Annotated[float | None, Field(ge=0, le=1, description="The least relevance.")] = None,
    section: str | None = None,
    allowed_domains: list[str] | str | None = None,
    blocked_domains: list[str] | str | None = None,
    task_intent: Literal["refactor", "routine", "explore", "spec_strict"] | None = None,
    session_id: Annotated[str | None, Field(description="From an earlier search for the same task.")] = None,
) -> Reply:
    """Find the lessons of past work that apply to a task, best first. Call it before you start, and when an error
    appears. Pass the session_id that it returns to ace_learn.
    """
    session = session_id or ids.uuid()
    found = access.project.recall(
        query,
        limit=top_k,
        threshold=threshold,
        section=section,
        domains=allowed_domains or (),
        blocked_domains=blocked_domains or (),
        intent=task_intent,
        session=session,
    )
    hits = [described(hit) | {"relevance": round(hit.factors.relevance, 2)} for hit in found.lessons]
    reply = {"session_id": session, "retrieval_id": found.id, "count": len(hits), "similar_patterns": hits}
    return reply | flags(offline=found.offline)


def ace_learn(
    access: Access,
    task: Annotated[str, Field(description="What was asked.")],
    success: Annotated[bool | None, Field(description="Leave it out if nothing checked the result.")] = None,
    output: Annotated[str | None, Field(description="The result, and what there is to learn from it.")] = None,
    trajectory: Annotated[list[Any] | str | None, Field(description="The steps, with errors and fixes.")] = None,
    summary: str | None = None,
    playbook_used: Annotated[list[str] | None, Field(description="Ids of the lessons that you applied.")] = None,
    session_id: Annotated[str | None, Field(description="From ace_search.")] = None,
    agent_type: str | None = None,
) -> Reply:
    """Report how a finished task went. This credits the lessons that it used, and keeps it to learn new ones from."""
    trace = {
        "task": task,
        "success": success,
        "output": output,
        "trajectory": trajectory,
        "summary": summary,
        "applied": playbook_used,
        "session_id": session_id or None,
        "agent_type": agent_type,
        "untrusted": "edit" not in access.powers,  # or a report would be a way around the review
    }
    learned = access.project.learn_traces([trace], pinned=bool(session_id), reflect="spend" in access.powers)
    return {name: value for name, value in learned.to_dict().items() if value not in (None, [])}


def ace_feedback(
    access: Access,
    episode_id: Annotated[str, Field(description="A search's retrieval_id, or a resolved prompt's episode_id.")],
    success: bool | None = None,
    score: Score = None,
    comment: str = "",
    helpful: Annotated[list[str] | None, Field(description="Ids of lessons that helped.")] = None,
    harmful: Annotated[list[str] | None, Field(description="Ids of lessons that misled.")] = None,
) -> Reply:
    """Score an earlier episode, or vote on its lessons, at any time. A new score takes the place of the old one."""
    said: dict[str, Any] = {"success": success, "score": score}
    if not (comment or helpful or harmful):
        return acknowledged(episode_id, access.project.feedback(episode_id, **said))
    said |= {"comment": comment, "helpful": helpful or (), "harmful": harmful or ()}
    return acknowledged(episode_id, access.project.record(episode_id, untrusted="edit" not in access.powers, **said))


def ace_next_page(access: Access, cursor: str) -> str:
    """Read on in a reply that gave a next_cursor. A text marked as continued goes on at the start of the next page."""
    return access.pages.at(cursor)


OFFERS = (
    Offer(ace_search, "Search lessons", "adds"),
    Offer(ace_learn, "Report a task", "repeats", spends=True),
    Offer(ace_feedback, "Give feedback", "repeats"),
    Offer(ace_next_page, "Read the next page", "reads"),
)
