"""The gate for lessons that no person wrote: which go live, which wait for review, and which were rejected before."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from afterwit.core import ids
from afterwit.core.episodes import Episode, Output
from afterwit.core.lessons import Change, Lesson
from afterwit.core.text import clip
from afterwit.core.triggers import APPROVED, DECLINED, PROPOSED
from afterwit.store import Transaction, lessons, playbook

UNTRUSTED = "untrusted"
"""In an output's details. The rest are in a lesson's."""
REPLACES = "replaces"
"""The live lessons that retire when this pending one is approved."""
WITHDRAWS = "withdraws"
"""This pending lesson only asks for that, and never goes live itself."""
REJECTED = "rejected"
CANDIDATE = "autopilot"
"""The source of a proposal that the unattended loop may try on users. An import never has it."""
CONTRADICTION = "contradiction"
"""The source of a proposal to retire what a correction may contradict."""


def trusts(episode: Episode, output: Output) -> bool:
    """An episode that names an end user holds their text, and anyone may be an end user."""
    return not (episode.user or output.user or output.details.get(UNTRUSTED))


def admitted(tx: Transaction, changes: Sequence[Change], *, trusted: bool) -> list[Change]:
    """What to publish in the place of `changes`. None of it makes a guard, or brings back what was rejected.

    If they are not `trusted`, none of it changes what is served.
    """
    changes = [replace(change, after=tuple(map(_unarmed, change.after))) for change in changes if _differs(change)]
    changes = changes if trusted else [_proposal(change) for change in changes]
    same = lessons.with_keys(tx, (change.after[0].key for change in changes))
    rejected = {lesson.key for lesson in same if lesson.status == "retired" and lesson.details.get(REJECTED)}
    waiting = {lesson.key: lesson for lesson in same if lesson.status == "pending"}
    kept = []
    for change in changes:
        first = change.after[0]
        if first.key in rejected and first.status != "retired":
            continue
        if first.status == "live" and (twin := waiting.pop(first.key, None)) and twin.id != first.id:
            gives_way = replace(twin, status="retired", reason=f"Says the same as {first.id}.")
            change = Change((*change.after, gives_way), (*change.before, twin))
        kept.append(change)
    return kept


def as_candidates(changes: Sequence[Change]) -> list[Change]:
    return [replace(each, after=(replace(each.after[0], source=CANDIDATE), *each.after[1:])) for each in changes]


def as_decided(read: Lesson, known: Lesson) -> Lesson:
    """A lesson from a file. A person's decision on it holds for as long as it says the same."""
    if (read.content, read.answer, read.triggers) != (known.content, known.answer, known.triggers):
        return _unarmed(read)
    if known.details.get(REJECTED):
        return known
    decided = read.details.get("guard") == PROPOSED and known.details.get("guard") in (APPROVED, DECLINED)
    return replace(read, details={**read.details, "guard": known.details["guard"]}) if decided else read


def replaced_by(tx: Transaction, lesson: Lesson) -> tuple[Lesson, ...]:
    named = lesson.details.get(REPLACES) if lesson.status == "pending" else None
    found = lessons.current(tx, map(str, named)) if isinstance(named, list) else []
    return tuple(old for old in found if old.status == "live")


def released(tx: Transaction, lesson: Lesson, reason: str) -> Change:
    """A pending lesson put live, in the place of those that it replaces. It keeps its source and its episodes."""
    old, withdraws = replaced_by(tx, lesson), lesson.details.get(WITHDRAWS)
    details = {name: value for name, value in lesson.details.items() if name not in (REPLACES, WITHDRAWS)}
    new = replace(lesson, status="retired" if withdraws else "live", details=details, reason=reason)
    why = lesson.reason if withdraws else f"Superseded by {lesson.id}."
    retired = (replace(each, status="retired", source=lesson.source, reason=why, episodes=()) for each in old)
    return Change((new, *retired), (lesson, *old))


def serve_alike(tx: Transaction, one: int, other: int) -> bool:
    """Whether two versions differ only in lessons that neither serves."""
    served = (
        {lesson.id: lesson.says() for lesson in lessons.in_version(tx, number) if lesson.status == "live"}
        for number in (one, other)
    )
    return next(served) == next(served)


def carry_over(tx: Transaction, former: int, baseline: int) -> None:
    """After a promotion, bring along what came to wait, or was rejected, between `baseline` and `former`."""
    then = lessons.heads_of(tx, baseline)
    now = {lesson.id: lesson for lesson in lessons.current(tx)}
    changes = [
        Change((lesson,), (now[lesson.id],) if lesson.id in now else ())
        for lesson in lessons.in_version(tx, former)
        if then.get(lesson.id) != lesson.version
        and (lesson.details.get(REJECTED) or (lesson.status == "pending" and lesson.id not in now))
    ]
    playbook.publish(tx, changes, "keep what waits for review")


def _differs(change: Change) -> bool:
    return [lesson.says() for lesson in change.after] != [lesson.says() for lesson in change.before]


def _unarmed(lesson: Lesson) -> Lesson:
    armed = lesson.status != "retired" and lesson.details.get("guard") == APPROVED
    return replace(lesson, details={**lesson.details, "guard": PROPOSED}) if armed else lesson


def _proposal(change: Change) -> Change:
    """An edit of live lessons becomes a lesson of its own, which names them."""
    first, live = change.after[0], [old for old in change.before if old.status == "live"]
    if not live:
        return Change((replace(first, status="pending"),), change.before) if first.status == "live" else change
    others = [old for old in live if first.status == "retired" or old.key != first.key]
    if others and (first.status == "retired" or len(others) < len(live)):
        first = Lesson(
            content="Retire: " + " | ".join(clip(old.content, 100) for old in others),
            section=first.section,
            source=first.source,
            reason=first.reason,
            episodes=first.episodes,
            details={WITHDRAWS: True},
        )
        live = others
    details = {**first.details, REPLACES: _ids(live)}
    key = ids.lesson_id("proposal", first.key, _ids(live))
    return Change((replace(first, id=key, status="pending", pinned=False, details=details, created_at=ids.now()),))


def _ids(named: Iterable[Lesson]) -> list[str]:
    return [lesson.id for lesson in named]
