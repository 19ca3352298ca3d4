"""Rows with a right answer, as worked examples. No model is needed to learn these."""

from collections.abc import Iterable

from afterwit.core import ids
from afterwit.core.cases import Case
from afterwit.core.lessons import EXAMPLES_SECTION, Change, Lesson
from afterwit.recall import Index


def as_examples(cases: Iterable[Case], playbook: Index, source: str) -> list[Change]:
    """Add the cases that are new, and correct the answer of those that have changed."""
    changes = []
    for case in cases:
        if case.expected is None:
            continue
        row = playbook.row_with_key(case.id)
        if row is None:
            example = Lesson(
                id=ids.lesson_id("example", case.id),
                content=case.input,
                answer=case.expected,
                section=EXAMPLES_SECTION,
                source=source,
            )
            changes.append(Change((example,)))
        elif (held := playbook.lessons[row]).answer != case.expected and not held.pinned:
            changes.append(Change.revise(held, source=source, reason="The answer changed.", answer=case.expected))
    return changes
