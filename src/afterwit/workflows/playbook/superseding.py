"""A user's correction takes the place of the rules that it contradicts. They retire, so `restore` undoes it."""

from collections.abc import Sequence

from afterwit.core.lessons import Change, Lesson
from afterwit.learning.contradiction import contradicts
from afterwit.store import Transaction, lessons
from afterwit.workflows.playbook import trust


def with_superseded(tx: Transaction, changes: Sequence[Change]) -> list[Change]:
    """`changes`, each correction followed by what it does to older rules. Where that is in doubt, a person is asked.

    A correction has `wanted` and `unwanted` in its details, and was said at its `created_at`. One that a later
    correction has reversed is left out, since past transcripts may be read after newer ones.
    """
    if not any(_is_correction(change.after[0]) for change in changes):
        return list(changes)
    live = {rule.id: rule for rule in lessons.current(tx) if rule.status == "live" and rule.kind == "rule"}
    made = []
    for change in changes:
        new = change.after[0]
        if any(later.created_at > new.created_at and _against(later, new) == "surely" for later in live.values()):
            continue
        made.append(change)
        for old in [old for old in live.values() if _against(new, old)]:
            reason = f"Superseded by {new.id}."
            retiring = Change.revise(old, source=new.source, reason=reason, status="retired")
            if _against(new, old) == "surely" and not old.guard and old.created_at <= new.created_at:
                made.append(retiring)
                del live[old.id]
            else:
                doubt = Change.revise(old, source=trust.CONTRADICTION, reason=reason, status="retired")
                made += trust.admitted(tx, [doubt], trusted=False)
        live |= {rule.id: rule for rule in change.after if rule.status == "live" and rule.kind == "rule"}
    return made


def _is_correction(lesson: Lesson) -> bool:
    named = (lesson.details.get(name) for name in ("wanted", "unwanted"))
    return lesson.status == "live" and all(isinstance(name, str) and name for name in named)


def _against(correction: Lesson, rule: Lesson) -> str | None:
    if correction.id == rule.id or not _is_correction(correction):
        return None
    return contradicts(correction.content, correction.details["wanted"], correction.details["unwanted"], rule.content)
