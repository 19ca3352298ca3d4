"""The methods of `Project` that call models. In each, `settings` hold for that call alone."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from afterwit.kernel import QuotaStore
from afterwit.kernel.opening import Tools
from afterwit.learning.plugins import Function
from afterwit.learning.scoring import Progress
from afterwit.project.opening import Opened
from afterwit.project.twins import blocking
from afterwit.workflows.forecast import Approve
from afterwit.workflows.runs import Run
from afterwit.workflows.training import answer, online
from afterwit.workflows.training.answer import Answered, Evaluation, Predictions
from afterwit.workflows.training.data import Data, Wanted
from afterwit.workflows.training.online import Adapted
from afterwit.workflows.training.tooling import SharedQuotas
from afterwit.workflows.training.train import Learn, Training, TrainingReport
from afterwit.workflows.training.train import train as run_training


class Learning(Opened):
    @property
    def quotas(self) -> QuotaStore:
        """For `ACTKernel(quota_store=...)`: all processes that open this project then share its quotas."""
        return SharedQuotas(self._workspace.store)

    async def atrain(
        self,
        data: Data,
        *,
        test: Data | None = None,
        input: str | Sequence[str] = (),
        expected: str | None = None,
        sheet: str | None = None,
        verbatim: bool = False,
        instructions: str | None = None,
        metric: str | Function | None = None,
        agent: Function | None = None,
        tools: Tools | None = None,
        epochs: int = 1,
        learn: Learn = "auto",
        update_task: bool = False,
        progress: Progress | None = None,
        approve: Approve | None = None,
        **settings: Any,
    ) -> TrainingReport:
        """Learn a playbook from a table, and report what it gains on rows that it never saw.

        `agent(input, playbook)` stands in for the model, and `metric(output, expected[, input])` for the
        built-in scoring. With `tools`, the model may call them through the kernel.
        After an interruption, the same call goes on without paying twice.
        """
        training = Training(
            data=data,
            test=test,
            wanted=Wanted(input, expected, sheet, verbatim),
            instructions=instructions,
            metric=metric,
            agent=agent,
            epochs=epochs,
            learn=learn,
            update_task=update_task,
        )
        async with Run(self._workspace, settings, progress, approve, tools) as run:
            return await run_training(run, training)

    async def aevaluate(
        self,
        data: Data,
        *,
        input: str | Sequence[str] = (),
        expected: str | None = None,
        sheet: str | None = None,
        verbatim: bool = False,
        metric: str | Function | None = None,
        agent: Function | None = None,
        tools: Tools | None = None,
        version: int | None = None,
        progress: Progress | None = None,
        approve: Approve | None = None,
        **settings: Any,
    ) -> Evaluation:
        """Score a playbook version, the live one by default. Version 0 is no playbook. Nothing is learned."""
        wanted = Wanted(input, expected, sheet, verbatim)
        async with Run(self._workspace, settings, progress, approve, tools) as run:
            return await answer.evaluate(run, data, wanted, metric=metric, agent=agent, version=version)

    async def apredict(
        self,
        data: Data,
        output: str | PathLike[str] | None = None,
        *,
        input: str | Sequence[str] = (),
        sheet: str | None = None,
        agent: Function | None = None,
        tools: Tools | None = None,
        version: int | None = None,
        progress: Progress | None = None,
        approve: Approve | None = None,
        **settings: Any,
    ) -> Predictions:
        """Answer every row. `output` gets the table again, with a `prediction` column."""
        path, wanted = None if output is None else Path(output), Wanted(input, sheet=sheet)
        async with Run(self._workspace, settings, progress, approve, tools) as run:
            return await answer.predict(run, data, path, wanted, agent=agent, version=version)

    async def aask(
        self,
        text: str,
        *,
        agent: Function | None = None,
        tools: Tools | None = None,
        version: int | None = None,
        **settings: Any,
    ) -> Answered:
        async with Run(self._workspace, settings, tools=tools) as run:
            return await answer.ask(run, text, agent=agent, version=version)

    async def aadapt(
        self,
        text: str,
        expected: str | None = None,
        *,
        metric: Function | None = None,
        agent: Function | None = None,
        tools: Tools | None = None,
        **settings: Any,
    ) -> Adapted:
        """Answer one case, then learn from it: from its right answer, or from what `metric` says of the output."""
        async with Run(self._workspace, settings, tools=tools) as run:
            return await online.adapt(run, text, expected, metric=metric, agent=agent)

    train = blocking(atrain)
    evaluate = blocking(aevaluate)
    predict = blocking(apredict)
    ask = blocking(aask)
    adapt = blocking(aadapt)
