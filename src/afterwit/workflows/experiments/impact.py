"""Reading what the withheld lessons show, and retiring those that are proven to harm."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime

from afterwit.core import ids
from afterwit.core.lessons import Change, Lesson
from afterwit.experiments.plan import check_range
from afterwit.impact import report
from afterwit.impact.report import Effect, Impact, LessonEffect
from afterwit.impact.tasks import tasks_of
from afterwit.store import holdouts, lessons, playbook
from afterwit.store.holdouts import Measured
from afterwit.workflows.experiments.trials import shifted
from afterwit.workflows.workspace import Workspace

SOURCE = "impact"
FALSE_DISCOVERY_RATE = 0.05
WINDOW_HOURS = 48.0
RECENT_DAYS = 14
FIRST_CHECK = 200
CHECK_GROWTH = 1.1


def impact(
    workspace: Workspace,
    false_discovery_rate: float = FALSE_DISCOVERY_RATE,
    window_hours: float = WINDOW_HOURS,
    *,
    retire: bool = False,
) -> Impact:
    return _assess(workspace, false_discovery_rate, window_hours, retire=retire)[0]


def last_known(workspace: Workspace, lesson: str | None = None) -> Impact | None:
    """The latest assessment, at a cost that does not grow with traffic. It lists `lesson`, or those with a verdict."""
    with workspace.store.read() as tx:
        saved = holdouts.saved_effects(tx, lesson)
        if not (whole := saved.pop(holdouts.WHOLE, None)):
            return None
        listed = []
        for each in lessons.current(tx, saved):
            revision, effect = saved[each.id]["revision"], Effect(**saved[each.id]["effect"])
            if (each.content, each.answer) in [
                (old.content, old.answer) for old in lessons.history(tx, each.id) if old.version == revision
            ]:
                listed.append(
                    LessonEffect(id=each.id, revision=revision, content=each.content, status=each.status, effect=effect)
                )
    ranked = tuple(sorted(listed, key=report.place))
    return replace(Impact(**whole), playbook=Effect(**whole["playbook"]), lessons=ranked, retired=())


def retire_if_due(workspace: Workspace, before: int) -> Sequence[Lesson]:
    """After feedback. `before` is the feedback clock as it was.

    A check reads the whole history, so one is due only when that has grown by a tenth. Its cost for each report is
    then constant. It never holds the lock of a request, whose reply therefore does not name what it retires.
    """
    now = workspace.state().feedback_clock
    if _checks(now) == _checks(before) or not workspace.settings().measure:
        return ()
    retired: list[Lesson] = []
    workspace.store.database.afterwards(
        lambda: retired.extend(_assess(workspace, FALSE_DISCOVERY_RATE, WINDOW_HOURS, retire=True)[1])
    )
    return retired


def _checks(clock: int) -> int:
    return -1 if clock < FIRST_CHECK else int(math.log(clock / FIRST_CHECK, CHECK_GROWTH))


def _assess(
    workspace: Workspace, false_discovery_rate: float, window_hours: float, *, retire: bool
) -> tuple[Impact, Sequence[Lesson]]:
    check_range("false_discovery_rate", false_discovery_rate, 1e-6, 0.5)
    check_range("window_hours", window_hours, 0, 24 * 3650)
    chosen, now = workspace.settings(), ids.now()
    with workspace.write_with_spool():  # a search that never gets a score must be seen too
        pass
    with workspace.store.read() as tx:
        searches, wordings = holdouts.measured(tx), holdouts.wordings(tx, SOURCE)
        current = {(lesson.id, wordings[lesson.id, lesson.version]): lesson for lesson in lessons.current(tx)}
    tasks = tasks_of(searches, wordings, shifted(now, hours=-window_hours))
    found = Impact(
        measuring=chosen.measure,
        holdout_rate=chosen.holdout_rate,
        false_discovery_rate=false_discovery_rate,
        tasks=len(tasks.playbook.shown),
        waiting=tasks.deferred + int(tasks.playbook.waiting.sum()),
        daily_tasks=_daily(searches, now),
        playbook=report.of_playbook(tasks, chosen.holdout_rate),
        lessons=report.of_lessons(tasks, current, chosen.holdout_rate, false_discovery_rate),
        assessed_at=now,
    )
    if (false_discovery_rate, window_hours) == (FALSE_DISCOVERY_RATE, WINDOW_HOURS):
        _remember(workspace, found)
    retired = _retire(workspace, found.lessons, list(current.values())) if retire else ()
    gone = tuple(lesson.id for lesson in retired)
    listed = tuple(replace(item, status="retired") if item.id in gone else item for item in found.lessons)
    return replace(found, lessons=listed, retired=gone), retired


def _remember(workspace: Workspace, found: Impact) -> None:
    """Figures only: a copy of a lesson's text would outlive its erasure."""
    rows = {
        item.id: (item.effect.verdict != "unproven", {"revision": item.revision, "effect": item.effect.to_dict()})
        for item in found.lessons
    }
    with workspace.store.write(synced=False) as tx:
        holdouts.save_effects(
            tx, rows | {holdouts.WHOLE: (False, asdict(replace(found, lessons=())))}, found.assessed_at
        )


def _retire(workspace: Workspace, effects: Sequence[LessonEffect], current: Sequence[Lesson]) -> Sequence[Lesson]:
    """A lesson that was edited or pinned since it was read is left alone: `publish` finds its change stale."""
    harmful = {item.id: item.effect for item in effects if item.effect.verdict == "harms"}
    changes = []
    for lesson in current:
        if (effect := harmful.get(lesson.id)) and lesson.status == "live" and not lesson.protected:
            reason = f"Tasks went better without it, when it was withheld from {effect.withheld:,}"
            reason += f" and shown in {effect.shown:,} (e-value {effect.evidence_against:.3g})."
            changes.append(Change.revise(lesson, source=SOURCE, reason=reason, status="retired"))
    if not changes:
        return ()
    with workspace.store.write() as tx:
        return playbook.publish(tx, changes, "retire lessons proven to harm").written


def _daily(searches: Sequence[Measured], now: str) -> float | None:
    since = shifted(now, days=-RECENT_DAYS)
    if not (recent := [item for item in searches if item.created_at >= since]):
        return None
    days = (datetime.fromisoformat(now) - datetime.fromisoformat(recent[0].created_at)).total_seconds() / 86_400
    return len({item.session or item.task for item in recent}) / max(1.0, days)
