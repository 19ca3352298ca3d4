"""Learning from one case at a time. There are no rows to hold out, so its lessons go live unproven."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from afterwit.core import ids
from afterwit.core.cases import Case
from afterwit.core.errors import InputError, RunError
from afterwit.core.lessons import Change, Rejection
from afterwit.core.task import Task
from afterwit.learning import credit, tasks
from afterwit.learning.examples import as_examples
from afterwit.learning.plugins import Function
from afterwit.models import Usage
from afterwit.recall import Index
from afterwit.store import feedback, playbook, projects
from afterwit.workflows.runs import Run
from afterwit.workflows.training.answer import as_case
from afterwit.workflows.training.journal import record

LEAST_ANSWERS = 20
RECENT_ANSWERS = 500


@dataclass(frozen=True, slots=True)
class Adapted:
    text: str
    """The answer, given before anything was learned from this case."""
    score: float
    episode: str
    changes: Sequence[Change]
    rejected: Sequence[Rejection]
    usage: Usage


async def adapt(
    run: Run, text: str, expected: str | None, *, metric: Function | None, agent: Function | None
) -> Adapted:
    """If learning fails, the episode is kept, and adapting to the same case again pays only for the rest."""
    case = as_case(run, text, expected)
    if not (case.expected or metric):
        raise InputError("Learning from a case needs its right answer, or a metric that can score it without.")
    known = run.task()
    task = known or Task(metric="custom" if metric else tasks.choose_metric([case]))
    async with run.job("online", case.input, case.expected, functions=(agent, metric)) as job:
        version, live = run.playbook()
        result = await run.scorer(task, agent=agent, metric=metric).one(live, case, unseen=False)
        if result.score is None:
            raise RunError(f"The case could not be answered and scored. {result.error}")
        store = run.workspace.store
        with store.write() as tx:
            record(tx, {job.id: result}, "online", version, run.redact)
            rejected = playbook.rejected(tx, before=ids.now())
        changes, refused, votes = as_examples([case], live, "online"), [], []
        if result.failed and not (changes and run.model("reflector").small):
            teacher = run.teacher(task, [case], rejected, "online", job.id)
            reflections, curation = await teacher([result], live, lambda _: job.id)
            if not reflections:
                job.steps.forget("reflector")
                raise RunError(f"The episode {job.id} is kept, but nothing was learned. {curation.failures[0]}")
            changes, refused = changes + curation.changes, curation.rejected
            votes = credit.blame(reflections[0], job.id)
        with store.write() as tx:
            feedback.append(tx, votes)
            playbook.publish(tx, changes, "online")
            if tasks.unlisted(task, [case]):
                projects.save_task(tx, replace(task, labels=(*task.labels, str(case.expected))))
            elif not (known or metric or projects.task(tx)) and (shown := _task_shown(live, case)):
                projects.save_task(tx, shown)
    return Adapted(result.output, result.score, job.id, changes, refused, run.meter.usage)


def _task_shown(playbook: Index, case: Case) -> Task | None:
    """Labels, numbers or JSON, once enough answers agree on it. Free text is still scored as each case suggests."""

    def cases(rows: Sequence[int]) -> list[Case]:
        examples = (playbook.lessons[row] for row in rows)
        return [*(Case(each.content, each.answer) for each in examples if each.key != case.id), case]

    recent = cases(playbook.examples[-RECENT_ANSWERS:].tolist())
    if len(recent) < LEAST_ANSWERS or len({each.expected for each in recent}) < 2:
        return None
    if tasks.choose_metric(recent) in ("exact", "judge"):
        return None
    metric = tasks.choose_metric(every := cases(playbook.examples.tolist()))
    return None if metric in ("exact", "judge") else tasks.with_answers(Task(metric=metric), every)
