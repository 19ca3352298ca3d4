"""Every prompt's results on the rows that it has met, each paid for once."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from afterwit.core.cases import Case
from afterwit.learning.results import Result
from afterwit.learning.scoring import each

Scoring = Callable[[str, Sequence[Case], str], Awaitable[Sequence[Result]]]
"""Runs a prompt on cases. The last argument names the stage, for progress."""


class Bench:
    def __init__(self, scoring: Scoring) -> None:
        self._scoring = scoring
        self.results: defaultdict[str, dict[Case, Result]] = defaultdict(dict)

    async def run(self, prompts: Sequence[str], cases: Sequence[Case], stage: str) -> None:
        async def one(prompt: str) -> None:
            if new := [case for case in cases if case not in self.results[prompt]]:
                self.results[prompt].update(zip(new, await self._scoring(prompt, new, stage), strict=True))

        await each(prompts, one, len(prompts))

    def score(self, prompt: str, case: Case) -> float | None:
        result = self.results[prompt].get(case)
        return result.score if result else None

    def pairs(self, prompt: str, other: str, cases: Sequence[Case]) -> list[tuple[float, float]]:
        """Both scores, where both have one. An outage is no wrong answer."""
        both = ((self.score(prompt, case), self.score(other, case)) for case in cases)
        return [(ours, theirs) for ours, theirs in both if ours is not None and theirs is not None]

    def lead(self, prompt: str, other: str, cases: Sequence[Case]) -> float:
        return round(sum(ours - theirs for ours, theirs in self.pairs(prompt, other, cases)), 9)
