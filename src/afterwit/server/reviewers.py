"""What only a person may do. Review protects against a program's traffic, so the program cannot be the reviewer."""

from typing import NoReturn

from afterwit.core import triggers
from afterwit.core.lessons import Lesson
from afterwit.server.refusals import Refusal
from afterwit.workflows.playbook.trust import REJECTED


def refuse(what: str) -> NoReturn:
    said = f"A writer's service token cannot {what}, so nothing was changed. That takes a member, or an admin's token."
    raise Refusal(403, "no_access", said)


def vet(before: Lesson | None, after: Lesson | None) -> None:
    """By the effect, since many routes lead to it: restoring, importing, adding the same text, serving a draft."""
    if _guard(before) != _guard(after):
        refuse("make, change or remove a guard")
    held = before and (before.status == "pending" or (before.status == "retired" and before.details.get(REJECTED)))
    if held and after and after.status == "live":
        refuse(f"put {after.id} live, which is for review to decide")


def _guard(lesson: Lesson | None) -> object:
    """One that is not live counts too, or approving it as advice would arm it."""
    armed = lesson and lesson.status != "retired" and triggers.is_guard(lesson.details)
    return (lesson.status, lesson.content, lesson.triggers) if lesson and armed else None
