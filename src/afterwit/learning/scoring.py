"""Running many cases at once against one playbook."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from afterwit.core.calls import outage_in
from afterwit.core.cases import Case
from afterwit.core.errors import RunError, first_line
from afterwit.learning.judge import Judge
from afterwit.learning.metrics import Metric
from afterwit.learning.results import Answer, Result
from afterwit.recall import Allowance, Context, Index, select

Agent = Callable[[str, Context], Awaitable[Answer]]
Progress = Callable[[str, int, int], None]
"""Told the stage, the rows done in it, and its rows in all."""
Item = TypeVar("Item")
Made = TypeVar("Made")

ERRORS_IN_A_ROW = 8
MOST_MISSING_SHARE = 0.2


async def each(items: Sequence[Item], work: Callable[[Item], Awaitable[Made]], at_once: int) -> list[Made]:
    """Results in the order of `items`. After an error no more work starts, and what is paid for finishes."""
    made: dict[int, Made] = {}
    errors: list[Exception] = []
    waiting = iter(enumerate(items))

    async def worker() -> None:
        for position, item in waiting:
            if errors:
                return
            try:
                made[position] = await work(item)
            except Exception as error:
                errors.append(error)

    await asyncio.gather(*(worker() for _ in range(min(at_once, len(items)))))
    if errors:
        raise errors[0]
    return [made[position] for position in range(len(items))]


def silent(stage: str, done: int, total: int) -> None:
    """The progress of a run that nobody watches."""


@dataclass(frozen=True, slots=True)
class Scorer:
    agent: Agent
    metric: Metric | None
    """None to answer without scoring."""
    allowance: Allowance
    labelled: bool
    at_once: int
    progress: Progress = silent

    async def run(self, playbook: Index, cases: Sequence[Case], stage: str, done: int = 0, of: int = 0) -> list[Result]:
        """One result for each case. A failed case is a result; only a run of failures raises."""
        return await self.score(await self.answer(playbook, cases, stage, done, of))

    async def answer(
        self, playbook: Index, cases: Sequence[Case], stage: str, done: int = 0, of: int = 0
    ) -> list[Result]:
        """Answers are scored as they come, unless a judge can take several at once: those wait for `score`."""
        streak = _Streak()

        async def work(case: Case) -> Result:
            nonlocal done
            result = await self._answered(playbook, case, unseen=self.metric is not None)
            result = streak.counted(result if self._judge else await self._scored(result))
            done += 1
            self.progress(stage, done, of or len(cases))
            return result

        self.progress(stage, done, of or len(cases))
        return await each(cases, work, self.at_once)

    async def score(self, results: Sequence[Result], ahead: Sequence[Result] = ()) -> list[Result]:
        """Those that have no score yet. `ahead` will be scored later, and a judge may as well take them now."""
        if judge := self._judge:
            groups = judge.groups((result.case, result.output) for result in (*results, *ahead) if not result.error)
            await each(list(groups), judge.together, judge.client.concurrency)
        streak = _Streak()

        async def work(result: Result) -> Result:
            return result if result.error or result.score is not None else streak.counted(await self._scored(result))

        return await each(results, work, self.at_once)

    @property
    def _judge(self) -> Judge | None:
        return self.metric if isinstance(self.metric, Judge) and not self.metric.client.model.small else None

    async def one(self, playbook: Index, case: Case, *, unseen: bool) -> Result:
        return await self._scored(await self._answered(playbook, case, unseen=unseen))

    async def _answered(self, playbook: Index, case: Case, *, unseen: bool) -> Result:
        result = Result(case, select(playbook, case.input, self.allowance, labelled=self.labelled, unseen=unseen))
        try:
            return replace(result, answer=await self.agent(case.input, result.context))
        except Exception as error:
            return _failed(result, error)

    async def _scored(self, result: Result) -> Result:
        if self.metric is None or result.error:
            return result
        try:
            score = await self.metric(result.case, result.output)
        except Exception as error:
            return _failed(result, error)
        if score.value < 1 and (outage := outage_in(result.answer.steps if result.answer else ())):
            return replace(result, error=f"A tool was down. {outage}")
        return replace(result, score=score.value, comment=score.comment)


def _failed(result: Result, error: Exception) -> Result:
    if getattr(error, "fatal", False):
        raise error
    return replace(result, error=f"{type(error).__name__}: {first_line(error)}")


class _Streak:
    errors = 0

    def counted(self, result: Result) -> Result:
        self.errors = self.errors + 1 if result.error else 0
        if self.errors >= ERRORS_IN_A_ROW:
            raise RunError(f"{self.errors} rows in a row failed, so the run stopped. The last: {result.error}")
        return result


def require_any(results: Sequence[Result]) -> None:
    if results and all(result.error for result in results):
        raise RunError(f"Every row failed, so the run stopped. The last: {results[-1].error}")


def require_enough(results: Sequence[Result], of: int, rows: str) -> None:
    """A comparison that lost many rows to errors may have lost just the hard ones, so it decides nothing."""
    errors = {result.case.id: result.error for result in results if result.error}
    if len(errors) > MOST_MISSING_SHARE * of:
        last = list(errors.values())[-1]
        raise RunError(f"{len(errors)} of {of} {rows} rows failed, so the run stopped. The last: {last}")
