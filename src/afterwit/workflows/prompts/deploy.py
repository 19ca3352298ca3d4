"""What becomes of the optimiser's best candidate once it has been tested."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from afterwit.core import ids
from afterwit.core.attempts import Attempt
from afterwit.core.errors import InputError
from afterwit.experiments import Plan
from afterwit.optimization.config import Config
from afterwit.optimization.proof import Proof
from afterwit.store import Transaction, experiments, prompts
from afterwit.store.prompts import PromptVersion
from afterwit.workflows.experiments import experiment, metrics, trials
from afterwit.workflows.workspace import Workspace

How = Literal["promote", "canary", "none"]
SOURCE = "optimizer"
_FOR_CANARY = ("canary_weight", "min_sample_size", "improvement_threshold", "rollback_on_regression", "alpha")


@dataclass(frozen=True, slots=True)
class Deployment:
    how: How
    metric: str
    """The metric that a canary is judged on."""
    plan: Mapping[str, Any] = field(default_factory=dict)
    """Options of the canary that beat the search's own."""
    objection: Callable[[str], str | None] = lambda text: None
    """Why a winning text must not be served before a person has read it."""


@dataclass(frozen=True, slots=True)
class Deployed:
    reason: str
    live: int
    version: int | None = None
    experiment: str | None = None


def check(workspace: Workspace, deployment: Deployment, config: Config) -> None:
    """Before anything is spent."""
    if deployment.how not in get_args(How):
        raise InputError(f"deploy is one of {', '.join(get_args(How))}, not {deployment.how!r}.")
    if deployment.how == "canary":
        with workspace.store.write() as tx:
            Plan(metric=metrics.use(tx, deployment.metric), **{name: getattr(config, name) for name in _FOR_CANARY})


def deploy(
    workspace: Workspace, baseline: PromptVersion, text: str, proof: Proof, deployment: Deployment, config: Config
) -> Deployed:
    slug = baseline.slug
    with workspace.store.write() as tx:
        obstacle = _obstacle(tx, baseline, config)
        live = prompts.get(tx, slug).live
        if proof.verdict == "worse":
            return Deployed(proof.reason, live)
        same = (old for old in prompts.versions(tx, slug) if (old.text, old.locked) == (text, baseline.locked))
        new = next(same, None) or prompts.add_version(
            tx, slug, text, parent=baseline.number, locked=baseline.locked, source=SOURCE, note=proof.reason
        )
        if objection := deployment.objection(text):
            obstacle = f", because {objection}"
        if proof.verdict == "undecided" or deployment.how == "none":
            obstacle = ""
        if obstacle is not None:
            return Deployed(
                f"{proof.reason} It is kept as version {new.number}, and is not live{obstacle}.", live, new.number
            )
        prompts.save(tx, replace(prompts.get(tx, slug), deployed_at=ids.now()))
        if deployment.how == "promote":
            prompts.serve(tx, slug, new.number)
            return Deployed(f"{proof.reason} It is live as version {new.number}.", new.number, new.number)
        plan = {name: getattr(config, name) for name in _FOR_CANARY} | dict(deployment.plan)
        wanted = experiment.Wanted(slug=slug, candidate=new.number, metric=deployment.metric, plan=plan)
        canary = experiment.start_within(tx, wanted)
    reason = f"{proof.reason} Version {new.number} is in the canary {canary.id}. {canary.outlook}"
    return Deployed(reason, live, new.number, canary.id)


def lost_canaries(tx: Transaction, live: PromptVersion) -> list[Attempt]:
    """Versions that did harm to users, or had all their days against this one and did not win."""
    lost = []
    for stored in reversed(experiments.listed(tx)):
        days = stored.plan["max_days"]
        expired = stored.baseline == live.number and (stored.ended_at or "") >= trials.shifted(
            stored.created_at, days=days
        )
        if stored.slug == live.slug and (stored.verdict == "worse" or (expired and stored.verdict == "undecided")):
            text = prompts.version(tx, live.slug, stored.candidate).text
            lost.append(Attempt(iteration=0, text=text, stage="race", reason="It did not win on live traffic."))
    return lost


def _obstacle(tx: Transaction, baseline: PromptVersion, config: Config) -> str | None:
    now = ids.now()
    if other := trials.current(tx, baseline.slug, now):
        return f", because the experiment {other.id} is open"
    prompt = prompts.get(tx, baseline.slug)
    if prompt.live != baseline.number:
        return f", because version {prompt.live} went live meanwhile"
    if prompt.deployed_at and now < trials.shifted(prompt.deployed_at, minutes=config.cooldown_minutes):
        return f", because the last change was less than {config.cooldown_minutes:g} minutes ago"
    return None
