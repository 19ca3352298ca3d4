"""Retiring the lessons that keep harming."""

from collections.abc import Iterable, Sequence

from afterwit.core.credit import Credit
from afterwit.core.lessons import Change, Lesson
from afterwit.stats import estimate
from afterwit.store import Transaction, audit, feedback, lessons, playbook

RETIRE_FROM_HARMS = 12
HARMS_PER_SUCCESS = 6
"""A lesson that helps with some queries and is merely misapplied to others is for the ranking to sort out."""
COMPARE_FROM_USES = 30
HARM_SOURCE = "feedback"


def retire_harmful(tx: Transaction, suspects: Sequence[str]) -> Sequence[Lesson]:
    """Retire those that have surely failed far more often than they have helped. Restoring one doubles the bar."""
    changes, credits = [], feedback.credit(tx, suspects)
    for key, credit in credits.items():
        helped, harmed = _uses([credit])
        bar = RETIRE_FROM_HARMS + HARMS_PER_SUCCESS * helped
        if harmed < bar or estimate([1] * helped + [0] * harmed).high >= _share_of_others(tx, credits.values()):
            continue
        pardons = sum(revision.source == HARM_SOURCE for revision in lessons.history(tx, key))
        reason = f"It was used in {harmed} failures and {helped} successes."
        changes += [
            Change.revise(lesson, source=HARM_SOURCE, reason=reason, status="retired")
            for lesson in lessons.current(tx, [key])
            if lesson.status == "live" and not lesson.protected and harmed >= bar * 2**pardons
        ]
    with audit.on_behalf_of(None):
        return playbook.publish(tx, changes, "retire harmful lessons").written if changes else ()


def _share_of_others(tx: Transaction, suspects: Iterable[Credit]) -> float:
    """How often the other lessons succeed. When tasks fail whatever is applied, no lesson is to blame."""
    helped, harmed = (total - own for total, own in zip(feedback.uses(tx), _uses(suspects), strict=True))
    return helped / (helped + harmed) if helped + harmed >= COMPARE_FROM_USES else 1


def _uses(credits: Iterable[Credit]) -> tuple[int, int]:
    """Successes and failures seen here. Imported counts are left out."""
    counts = [(each.n_hot_pos + each.n_warm_pos, each.n_hot_neg + each.n_warm_neg) for each in credits]
    return sum(helped for helped, _ in counts), sum(harmed for _, harmed in counts)
