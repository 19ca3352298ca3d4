"""The lessons that a task gives with no model: the user's corrections, and the commands that fixed an error."""

from dataclasses import replace

from afterwit.coding import commands
from afterwit.coding.corrections import Correction
from afterwit.coding.failures import Fix
from afterwit.coding.outcome import CORRECTION, ERROR
from afterwit.coding.tasks import Task
from afterwit.core import ids, triggers
from afterwit.core.lessons import SECTIONS, Change, Lesson

PINNED_FROM = 2
"""A correction that the user has had to give so many times is always on."""


def of_correction(correction: Correction, task: Task, episode: str) -> Lesson:
    """One that may be meant for a single task waits until it is approved or said again, and is not counted."""
    name = CORRECTION + correction.key
    details: dict[str, object] = {"mistake": name, "said": int(correction.lasting)}
    if correction.wanted and correction.unwanted:
        details |= {"wanted": correction.wanted, "unwanted": correction.unwanted}
        # A prompt seldom names the tool, so no search finds this in time. The wanted command must not set it off.
        unwanted = triggers.of({"triggers": {"commands": [correction.unwanted]}})
        if unwanted and not triggers.matched(unwanted, command=correction.wanted):
            details["triggers"] = unwanted
    return Lesson(
        id=ids.lesson_id(name),
        content=correction.text,
        status="live" if correction.lasting else "pending",
        source="correction",
        reason=f"The user said so to {task.host} on {task.at[:10]}.",
        episodes=(episode,),
        details=details,
        created_at=task.at,
    )


def said_again(held: Lesson, new: Lesson) -> Change | None:
    """It keeps its wording. One that was retired comes back, unless it was said before that was decided."""
    if held.status == "retired":
        decided = held.updated_at if held.source == "user" else held.created_at
        return Change((replace(new, id=held.id),), (held,)) if new.created_at > decided else None
    times = held.details.get("said", 1) + 1
    return Change.revise(
        held,
        source=new.source,
        reason="The user has said it again.",
        status="live",
        pinned=held.pinned or times == PINNED_FROM,
        episodes=new.episodes,
        details={**new.details, **held.details, "said": times},
        created_at=max(held.created_at, new.created_at),
    )


def as_guard(held: Lesson, task: Task, episode: str) -> Change | None:
    """Propose to deny the unwanted command, if the agent ran it in `task` though it had been told before."""
    ran = any(triggers.matched(held.triggers, command=step.command) for step in task.steps if step.kind == "shell")
    if not ran or held.status != "live" or "guard" in held.details or held.created_at > task.at:
        return None
    details = {**held.details, "guard": triggers.PROPOSED}
    reason = "The agent did it again after being told."
    return Change.revise(held, source=held.source, reason=reason, episodes=(episode,), details=details)


def of_fix(fix: Fix, task: Task, episode: str) -> Lesson:
    advice = f"run `{fix.command}` instead" if fix.instead else f"run `{fix.command}`, then try again"
    risky = commands.risky(fix.command) and not commands.risky(fix.failed)
    return Lesson(
        id=ids.lesson_id(ERROR + fix.error, fix.command, task.untrusted),
        content=f'When `{fix.failed}` fails with "{fix.error}", {advice}.',
        section=SECTIONS[2],
        status="pending" if risky else "live",
        source="fix",
        reason=f"It worked for {task.host} on {task.at[:10]}" + (", but it forces or deletes." if risky else "."),
        episodes=(episode,),
        details={"mistake": ERROR + fix.error, "fix": fix.command, "triggers": {"errors": [fix.error]}},
        created_at=task.at,
    )
