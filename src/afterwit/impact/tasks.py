"""From logged searches to one series for the playbook, and one for each wording of each lesson."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from afterwit.impact.evidence import Series
from afterwit.store.holdouts import Measured

Wording = tuple[str, int]
"""A lesson, and the first revision with this text."""
FEW_WAITING = 3
WAITING_SHARE = 0.02


@dataclass(frozen=True, slots=True)
class Tasks:
    playbook: Series
    lessons: Mapping[Wording, Series]
    deferred: int
    """The newest tasks, which do not count yet."""


def tasks_of(searches: Sequence[Measured], wordings: Mapping[tuple[str, int], int], closed_before: str) -> Tasks:
    """The searches of a task or session share their draws, so only the first to select a lesson counts for it.

    Up to that search the draw has changed nothing, so whether a task counts cannot depend on it.
    """
    waiting = [item.score is None and item.created_at >= closed_before for item in searches]
    counted = _countable(searches, waiting, closed_before)
    units: dict[str, str] = {}
    seen: defaultdict[str, set[str]] = defaultdict(set)
    firsts: list[int] = []
    draws: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for row, (_, task, session, _, whole, chosen, _) in enumerate(searches[:counted]):
        unit = units.setdefault(task, session or task)
        if unit not in seen:
            firsts.append(row)
        earlier = seen[unit]
        for lesson, revision, withheld in chosen:
            if lesson not in earlier:
                earlier.add(lesson)
                if not whole:
                    draws[lesson, revision].append(2 * row + withheld)
    merged: defaultdict[Wording, list[int]] = defaultdict(list)
    for (lesson, revision), rows in draws.items():
        if (lesson, revision) in wordings:  # else it was erased
            merged[lesson, wordings[lesson, revision]] += rows
    every = Series(
        shown=np.array([not item.whole for item in searches], bool),
        rate=np.array([item.rate for item in searches], float),
        score=np.array([item.score for item in searches], float),
        waiting=np.array(waiting, bool),
    )
    lessons = {wording: _of_lesson(every, rows) for wording, rows in merged.items()}
    deferred = len({item.session or item.task for item in searches[counted:]} - seen.keys())
    return Tasks(every.at(np.array(firsts, np.intp)), lessons, deferred)


def _of_lesson(every: Series, draws: Sequence[int]) -> Series:
    rows, withheld = np.divmod(np.sort(draws), 2)
    part = every.at(rows)
    return Series(withheld == 0, part.rate, part.score, part.waiting)


def _countable(searches: Sequence[Measured], waiting: Sequence[bool], closed_before: str) -> int:
    """How many searches count, from the oldest on.

    Bad news may travel slower in one arm, so the scores that happen to be in can mislead. Counting therefore stops
    where more than a few recent tasks wait. The rule looks only backwards, which keeps an e-value an e-value.
    """
    recent = unscored = 0
    for row, item in enumerate(searches):
        recent, unscored = recent + (item.created_at >= closed_before), unscored + waiting[row]
        if unscored > FEW_WAITING + WAITING_SHARE * recent:
            return row + 1
    return len(searches)
