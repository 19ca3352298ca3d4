"""What waits for a person, and what approving or rejecting it does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from afterwit.core import anchors, ids, triggers
from afterwit.core.errors import InputError, NotFoundError
from afterwit.core.lessons import Change, Lesson
from afterwit.core.triggers import APPROVED, DECLINED, PROPOSED
from afterwit.store import Transaction, experiments, lessons, playbook, projects
from afterwit.store.experiments import Stored
from afterwit.workflows.experiments import trials
from afterwit.workflows.playbook import anchoring, edit, trust
from afterwit.workflows.workspace import Workspace

Kind = Literal["lesson", "edit", "guard", "stale", "experiment"]
_ORIGINS = {
    "import": "It came from a file.",
    "agent": "An agent proposed it.",
    "correction": "You said it once, perhaps for that task alone.",
    "fix": "It came after text that is not trusted, or it forces or deletes.",
    trust.CONTRADICTION: "A correction may contradict it.",
    trust.CANDIDATE: "The autopilot has not proven it.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Waiting:
    id: str
    """Of the lesson or the experiment."""
    kind: Kind
    text: str
    why: str
    """Why it waits."""
    if_approved: str
    if_rejected: str
    since: str
    lesson: Lesson | None = None
    replaces: tuple[Lesson, ...] = ()
    """Live lessons that approving it retires."""
    gone: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reviewed:
    approved: bool
    items: tuple[Waiting, ...]
    """As they stood before the decision."""
    version: int | None
    """The playbook version that holds the decision on lessons."""


def waiting(workspace: Workspace, gone: Collection[str]) -> list[Waiting]:
    """Experiments first, then lessons, oldest first."""
    with workspace.store.read() as tx:
        marked = lessons.marked(tx, "guard", *(["files"] if gone else []), pending=True)
        found = [item for lesson in marked if (item := of_lesson(tx, lesson, gone))]
    return [*won(workspace), *found]


def won(workspace: Workspace) -> list[Waiting]:
    with workspace.store.read() as tx:
        if all(stored.ended_at for stored in experiments.listed(tx)):
            return []
    with workspace.store.write() as tx:
        return [*map(_of_experiment, _won(tx))]


def decide(workspace: Workspace, keys: Sequence[str], gone: Collection[str], *, approve: bool, reason: str) -> Reviewed:
    """All of them or none."""
    reason = workspace.redactor()(reason) or ("Approved." if approve else "Rejected.")
    with workspace.store.write() as tx:
        ready = {stored.id: stored for stored in _won(tx)}
        for stored in (ready[key] for key in _listed(keys) if key in ready):  # first: a promotion moves the playbook
            why, now = f"{reason} {stored.reason}", ids.now()
            ended = trials.promoted(tx, stored, why, now) if approve else trials.ended(stored, "concluded", why, now)
            experiments.save(tx, ended)
        items = [_of_experiment(ready[key]) if key in ready else _require(tx, key, gone) for key in _listed(keys)]
        decided = _approval if approve else _rejection
        changes = in_turn([decided(tx, item, item.lesson, reason) for item in items if item.lesson])
        version = playbook.publish(tx, changes, "approve" if approve else "reject").version
    return Reviewed(approve, tuple(items), version)


def propose(workspace: Workspace, lesson: Lesson) -> Lesson:
    """If the playbook has the same text, or once had it, that lesson is returned as it is."""
    lesson = anchoring.anchored(edit.cleaned(lesson, workspace.redactor()), anchoring.root_of(workspace))
    with workspace.store.write() as tx:
        if same := lessons.with_keys(tx, [lesson.key]):
            return min(same, key=lambda other: other.status == "retired")
        return playbook.publish(tx, trust.admitted(tx, [Change((lesson,))], trusted=False), "propose").written[0]


def draft(workspace: Workspace, keys: Sequence[str]) -> int:
    with workspace.store.write() as tx:
        return draft_within(tx, keys)


def draft_within(tx: Transaction, keys: Sequence[str]) -> int:
    """A version that nobody is served, in which these pending lessons are live. A guard stays only proposed."""
    pending = [lessons.get(tx, key) for key in _listed(keys)]
    if other := next((lesson for lesson in pending if lesson.status != "pending"), None):
        raise InputError(f"{other.id} is {other.status}, not pending. `afterwit review` lists those that wait.")
    changes = in_turn([trust.released(tx, lesson, "Put to an experiment.") for lesson in pending])
    revised = [lesson for change in changes for lesson in change.after]
    return playbook.write_version(tx, projects.state(tx).live_version, revised, "draft", {})[0].version


def _listed(keys: Sequence[str]) -> list[str]:
    if not (listed := list(dict.fromkeys([keys] if isinstance(keys, str) else keys))):
        raise InputError("Name at least one id. `afterwit review` lists them.")
    return listed


def in_turn(changes: Sequence[Change]) -> list[Change]:
    """Two proposals may replace one lesson, which can retire only once. A decision on the lesson itself stands."""
    seen, kept = {change.after[0].id for change in changes}, []
    for change in changes:
        pairs = [pair for pair in zip(change.after[1:], change.before[1:], strict=True) if pair[0].id not in seen]
        seen.update(new.id for new, _ in pairs)
        kept.append(Change((change.after[0], *(p[0] for p in pairs)), (change.before[0], *(p[1] for p in pairs))))
    return kept


def _won(tx: Transaction) -> list[Stored]:
    current = [trials.advance(tx, stored, ids.now()) for stored in experiments.listed(tx)]
    return [stored for stored in current if stored.status == "awaiting_approval"]


def _require(tx: Transaction, key: str, gone: Collection[str]) -> Waiting:
    for lesson in lessons.current(tx, [key]):
        if item := of_lesson(tx, lesson, gone):
            return item
    raise NotFoundError(f"'{key}' does not wait for review, so nothing changed. `afterwit review` lists what does.")


def _of_experiment(stored: Stored) -> Waiting:
    subject = f"the prompt {stored.slug}" if stored.slug else "the playbook"
    return Waiting(
        id=stored.id,
        kind="experiment",
        text=f"Version {stored.candidate} of {subject} has beaten version {stored.baseline}.",
        why=stored.reason,
        if_approved=f"Version {stored.candidate} goes live.",
        if_rejected="The experiment ends, and the live version stays.",
        since=stored.created_at,
    )


def of_lesson(tx: Transaction, lesson: Lesson, gone: Collection[str]) -> Waiting | None:
    kind: Kind
    if lesson.status == "retired":
        return None
    pending, old = lesson.status == "pending", trust.replaced_by(tx, lesson)
    lost = tuple(name for name in anchors.of(lesson.details) if name in gone)
    why = _ORIGINS.get(lesson.source, "It was drawn from text that is not trusted.")
    yes, no = "It goes live.", "It is retired, and is not learned again."
    if proposes_guard(lesson):
        kind, yes = "guard", f"It denies each call that matches: {triggers.described(triggers.of(lesson.details))}."
        why, no = (why, no) if pending else ("It is proposed as a guard.", "It stays as advice, and denies nothing.")
    elif pending:
        kind = "edit" if old else "lesson"
        yes = "" if lesson.details.get(trust.WITHDRAWS) else yes
    elif lost:
        kind, why, yes = "stale", f"It is about {', '.join(lost)}, which has gone.", "It stays, tied to that no more."
    else:
        return None
    return Waiting(
        id=lesson.id,
        kind=kind,
        text=lesson.content if lesson.answer is None else f"{lesson.content}\nAnswer: {lesson.answer}",
        why=why,
        if_approved=" ".join([yes, *(f"{each.id} retires." for each in old)]).strip() or "Nothing is left to retire.",
        if_rejected=no,
        since=lesson.updated_at,
        lesson=lesson,
        replaces=old,
        gone=lost,
    )


def proposes_guard(lesson: Lesson) -> bool:
    return lesson.details.get("guard") == PROPOSED and triggers.can_guard(triggers.of(lesson.details))


def _approval(tx: Transaction, item: Waiting, lesson: Lesson, reason: str) -> Change:
    change = trust.released(tx, lesson, reason)
    details = dict(change.after[0].details)
    if item.kind == "guard":
        details["guard"] = APPROVED
    if item.gone:
        details["files"] = [name for name in anchors.of(details) if name not in item.gone]
    return Change((replace(change.after[0], details=details), *change.after[1:]), change.before)


def _rejection(_: Transaction, item: Waiting, lesson: Lesson, reason: str) -> Change:
    if item.kind == "guard" and lesson.status == "live":
        new = replace(lesson, reason=reason, details={**lesson.details, "guard": DECLINED})
    else:
        new = replace(lesson, reason=reason, status="retired", details={**lesson.details, trust.REJECTED: True})
    return Change((new,), (lesson,))
