"""Searching for a better version of a prompt, and testing the best that is found."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field, replace
from functools import partial
from typing import Any

from afterwit.core.attempts import Attempt
from afterwit.core.errors import InputError
from afterwit.core.task import Task
from afterwit.core.text import digest
from afterwit.learning.plugins import Function
from afterwit.models import BudgetError, Usage
from afterwit.optimization import analyser, optimiser
from afterwit.optimization.analyser import Analysis
from afterwit.optimization.bench import Bench
from afterwit.optimization.config import Config, llm_variables
from afterwit.optimization.evidence import SAMPLES_EACH, Observation, summary
from afterwit.optimization.loop import Loop, Propose
from afterwit.optimization.offline import OfflineLab
from afterwit.optimization.optimiser import Candidate, Proposal
from afterwit.optimization.proof import MOST_ROWS, Proof, is_held_out, prove
from afterwit.prompts import variables
from afterwit.stats import Verdict, shared_alpha
from afterwit.store import attempts, exposures, prompts
from afterwit.store.prompts import PromptVersion
from afterwit.workflows.forecast import Workload, consult
from afterwit.workflows.prompts import deploy, prompt_rows, registry, replay
from afterwit.workflows.prompts.deploy import Deployment
from afterwit.workflows.prompts.prompt_rows import Row
from afterwit.workflows.runs import Run, Underway
from afterwit.workflows.training.data import Data, Wanted
from afterwit.workflows.workspace import Workspace

LEAST_ROWS = 4
MOST_TRAFFIC = 2_000
RESERVED_PAIRS = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Optimizing:
    slug: str
    data: Data | None
    """None for the prompt's recorded traffic."""
    must_pass: Data | None
    wanted: Wanted
    values: Mapping[str, str]
    objective: str
    metric: str | Function | None
    agent: Function | None
    deployment: Deployment
    config: Config
    traffic: Sequence[str] | None = None
    """The episodes to use in the place of the latest."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Optimized:
    slug: str
    baseline: int
    live: int
    metric: str
    verdict: Verdict = "undecided"
    reason: str
    version: int | None = None
    """The best candidate, which is stored unless it proved worse."""
    experiment: str | None = None
    proof: Proof | None = None
    attempts: Sequence[Attempt] = ()
    usage: Usage = field(default_factory=Usage)
    notes: Sequence[str] = ()
    stopped: bool = False
    """A limit was reached. The same call goes on from there."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def with_fallback_model(workspace: Workspace, settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """The `PM_LLM_*` variables serve when no model is set in any other way."""
    given = llm_variables()
    if workspace.settings(settings).model is not None or "model" not in given:
        return settings
    named = {"model": f"{given['provider']}:{given['model']}", "api_key": given.get("api_key")}
    return named | {"base_url": given.get("api_base")} | {k: v for k, v in settings.items() if v is not None}


def log(workspace: Workspace, slug: str) -> list[Attempt]:
    with workspace.store.read() as tx:
        return attempts.of_prompt(tx, prompts.get(tx, slug).slug)


async def optimize(run: Run, asked: Optimizing) -> Optimized:
    live = registry.version(run.workspace, asked.slug, None)
    deploy.check(run.workspace, asked.deployment, asked.config)
    rows, notes = _rows(run, asked, asked.data, live)
    musts = _rows(run, asked, asked.must_pass, live)[0] if asked.must_pass is not None else []
    task = replay.task_of([*rows, *musts], asked.metric, live.text)
    study, held = _split(rows, musts)
    answers = asked.config.max_iterations * _iteration_rows(asked.config, musts) + 2 * min(len(held), MOST_ROWS)
    work = Workload(0 if asked.agent else answers, answers, asked.config.max_iterations * asked.config.candidates * 10)
    consult(run, task, [row.case for row in rows], work)
    # New traffic must not make a resumed run another job.
    table = [(astuple(row.case), row.values) for row in (*musts, *(rows if asked.data is not None else ()))]
    what = (live.slug, live.number, table, task.metric, asked.objective, asdict(asked.config))
    own = asked.metric if callable(asked.metric) else None
    async with run.job("optimize", *what, functions=(asked.agent, own)) as job:
        if job.attempts > 1:
            study, held = _split([row for row in rows if row.created_at < job.created_at] or rows, musts)
        report = await _search(run, job, asked, live, task, (study, held, musts))
        job.rows_left = int(report.stopped)
    if len(held) < RESERVED_PAIRS and report.verdict == "undecided" and report.proof:
        notes = [*notes, f"With {len(held)} held-out rows, only a large gain can be proven. Add rows, or run a canary."]
    return replace(report, notes=notes, usage=run.meter.usage)


async def _search(
    run: Run, job: Underway, asked: Optimizing, live: PromptVersion, task: Task, parts: tuple[list[Row], ...]
) -> Optimized:
    config, store, rows = asked.config, run.workspace.store, [row for part in parts for row in part]
    study, held, musts = ([row.case for row in part] for part in parts)
    scorer = replay.scorer_of(run, task, rows, asked.metric, asked.objective, asked.agent)
    bench = Bench(replay.scoring(run, scorer, rows, own_agent=bool(asked.agent)))
    with store.read() as tx:
        earlier = [*attempts.of_prompt(tx, live.slug, before=job.created_at), *deploy.lost_canaries(tx, live)]
        series = registry.series(tx, live.slug)
    if (trends := run.memo.get("trends")) is None:  # as they were at first, so that a resumed run asks the same
        found = {metric.name: summary(metric, scores) for (n, metric), scores in series.items() if n == live.number}
        run.memo.put("trends", trends := json.dumps(found))
    start = Observation(prompt=live.text, locked=live.locked, objective=asked.objective, metrics=json.loads(trends))
    calls_a_row = (not asked.agent) + (task.metric == "judge")
    reserve = calls_a_row * (_iteration_rows(config, musts) + 2 * min(len(held), RESERVED_PAIRS))

    def affordable() -> bool:
        return run.meter.usage.calls + reserve <= run.meter.limits.calls

    def save(entries: Sequence[Attempt]) -> None:
        with store.write() as tx:
            attempts.save(tx, live.slug, job.id, entries, from_traffic=asked.data is None)

    lab = OfflineLab(bench, config, start, study, musts, {row.case.id: row.comment for row in rows}, affordable)
    client = run.client("reflector")
    analyse, propose = partial(analyser.analyse, client), partial(optimiser.propose, client, config)
    loop = Loop(config, analyse, _redacting(run, propose), lab, earlier, save)
    report = Optimized(slug=live.slug, baseline=live.number, live=live.number, metric=task.metric, reason="")
    try:
        await loop.run()
        if lab.leader is None:
            why = "no candidate beat the live version" if loop.log else "the live version failed on no row studied"
            return replace(report, reason=f"No gain: {why}.", attempts=loop.log)
        with store.write() as tx:
            attempt = attempts.claim_proof(tx, live.slug, live.number, digest(job.id, lab.best))
        alpha = shared_alpha(config.alpha, attempt)
        proof = await prove(bench, lab.best, live.text, held, alpha=alpha, margin=config.improvement_threshold)
    except BudgetError as error:
        return replace(report, reason=str(error), attempts=loop.log, stopped=True)
    won = proof.verdict == "better"
    loop.record([lab.leader.logged("proof", proof.reason, kept=won, gain=proof.gain.mean, rows=proof.gain.count)])
    done = deploy.deploy(run.workspace, live, lab.best, proof, asked.deployment, config)
    return replace(report, verdict=proof.verdict, proof=proof, attempts=loop.log, **asdict(done))


def _redacting(run: Run, propose: Propose) -> Propose:
    """A proposal is tested exactly as it would be stored."""

    async def redacted(seen: Observation, analysis: Analysis, tried: Sequence[Attempt], number: int) -> list[Candidate]:
        return [
            replace(item, proposal=Proposal(**run.redact.deep(item.proposal.model_dump())))
            for item in await propose(seen, analysis, tried, number)
        ]

    return redacted


def _rows(run: Run, asked: Optimizing, data: Data | None, live: PromptVersion) -> tuple[list[Row], Sequence[str]]:
    if data is not None:
        values, own = run.redact.deep(dict(asked.values)), callable(asked.metric)
        return prompt_rows.from_table(data, asked.wanted, live.text, values, run.redact, own_metric=own)
    with run.workspace.store.read() as tx:
        wanted = exposures.latest(tx, live.slug, MOST_TRAFFIC) if asked.traffic is None else asked.traffic
        recorded = list(prompt_rows.replayable(tx, wanted).values())
    recorded = replay.with_lessons(run, recorded)
    needed = set(variables(live.text))
    usable = [row for row in recorded if row.case.input and needed <= row.values.keys()]
    if isinstance(asked.metric, str) and asked.metric != "judge":
        usable = [row for row in usable if row.case.expected is not None]
    if not usable:
        raise InputError(f"'{live.slug}' has no recorded traffic that can be scored. Give a table of examples.")
    return list({row.case.id: row for row in sorted(usable, key=lambda row: bool(row.history))}.values()), ()


def _split(rows: Sequence[Row], musts: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """In an order that their scores cannot affect. A user has one held-out row at most, since theirs are alike."""
    taken = {row.case.id for row in musts}
    free = sorted((row for row in rows if row.case.id not in taken), key=lambda row: row.case.id)
    study = [row for row in free if not is_held_out(row.case)]
    held = list({row.user or row.case.id: row for row in free if is_held_out(row.case)}.values())
    if min(len(study), len(held)) < LEAST_ROWS:
        raise InputError(f"Too few different inputs ({len(rows)}) to study some and test on others. Give 20 or more.")
    return study, held


def _iteration_rows(config: Config, musts: Sequence[object]) -> int:
    """About how many answers one iteration needs."""
    return 2 * config.race_rows + config.candidates * (SAMPLES_EACH + len(musts) + 8)
