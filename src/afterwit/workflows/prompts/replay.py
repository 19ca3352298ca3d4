"""Running a prompt on rows. No tool is run, so no side effect can happen again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from afterwit.core.cases import Case
from afterwit.core.errors import InputError
from afterwit.core.task import Task
from afterwit.learning import tasks
from afterwit.learning.generator import LONG_REPLY_TOKENS, SHORT_REPLY_TOKENS
from afterwit.learning.plugins import Function
from afterwit.learning.results import Answer, Result
from afterwit.learning.scoring import Scorer
from afterwit.models import Client, Message, Request, UnusableReplyError
from afterwit.optimization.bench import Scoring
from afterwit.optimization.critic import Critic
from afterwit.prompts import render
from afterwit.recall import Context, Index
from afterwit.workflows.memory import search
from afterwit.workflows.prompts import recorded
from afterwit.workflows.prompts.prompt_rows import Row
from afterwit.workflows.runs import Run


@dataclass(frozen=True, slots=True)
class _Prompted(Context):
    """Hands a user's agent the rendered prompt, where it would get the playbook."""

    prompt: str = ""

    @property
    def text(self) -> str:
        return self.prompt


def task_of(rows: Sequence[Row], metric: str | Function | None, instructions: str) -> Task:
    """With no metric named, it is chosen from the right answers, or is the judge where some are missing."""
    cases = [row.case for row in rows]
    labelled = all(case.expected is not None for case in cases)
    name = "custom" if callable(metric) else metric or (tasks.choose_metric(cases) if labelled else "judge")
    tasks.check_metric(name)
    if not labelled and name not in ("custom", "judge"):
        raise InputError(f"The metric {name} needs right answers, and some rows have none. Use judge, or a function.")
    return tasks.with_answers(Task(instructions=instructions, metric=name), cases)


def scorer_of(
    run: Run, task: Task, rows: Sequence[Row], metric: str | Function | None, objective: str, agent: Function | None
) -> Scorer:
    own = metric if callable(metric) else None
    if task.metric != "judge" or (not objective and all(row.case.expected and not row.history for row in rows)):
        return run.scorer(task, agent=agent, metric=own)
    critic = Critic(run.client("judge"), task.instructions, objective, {row.case.id: row.history for row in rows})
    return replace(run.scorer(task, agent=agent, scored=False), metric=critic)


def scoring(run: Run, scorer: Scorer, rows: Sequence[Row], *, own_agent: bool) -> Scoring:
    by_input, no_playbook = {row.case.input: row for row in rows}, Index(run.embedder)
    client = None if own_agent else run.client("generator")
    room = SHORT_REPLY_TOKENS if scorer.labelled else LONG_REPLY_TOKENS

    async def score(template: str, cases: Sequence[Case], stage: str) -> Sequence[Result]:
        async def answered(text: str, _: Context) -> Answer:
            row = by_input[text]
            prompt = render(template, row.values)
            if client is None:
                return await scorer.agent(row.message or text, _Prompted(prompt=prompt))
            return await answer(run, client, prompt, row, room)

        return await replace(scorer, agent=answered).run(no_playbook, cases, stage)

    return score


async def answer(run: Run, client: Client, prompt: str, row: Row, room: int = LONG_REPLY_TOKENS) -> Answer:
    """The row's lessons follow the prompt."""
    whole = "\n\n".join(filter(None, (prompt, row.lessons)))
    system, question = (whole, row.message) if row.message else ("", whole)
    request = Request(system, (Message("user", question),), max_tokens=room)
    try:
        return Answer(run.redact(await recorded.answer(client, request, row.steps, run.redact)))
    except UnusableReplyError:
        return Answer("")  # a prompt that makes the model ramble or refuse is to blame for it


def with_lessons(run: Run, rows: Sequence[Row]) -> list[Row]:
    """With today's lessons, so that a rewrite is left only what they do not mend.

    A row whose tool calls came of other lessons is left out, since it would now call for results that nobody has.
    """
    playbook = run.playbook()[1] if any(row.query for row in rows) else None
    kept = []
    for row in rows:
        hits = search.plainly(playbook, run.settings, row.query) if playbook and row.query else []
        if not row.steps or row.served == {hit.id for hit in hits}:
            kept.append(replace(row, lessons=search.text_of(hits)))
    return kept
