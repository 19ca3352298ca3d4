"""The tools that read the playbook, and the narrow ways in which a model may change it."""

from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson, rule_key
from afterwit.core.patterns import Credited
from afterwit.mcp.offers import Access, Offer, Reply

MOST_BULLETS = 50


class Bullet(BaseModel):
    # No pin, status or trigger can be named, so none can be set.
    model_config = ConfigDict(extra="forbid")

    id: str | None = Field(None, validation_alias=AliasChoices("id", "bullet_id"))
    content: str | None = None
    section: str | None = None
    domain: str | None = None
    reason: str | None = None


def described(lesson: Lesson) -> Reply:
    """Only what a model can use: the whole record would cost it five times the tokens."""
    credit = lesson.credit if isinstance(lesson, Credited) else None
    fields = {
        "id": lesson.id,
        "content": lesson.content,
        "answer": lesson.answer,
        "section": lesson.section,
        "domain": lesson.domain,
        "pinned": lesson.pinned,
        "helpful": credit and credit.helpful,
        "harmful": credit and credit.harmful,
        "isAtRisk": credit and credit.at_risk,
    }
    return {name: value for name, value in fields.items() if value}


def ace_get_playbook(access: Access, section: str | None = None, domain: str | None = None) -> Reply:
    """List the live lessons, oldest first. To find those for a task, ace_search costs far less."""
    found = access.project.lessons(section=section, domain=domain)
    return {"count": len(found), "patterns": [described(lesson) for lesson in found]}


def ace_top_patterns(
    access: Access,
    section: str | None = None,
    limit: Annotated[int, Field(ge=1, le=1_000)] = 10,
    min_helpful: Annotated[float | None, Field(description="The least reward.")] = None,
) -> Reply:
    """List the lessons that have helped most."""
    found = access.project.top(limit, section=section, min_reward=min_helpful)
    return {"patterns": [described(lesson) | {"reward": lesson.credit.reward} for lesson in found]}


def ace_batch_get(access: Access, pattern_ids: Annotated[list[str], Field(max_length=MOST_BULLETS)]) -> Reply:
    """Get live lessons by their ids, with what is known of their causes."""
    wanted = list(dict.fromkeys(pattern_ids))
    live = {lesson.id: lesson for lesson in access.project.find(ids=wanted) if lesson.status == "live"}
    return {
        "patterns": [live[key].to_dict() for key in wanted if key in live],
        "not_found": [key for key in wanted if key not in live],
    }


def ace_list_domains(access: Access) -> Reply:
    """List the playbook's domains, with the number of lessons in each."""
    return {"domains": [{"name": name, "count": size} for name, size in access.project.domains().items() if name]}


def ace_status(access: Access) -> Reply:
    """Show the playbook's size and worth, and how many lessons and reports wait."""
    status = access.project.status().to_dict()
    playbook = {name: value for name, value in status["playbook"].items() if name not in ("at_risk", "by_domain")}
    traces = {name: status["traces"][name] for name in ("waiting", "running", "failed")}
    return {"project": status["project"], "playbook": playbook, "episodes": status["episodes"], "traces": traces}


def ace_get_config(access: Access) -> Reply:
    """Show which project this is, and what the user allows beyond the default."""
    return {"project": access.project.name, "org": access.project.org, "allowed": sorted(access.powers)}


def ace_delta(
    access: Access,
    operation: Literal["add", "update", "remove"],
    bullets: Annotated[list[Bullet], Field(min_length=1, max_length=MOST_BULLETS)],
) -> Reply:
    """Add rules (give content), or update or remove lessons (give id). Unless the user allows edits, only add works,
    and the rules wait for the user's review.
    """
    if "edit" in access.powers:
        _check_editable(access, operation, bullets)
        changed = access.project.delta(operation, [bullet.model_dump(exclude_none=True) for bullet in bullets]).lessons
    elif operation == "add":
        changed = _propose(access, bullets)
    else:
        raise InputError(
            f"This server may not {operation} lessons. Vote against one with ace_feedback, or ask the user, "
            "who can run `afterwit delta` or start the server with `--allow edit`."
        )
    return {"patterns": [described(lesson) | {"status": lesson.status} for lesson in changed]}


def ace_bootstrap(
    access: Access,
    mode: Literal["hybrid", "both", "local-files", "git-history", "docs-only"] = "hybrid",
    thoroughness: Literal["light", "medium", "deep"] = "medium",
) -> Reply:
    """Add the lessons that this repository states in its docs, commands, comments and history."""
    report = access.project.bootstrap(mode=mode, thoroughness=thoroughness, use_model="spend" in access.powers)
    counts = {name: len(getattr(report, name)) for name in ("added", "updated", "retired")}
    return counts | {"unchanged": report.unchanged, "notes": report.notes, "stopped": report.stopped}


def _propose(access: Access, bullets: list[Bullet]) -> list[Lesson]:
    for bullet in bullets:  # all of them first, so that a mistake adds none
        if bullet.id:
            raise InputError("A new rule gets its id from the playbook. Leave id out.")
        Lesson(
            content=bullet.content or "", **bullet.model_dump(include={"section", "domain"}, exclude_none=True)
        ).checked()
    return [
        access.project.propose(item.content or "", section=item.section, domain=item.domain, reason=item.reason or "")
        for item in bullets
    ]


def _check_editable(access: Access, operation: str, bullets: list[Bullet]) -> None:
    """Rewording a pinned rule would pin the model's words, and adding a pending one again would approve it."""
    named, worded = [item.id for item in bullets if item.id], [item.content for item in bullets if item.content]
    lessons = access.project.find(ids=named, rules=worded)
    free = {item.id for item in lessons if item.status == "live" and not item.protected}
    held = {item.key for item in lessons if item.id not in free} - {item.key for item in lessons if item.id in free}
    for bullet in bullets:
        if operation == "add" and bullet.id:
            raise InputError("A new rule gets its id from the playbook. Leave id out.")
        if (bullet.id and bullet.id not in free) or (bullet.content and rule_key(bullet.content) in held):
            raise InputError(
                f"Nothing changed: {bullet.id or 'one of these rules'} is unknown, or only the user may change it, "
                "because it is pinned, a guard, retired or waiting for review."
            )


OFFERS = (
    Offer(ace_get_playbook, "List lessons", "reads"),
    Offer(ace_top_patterns, "List the best lessons", "reads"),
    Offer(ace_batch_get, "Get lessons", "reads"),
    Offer(ace_list_domains, "List domains", "reads"),
    Offer(ace_status, "Show the status", "reads"),
    Offer(ace_get_config, "Show the project", "reads"),
    Offer(ace_delta, "Propose or edit lessons", "changes"),
    Offer(ace_bootstrap, "Learn from the repository", "changes", needs="edit", spends=True),
)
