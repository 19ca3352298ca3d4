"""The methods of `Project` for experiments."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from afterwit.core.errors import InputError
from afterwit.experiments import Metric, Outlook
from afterwit.experiments.metrics import Direction
from afterwit.project.opening import Opened
from afterwit.project.twins import awaitable, blocking
from afterwit.store.experiments import PLAYBOOK
from afterwit.workflows.experiments import experiment as experimenting
from afterwit.workflows.experiments import metrics as measuring
from afterwit.workflows.experiments.experiment import Experiment

if TYPE_CHECKING:
    from afterwit.learning.plugins import Function
    from afterwit.learning.scoring import Progress
    from afterwit.workflows.forecast import Approve


class Experimenting(Opened):
    def declare_metric(self, name: str, low: float, high: float, direction: Direction = "maximize") -> Metric:
        """Once, before its first use. `outcome`, `cost` and `latency` need no declaring."""
        return measuring.declare(self._workspace, Metric(name, low, high, direction))

    def metrics(self) -> list[Metric]:
        return measuring.listed(self._workspace)

    def draft(self, *, add: Sequence[str] = (), retire: Sequence[str] = ()) -> int:
        """The number of a new playbook version that is not served: the live one, with rules added or retired."""
        return experimenting.draft(self._workspace, add, retire)

    def plan_experiment(self, prompt: str | None = None, **options: Any) -> Outlook:
        """How long `start_experiment` with these options is likely to take. Nothing starts."""
        return experimenting.foresee(self._workspace, _wanted(prompt, **{"candidate": 0} | options))

    def start_experiment(self, prompt: str | None = None, *, candidate: int, **options: Any) -> Experiment:
        """Try a version of a prompt, or with no prompt of the playbook, against the live one.

        `options` are `metric`, `guardrails`, `expected_gain`, `daily_users`, and the other fields of `Plan`.
        """
        return experimenting.start(self._workspace, _wanted(prompt, candidate=candidate, **options))

    def experiments(self) -> list[Experiment]:
        """Newest first."""
        return experimenting.listed(self._workspace)

    def experiment(self, experiment: str) -> Experiment:
        """Look as often as you like: it does not raise the error rate."""
        return experimenting.look(self._workspace, experiment)

    def pause_experiment(self, experiment: str) -> Experiment:
        """Everyone gets the live version until it resumes."""
        return experimenting.pause(self._workspace, experiment)

    def resume_experiment(self, experiment: str) -> Experiment:
        return experimenting.resume(self._workspace, experiment)

    def conclude_experiment(self, experiment: str) -> Experiment:
        """End it, and keep the live version."""
        return experimenting.conclude(self._workspace, experiment)

    def approve_experiment(self, experiment: str) -> Experiment:
        """Promote a candidate that has won and waits."""
        return experimenting.approve(self._workspace, experiment)

    async def ascore_shadow(
        self,
        experiment: str,
        *,
        metric: "str | Function | None" = None,
        objective: str = "",
        progress: "Progress | None" = None,
        approve: "Approve | None" = None,
        **settings: Any,
    ) -> Experiment:
        """Have the model answer the live inputs that wait, with both versions and no tools, and compare them."""
        from afterwit.workflows.experiments import shadow
        from afterwit.workflows.runs import Run

        async with Run(self._workspace, settings, progress, approve) as run:
            return await shadow.score(run, experiment, metric, objective)

    adeclare_metric = awaitable(declare_metric)
    ametrics = awaitable(metrics)
    adraft = awaitable(draft)
    aplan_experiment = awaitable(plan_experiment)
    astart_experiment = awaitable(start_experiment)
    aexperiments = awaitable(experiments)
    aexperiment = awaitable(experiment)
    apause_experiment = awaitable(pause_experiment)
    aresume_experiment = awaitable(resume_experiment)
    aconclude_experiment = awaitable(conclude_experiment)
    aapprove_experiment = awaitable(approve_experiment)
    score_shadow = blocking(ascore_shadow)


def _wanted(prompt: str | None, **options: Any) -> experimenting.Wanted:
    if prompt == PLAYBOOK:
        raise InputError("The prompt's name is empty.")
    names = ("candidate", "metric", "guardrails", "expected_gain", "daily_users")
    own = {name: value for name in names if (value := options.pop(name, None)) is not None}
    return experimenting.Wanted(slug=prompt or PLAYBOOK, plan=options, **own)
