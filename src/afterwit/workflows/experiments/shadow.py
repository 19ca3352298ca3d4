"""Scoring a shadow experiment's candidate on the inputs that users really sent."""

from collections.abc import Sequence
from dataclasses import replace

from afterwit.core import ids
from afterwit.core.cases import Case
from afterwit.core.errors import InputError
from afterwit.core.task import Task
from afterwit.learning.plugins import Function
from afterwit.learning.results import Result
from afterwit.learning.scoring import require_enough
from afterwit.optimization.bench import Bench, Scoring
from afterwit.optimization.racing import BLOCK
from afterwit.store import experiments, prompts
from afterwit.store.experiments import PLAYBOOK, Assignment, Stored
from afterwit.workflows.experiments import experiment, trials
from afterwit.workflows.experiments.experiment import Experiment
from afterwit.workflows.forecast import Workload, consult
from afterwit.workflows.prompts import prompt_rows, replay
from afterwit.workflows.prompts.prompt_rows import Row
from afterwit.workflows.runs import Run

MOST_ROWS = 2_000


async def score(
    run: Run, name: str, metric: str | Function | None, objective: str, *, most_rows: int = MOST_ROWS
) -> Experiment:
    """Each user's first input that still waits. Both versions answer it afresh, so that they meet on equal terms."""
    run.kind = "shadow"
    with run.workspace.write_with_spool() as tx:
        stored = trials.advance(tx, experiments.get(tx, name), ids.now())
        name = stored.id  # it may have been a prompt's
        waiting = experiments.unclosed(tx, name, ids.now(), most_rows) if stored.plan["shadow"] else []
        rows = prompt_rows.from_episodes(tx, [item.episode_id for item in waiting])
        numbers = (stored.candidate, stored.baseline)
        sides = [str(n) if stored.slug == PLAYBOOK else prompts.version(tx, stored.slug, n).text for n in numbers]
    if not stored.plan["shadow"]:
        raise InputError(f"{name} is a canary, which is scored by feedback.")
    waiting = [item for item in waiting if item.episode_id in rows and rows[item.episode_id].case.input]
    if stored.status != "running" or not waiting:
        return experiment.described(stored)
    listed = list(rows.values())
    known = run.task() if stored.slug == PLAYBOOK else Task(instructions=sides[1])
    task = replay.task_of(listed, metric or "judge", known.instructions if known else "")
    consult(run, task, [row.case for row in listed], Workload(2 * len(waiting), 2 * len(waiting)))
    for start in range(0, len(waiting), BLOCK):
        block = waiting[start : start + BLOCK]
        shown = [rows[item.episode_id] for item in block]
        bench, cases = Bench(_scoring(run, stored, task, shown, metric, objective)), [row.case for row in shown]
        await bench.run(sides, cases, "Shadowing")
        require_enough([bench.results[side][case] for side in sides for case in cases], len(cases), "live")
        stored = _count(run, name, block, [bench.pairs(sides[0], sides[1], [case]) for case in cases])
        if stored.status != "running":
            break
    return experiment.described(stored)


def _scoring(
    run: Run, stored: Stored, task: Task, rows: Sequence[Row], metric: str | Function | None, objective: str
) -> Scoring:
    scorer = replay.scorer_of(run, task, rows, metric, objective, None)
    if stored.slug != PLAYBOOK:
        return replay.scoring(run, scorer, rows, own_agent=False)
    scorer = replace(run.scorer(run.task() or task, scored=False), metric=scorer.metric)

    async def with_playbook(version: str, cases: Sequence[Case], stage: str) -> Sequence[Result]:
        return await scorer.run(run.playbook(int(version))[1], cases, stage)

    return with_playbook


def _count(run: Run, name: str, block: Sequence[Assignment], pairs: Sequence[Sequence[tuple[float, float]]]) -> Stored:
    """Another process may have scored or erased some of these meanwhile."""
    with run.workspace.store.write() as tx:
        stored = experiments.get(tx, name)
        if stored.ended_at:
            return stored
        test = trials.shadow_test(stored)
        for item, scored in zip(block, pairs, strict=True):
            if scored and experiments.assignment(tx, name, item.unit) == item:
                test.add(candidate=scored[0][0], baseline=scored[0][1])
                experiments.save_assignments(tx, name, [replace(item, closed=True)])
        experiments.save(tx, stored := replace(stored, evidence=test.state()))
        return trials.advance(tx, stored, ids.now())
