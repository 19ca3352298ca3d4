"""The pending lessons that the unattended loop may try, and how far each has got."""

from collections.abc import Sequence
from dataclasses import replace

from afterwit.core.lessons import Change, Lesson, Rejection
from afterwit.store import Transaction, autopilot, lessons, playbook
from afterwit.workflows.playbook import trust

MOST_TOGETHER = 4


def waiting(tx: Transaction) -> list[Lesson]:
    """Oldest first."""
    return [each for each in lessons.marked(tx, pending=True) if each.source == trust.CANDIDATE]


def company(tx: Transaction) -> dict[str, int]:
    """For each candidate that has been replayed, the most that may share its next canary. At 0 it gets none."""
    known, won = autopilot.bookmark(tx, "candidates"), autopilot.bookmark(tx, "promoted")
    pending = [each for each in lessons.current(tx, known | won) if each.status == "pending"]
    barred = {each.id: 0 for each in pending if each.version < won.get(each.id, 0) or _unseats_fixed(tx, each)}
    return {each.id: known[each.id] for each in pending if each.id in known} | barred


def _unseats_fixed(tx: Transaction, candidate: Lesson) -> bool:
    """What it would replace may have been pinned, or made a guard, since it was proposed."""
    return any(old.pinned or old.guard for old in trust.replaced_by(tx, candidate))


def promoted(tx: Transaction, keys: Sequence[str], version: int) -> None:
    """If a person rolls back to before `version`, these are pending again, and must then be left to that person."""
    autopilot.mark(tx, "promoted", autopilot.bookmark(tx, "promoted") | dict.fromkeys(keys, version))


def allow(tx: Transaction, candidates: Sequence[Lesson], most: int) -> None:
    autopilot.mark(tx, "candidates", company(tx) | {each.id: most for each in candidates})


def reject(tx: Transaction, candidate: Lesson, reason: str) -> None:
    """For good: the gate refuses its text from now on, and the reflector is told why."""
    refused = replace(candidate, status="retired", reason=reason, details={**candidate.details, trust.REJECTED: True})
    playbook.publish(tx, [Change((refused,), (candidate,))], "autopilot: reject")
    playbook.remember_rejections(tx, [Rejection(f"add: {candidate.content}", reason)])
