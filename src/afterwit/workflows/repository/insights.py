"""Which mistakes a coding agent repeats, and what the hooks' context costs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from afterwit.coding.outcome import CORRECTION
from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson, Status
from afterwit.stats import Estimate, estimate
from afterwit.store import Transaction, details, lessons
from afterwit.store.details import Noted
from afterwit.workflows.repository.coding import CODING
from afterwit.workflows.workspace import Workspace

_BEST_FIRST = ("live", "pending", "retired")


@dataclass(frozen=True, slots=True, kw_only=True)
class Mistake:
    kind: str
    """error or correction."""
    text: str
    tasks: int
    sessions: int
    last_at: str
    lesson: str | None
    status: Status | None
    """Of that lesson."""
    since_lesson: int | None
    """The tasks that held it after its lesson went live."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Repeats:
    tasks: int
    repeating: int
    """Those that held a mistake which an earlier task had held."""
    rate: Estimate | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Insights:
    mistakes: list[Mistake]
    """The most repeated first."""
    distinct: int
    without_hooks: Repeats
    with_hooks: Repeats
    tokens: int
    """An estimate of all that the hooks injected."""
    denied: int
    """Calls that guards denied."""


def insights(workspace: Workspace, *, limit: int, days: float | None) -> Insights:
    """A mistake from before the window still makes one inside it a repeat."""
    if limit < 1 or not (days is None or 0 < days <= 36_500):
        raise InputError("The limit must be 1 or more, and the days above 0 and at most 36,500.")
    since = "" if days is None else ids.ago(timedelta(days=days))
    seen: set[str] = set()
    met: defaultdict[str, list[Noted]] = defaultdict(list)
    repeats: dict[bool, list[bool]] = {False: [], True: []}
    tokens = denied = 0
    with workspace.store.read() as tx:
        for task in sorted(details.under(tx, CODING), key=lambda task: task.started_at):
            said = task.value
            if task.started_at >= since:
                repeats[said["hooked"]].append(not seen.isdisjoint(said["mistakes"]))
                tokens, denied = tokens + said["tokens"], denied + len(said["denied"])
                for name in said["mistakes"]:
                    met[name].append(task)
            seen.update(said["mistakes"])
        worst_first = sorted(lessons.marked(tx, "mistake"), key=lambda lesson: -_BEST_FIRST.index(lesson.status))
        taught = {str(lesson.details.get("mistake")): lesson for lesson in worst_first}
        top = sorted(met, key=lambda name: (len(met[name]), met[name][-1].started_at), reverse=True)[:limit]
        mistakes = [_mistake(tx, name, met[name], taught.get(name)) for name in top]
    return Insights(
        mistakes=mistakes,
        distinct=len(met),
        without_hooks=_repeats(repeats[False]),
        with_hooks=_repeats(repeats[True]),
        tokens=tokens,
        denied=denied,
    )


def _mistake(tx: Transaction, name: str, tasks: Sequence[Noted], lesson: Lesson | None) -> Mistake:
    kind, _, text = name.partition(": ")
    revisions = lessons.history(tx, lesson.id) if lesson and lesson.status == "live" else []
    live_from = next((each.updated_at for each in revisions if each.status == "live"), None)
    return Mistake(
        kind=kind,
        text=lesson.content if lesson and name.startswith(CORRECTION) else text,
        tasks=len(tasks),
        sessions=len({task.session for task in tasks}),
        last_at=tasks[-1].started_at,
        lesson=lesson.id if lesson else None,
        status=lesson.status if lesson else None,
        since_lesson=sum(task.started_at > live_from for task in tasks) if live_from else None,
    )


def _repeats(flags: Sequence[bool]) -> Repeats:
    return Repeats(tasks=len(flags), repeating=sum(flags), rate=estimate([*map(float, flags)]) if flags else None)
