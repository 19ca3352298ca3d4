"""Held-out rows decide which changes go live."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from afterwit.core.cases import Case
from afterwit.core.lessons import Change, Lesson, Rejection
from afterwit.learning.scoring import Scorer, require_enough
from afterwit.recall import Index

MOST_CHECKS = 8
ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Check:
    passed: bool
    rows: int
    candidate: float
    incumbent_least: float
    incumbent_most: float
    """The incumbent is run on only as many rows as the decision needs, so its mean is known within bounds."""


@dataclass(frozen=True, slots=True)
class Admission:
    changes: list[Change]
    refused: list[Rejection] = field(default_factory=list)
    check: Check | None = None
    """None when there were no rows to hold out."""
    harmful: list[Rejection] = field(default_factory=list)
    """The refused rule edits that lowered the mean on their own. The others may be tried again."""


@dataclass(frozen=True, slots=True)
class Guard:
    scorer: Scorer
    rows: Sequence[Case]

    async def admit(self, live: Index, examples: list[Change], rules: list[Change]) -> Admission:
        """Rules answer for themselves on top of the examples, so that good examples cannot hide a bad rule."""
        if not self.rows or not (examples or rules):
            return Admission(examples + rules)
        sifted = await self._sift(live.apply(examples), rules)
        if not examples:
            return sifted
        check = await self.check(live, live.apply(examples + sifted.changes))
        if check.passed:
            return replace(sifted, changes=examples + sifted.changes, check=check)
        alone = await self._sift(live, rules)
        refusal = Rejection(f"add: {len(examples)} worked examples", _fell(check))
        return replace(alone, refused=[refusal, *alone.refused])

    async def check(self, incumbent: Index, candidate: Index) -> Check:
        """Does the mean fall? The incumbent runs first where the candidate lost points, which often settles it."""
        results = await self.scorer.run(candidate, self.rows, "Checking held-out rows")
        waiting = sorted((result for result in results if result.score is not None), key=lambda r: r.score or 0)
        ours = {result.case.id: result.score or 0 for result in waiting}
        theirs, batch = 0.0, sum(result.failed for result in waiting)
        while True:
            require_enough(results, len(self.rows), "held-out")
            total, most = sum(ours.values()), theirs + len(waiting)
            if total >= most - ROUNDING or total < theirs - ROUNDING:
                count = len(ours)
                return Check(total >= most - ROUNDING, count, total / count, theirs / count, most / count)
            cases, waiting = [result.case for result in waiting[:batch]], waiting[batch:]
            for result in await self.scorer.run(incumbent, cases, "Comparing with the live playbook"):
                results.append(result)
                theirs += result.score or 0
                if result.error:
                    del ours[result.case.id]
            batch = max(self.scorer.at_once, math.ceil(theirs + len(waiting) - sum(ours.values())))

    async def _sift(self, base: Index, changes: list[Change]) -> Admission:
        """Try the changes together. If the mean falls, try each half in turn, to save the harmless ones."""
        kept: list[Change] = []
        refused: list[Rejection] = []
        harmful: list[Rejection] = []
        passed = None
        groups, checks = [changes], 0
        while groups:
            group, candidate = _applicable(base, groups.pop())
            if not group:
                continue
            check, checks = await self.check(base, candidate), checks + 1
            if check.passed:
                base, passed = candidate, check
                kept += group
            elif len(group) > 1 and checks + len(groups) + 2 <= MOST_CHECKS:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
            else:
                among = f", with {len(group) - 1} other edits" if len(group) > 1 else ""
                refused += [Rejection(change.describe(), _fell(check) + among) for change in group]
                harmful += [] if among else refused[-1:]
        return Admission(kept, refused, passed, harmful)


def _applicable(playbook: Index, changes: list[Change]) -> tuple[list[Change], Index]:
    """Leave out a change to a revision that a refused change would have made."""
    kept: list[Change] = []
    revised: dict[str, Lesson] = {}
    for change in changes:
        held = [revised.get(old.id) or playbook.get(old.id) for old in change.before]
        if [lesson and lesson.says() for lesson in held] == [old.says() for old in change.before]:
            kept.append(change)
            revised |= {lesson.id: lesson for lesson in change.after}
    return kept, playbook.apply(kept)


def _fell(check: Check) -> str:
    return f"the held-out mean fell to {check.candidate:.0%} from at least {check.incumbent_least:.0%}"
