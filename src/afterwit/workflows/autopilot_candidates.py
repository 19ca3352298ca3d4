"""The pending lessons that the unattended loop may try, and how far each has got."""

from collections.abc import Sequence
from dataclasses import replace

from afterwit.core.lessons import Change, Lesson, Rejection
from afterwit.store import Transaction, autopilot, lessons, playbook
from afterwit.workflows import trust

MOST_TOGETHER = 4


def waiting(tx: Transaction) -> list[Lesson]:
    """Oldest first."""
    return [each for each in lessons.current(tx) if each.status == "pending" and each.source == trust.CANDIDATE]


def company(tx: Transaction) -> dict[str, int]:
    """For each candidate that has been replayed, the most that may share its next canary. At 0 it gets none."""
    return autopilot.bookmark(tx, "candidates")


def allow(tx: Transaction, candidates: Sequence[Lesson], most: int) -> None:
    still = {each.id for each in waiting(tx)}
    known = company(tx) | {each.id: most for each in candidates}
    autopilot.mark(tx, "candidates", {key: count for key, count in known.items() if key in still})


def reject(tx: Transaction, candidate: Lesson, reason: str) -> None:
    """For good: the gate refuses its text from now on, and the reflector is told why."""
    refused = replace(candidate, status="retired", reason=reason, details={**candidate.details, trust.REJECTED: True})
    playbook.publish(tx, [Change((refused,), (candidate,))], "autopilot: reject")
    playbook.remember_rejections(tx, [Rejection(f"add: {candidate.content}", reason)])
