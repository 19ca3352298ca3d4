"""`Project` as a server offers it. No argument here names a file, a model, an address or an operator's setting."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from afterwit.coding.tasks import Task
from afterwit.core.episodes import OUTCOME, Episode
from afterwit.impact.report import Impact
from afterwit.kernel.quotas import Account
from afterwit.models import Usage
from afterwit.optimization.config import Config
from afterwit.optimization.proof import Proof
from afterwit.project.project import Project
from afterwit.prompts import check_template
from afterwit.settings import COPIED, SHARED, shared
from afterwit.store import jobs
from afterwit.store.requests import Report
from afterwit.workflows.experiments.impact import FALSE_DISCOVERY_RATE, WINDOW_HOURS
from afterwit.workflows.memory import traces
from afterwit.workflows.memory.learn import Learned
from afterwit.workflows.memory.outcomes import Recorded
from afterwit.workflows.memory.reflect import Reflected
from afterwit.workflows.memory.traces import REFLECT, Trace
from afterwit.workflows.prompts import deploy, registry
from afterwit.workflows.prompts.deploy import Deployed, Deployment, How
from afterwit.workflows.repository import coding
from afterwit.workflows.repository.coding import Taken
from afterwit.workflows.team import contributing, pushing, replicating, requests
from afterwit.workflows.team.contributing import Accepted, Proposed, Results, Spent
from afterwit.workflows.team.replicating import Changes, Stamp

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Amount = Annotated[int, Field(ge=0, lt=2**53)]


class Served(Project):
    def about(self) -> dict[str, str]:
        """The names of the project, and of its org."""
        return {"org": self.org, "project": self.name}

    def domain_sizes(self, *, min_patterns: int = 1) -> list[tuple[str | None, int]]:
        """How many live lessons each domain has, the largest first."""
        return list(self.domains(min_patterns=min_patterns).items())

    def read_impact(
        self, *, false_discovery_rate: float = FALSE_DISCOVERY_RATE, window_hours: float = WINDOW_HOURS
    ) -> Impact:
        """What the playbook and each lesson do to outcomes."""
        return self.impact(false_discovery_rate=false_discovery_rate, window_hours=window_hours)

    def take_traces(self, given: Sequence[Trace], *, reflect: bool = True, untrusted: bool = False) -> Learned:
        """Store and credit traces, all or none. A worker reflects on them: without `reflect`, only after a retry."""
        marked = [replace(trace, untrusted=trace.untrusted or untrusted) for trace in given]
        return self._backlog(traces.store_traces(self._workspace, marked, "pending" if reflect else "stopped"))

    def take_in(self, tasks: Sequence[Task], *, reflect: bool = True, untrusted: bool = False) -> Taken:
        """A coding agent's tasks, from its hooks or transcripts, oldest first."""
        marked = [replace(task, tainted=task.tainted or untrusted, at=contributing.past(task.at)) for task in tasks]
        return coding.take_in(self._workspace, marked, reflect=reflect, trusted=not untrusted)

    def retry_reflections(self) -> Learned:
        """Have the workers take the traces that were held back, and try again those that failed."""
        with self._workspace.store.write() as tx:
            jobs.start_afresh(tx, REFLECT)
        return self._backlog([])

    def shared_settings(self) -> dict[str, Any]:
        """The settings that the project keeps for everyone."""
        return {name: value for name, value in self.tuned().items() if name in SHARED}

    def share_settings(self, values: Mapping[str, Any]) -> list[str]:
        """Models, addresses and budgets are the operator's, and are refused."""
        return self.tune(**dict(zip(shared(values), values.values(), strict=True)))

    def forget_settings(self, names: Sequence[str] = ()) -> list[str]:
        """These, or all that a project may set. Returns those that it had."""
        return self.untune(shared(names) or SHARED)

    def request_optimization(
        self,
        slug: str,
        *,
        objective: str = "",
        metric: str | None = None,
        deploy: How = "canary",
        canary_metric: str = OUTCOME,
        search: Config | None = None,
    ) -> Report:
        """A job that searches for a better version, on recorded traffic and with the background model."""
        fields = {name: getattr(search, name) for name in Config.__dataclass_fields__} if search else {}
        return requests.submit_optimization(
            self._workspace,
            slug,
            objective=objective,
            metric=metric,
            deploy=deploy,
            canary_metric=canary_metric,
            search=fields,
        )

    def optimization(self, job: str) -> Report:
        """How that job stands, and its result when it is done."""
        return requests.look(self._workspace, job)

    def deploy_candidate(
        self, slug: str, *, baseline: int, text: str, proof: Proof, how: How, metric: str, search: Config
    ) -> Deployed:
        """Keep, promote or start a canary for the winner of a search that ran on a client."""
        deployment = Deployment(how, metric)
        deploy.check(self._workspace, deployment, search)
        old = registry.version(self._workspace, slug, baseline)
        check_template(text, old.locked)
        return deploy.deploy(self._workspace, old, self._workspace.redactor()(text), proof, deployment, search)

    def reserve_quota(self, account: Account, amount: Amount, limit: Amount) -> tuple[bool, int]:
        """Whether a tool's quota had room for `amount`, and how much of it is used."""
        return self.quotas.reserve(account, amount, limit)

    def refund_quota(self, account: Account, amount: Amount) -> None:
        """Give back what a call reserved and did not use."""
        self.quotas.refund(account, amount)

    def changes(self, since: Stamp | None = None, *, vectors_of: str | None = None) -> Changes:
        """What a client's copy lacks. Stored vectors come along if their embedder has the name `vectors_of`."""
        return replicating.changes(self._workspace, since, COPIED, embedder=vectors_of, past_work=False)

    def whole_for_work(self, *, vectors_of: str | None = None) -> Changes:
        """A copy for a client to train, bootstrap or optimise on."""
        return replicating.changes(self._workspace, None, COPIED, embedder=vectors_of, past_work=True)

    def take_served(self, served: Sequence[Episode] = (), spent: Sequence[Spent] = ()) -> None:
        """The episodes that a client served from its copy, and what its own model calls cost."""
        contributing.take_served(self._workspace, served, spent)

    def take_version(self, proposed: Proposed) -> Accepted:
        """A version that a client made on its copy."""
        return contributing.take_version(self._workspace, proposed)

    def take_results(self, results: Results, *, untrusted: bool = False) -> None:
        """The episodes, feedback and logs of a run on a client."""
        contributing.take_results(self._workspace, results, untrusted=untrusted)

    def has_push(self, dump: Hash) -> bool:
        """Whether the dump with this hash has been loaded."""
        return pushing.is_here(self._workspace, dump)

    def stage_push(self, dump: Hash, number: Annotated[int, Field(ge=0, lt=pushing.MOST_PARTS)], text: str) -> None:
        """One part of a local project's dump."""
        pushing.stage(self._workspace, dump, number, text)

    def finish_push(self, dump: Hash, parts: int) -> Mapping[str, int]:
        """Load the parts into this project, which must be empty. Returns the rows of each table."""
        return pushing.finish(self._workspace, dump, parts)

    def _backlog(self, recorded: Sequence[Recorded]) -> Learned:
        with self._workspace.store.read() as tx:
            counts = jobs.counts(tx)
        idle = counts[REFLECT, "pending"] and not self._workspace.settings().background_model
        problem = "The server has no background_model to do that with." if idle else None
        waiting = counts[REFLECT, "pending"] + counts[REFLECT, "stopped"]
        return Learned(recorded, Reflected(problem=problem), waiting, Usage())
