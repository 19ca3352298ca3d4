"""The methods of `Project` that search for a better prompt."""

from collections.abc import Mapping, Sequence
from typing import Any

from afterwit.core.attempts import Attempt
from afterwit.core.episodes import OUTCOME
from afterwit.learning.plugins import Function
from afterwit.learning.scoring import Progress
from afterwit.optimization.config import Config
from afterwit.project.prompting import Prompting
from afterwit.project.twins import awaitable, blocking
from afterwit.workflows.forecast import Approve
from afterwit.workflows.prompts import optimize as optimizing
from afterwit.workflows.prompts.deploy import Deployment, How
from afterwit.workflows.prompts.optimize import Optimized, Optimizing
from afterwit.workflows.runs import Run
from afterwit.workflows.training.data import Data, Wanted


class Optimization(Prompting):
    async def aoptimize(
        self,
        slug: str,
        data: Data | None = None,
        *,
        input: str | Sequence[str] = (),
        expected: str | None = None,
        sheet: str | None = None,
        verbatim: bool = False,
        variables: Mapping[str, str] | None = None,
        must_pass: Data | None = None,
        objective: str = "",
        metric: str | Function | None = None,
        agent: Function | None = None,
        deploy: How | None = None,
        canary_metric: str = OUTCOME,
        progress: Progress | None = None,
        approve: Approve | None = None,
        **settings: Any,
    ) -> Optimized:
        """Search for a better version, on a table or else on recorded traffic, and test it on rows kept aside.

        A proven winner is promoted if it won on a table, and starts a canary if it won on traffic. `settings` are
        the project's, and those of the search, such as `max_iterations`. `agent(input, prompt)` replaces the model.
        """
        search = {
            name: value for name in Config.__dataclass_fields__ if (value := settings.pop(name, None)) is not None
        }
        asked = Optimizing(
            slug=slug,
            data=data,
            must_pass=must_pass,
            wanted=Wanted(input, expected, sheet, verbatim),
            values=variables or {},
            objective=objective,
            metric=metric,
            agent=agent,
            deployment=Deployment(deploy or ("canary" if data is None else "promote"), canary_metric),
            config=Config(**search),
        )
        chosen = optimizing.with_fallback_model(self._workspace, settings)
        async with Run(self._workspace, chosen, progress, approve) as run:
            return await optimizing.optimize(run, asked)

    def attempts(self, slug: str) -> list[Attempt]:
        """All that the optimiser has tried for this prompt, oldest first, with why each was kept or dropped."""
        return optimizing.log(self._workspace, slug)

    aattempts = awaitable(attempts)
    optimize = blocking(aoptimize)
