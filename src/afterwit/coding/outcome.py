"""How a task ended, which mistakes it held, and which lessons it used."""

import re
from collections.abc import Iterable, Sequence

from afterwit.coding import commands
from afterwit.coding.corrections import corrections, verdict
from afterwit.coding.failures import failed, fixes, signature
from afterwit.coding.tasks import Step, Task
from afterwit.core.lessons import Lesson
from afterwit.core.words import identifiers, terms

ERROR, CORRECTION = "error: ", "correction: "
"""A mistake's name starts with one of these."""


def end_state(steps: Sequence[Step]) -> bool | None:
    """What the checks said of the files as they were left. A failure that was put right does not count."""
    replaced = {fix.failed for fix in fixes(steps) if fix.instead}
    passed: dict[str, bool | None] = {}
    for step in steps:
        if not failed(step) and step.edits:
            passed = {name: None for name, ok in passed.items() if not ok}  # a failure still awaits its second run
        if step.kind == "shell" and not (failed(step) and step.command.strip() in replaced):
            passed |= dict.fromkeys(commands.checks(step.command), not failed(step))
    if False in passed.values():
        return False
    return True if passed and None not in passed.values() else None


def succeeded(task: Task) -> bool | None:
    """The user's word comes first. Without it, work that was cut short is unknown."""
    said = verdict(task.reply, task.answer) if task.reply else None
    return said if said is not None or task.interrupted else end_state(task.steps)


def mistakes(task: Task) -> list[str]:
    """A name for each error that the task met and each correction in its prompt, the same whenever it recurs."""
    errors = (signature(step.output) for step in task.steps if step.kind == "shell" and failed(step))
    named = [ERROR + error for error in errors if error]
    named += [CORRECTION + item.key for item in corrections(task.prompt, follows=task.follows)]
    return list(dict.fromkeys(named))


def used(task: Task, shown: Iterable[Lesson]) -> list[str]:
    """The lessons whose commands or names turn up in the work, though the prompt did not give them."""
    ran = "\n".join(step.command for step in task.steps)
    work = "\n".join([ran, *(path for step in task.steps for path in step.paths), task.answer])
    names = identifiers(work) - identifiers(task.prompt)

    def followed(lesson: Lesson) -> bool:
        if wanted := lesson.details.get("wanted"):
            heads = {part.split()[0] for part in re.split(r"[&|;\n]", ran) if part.strip()}
            return set(terms(wanted)) <= set(terms(ran)) and lesson.details.get("unwanted") not in heads
        if fix := lesson.details.get("fix"):
            return all(part in ran for part in fix.split(" && "))
        if re.search(r"(?i)\b(?:never|don't|do not|avoid)\b", lesson.content):
            return False  # to name what a rule forbids is not to follow it
        quoted = re.findall(r"`([^`]{4,})`", lesson.content)
        return bool(identifiers(lesson.content) & names) or any(q in work and q not in task.prompt for q in quoted)

    return [lesson.id for lesson in shown if followed(lesson)]
