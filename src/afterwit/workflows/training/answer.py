"""Using a playbook: one input, a file of them, or a file with right answers to score against."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from afterwit.core.cases import Case
from afterwit.core.errors import AfterwitError, InputError, RunError, first_line
from afterwit.core.lessons import Lesson
from afterwit.core.task import Task
from afterwit.datasets import check_writable, input_text, write_table
from afterwit.learning import tasks
from afterwit.learning.plugins import Function
from afterwit.learning.report import Scores, summarise
from afterwit.learning.results import Result
from afterwit.learning.scoring import require_any
from afterwit.models import Usage
from afterwit.recall import select
from afterwit.workflows.forecast import Workload, consult
from afterwit.workflows.runs import Run
from afterwit.workflows.training.data import Data, Wanted, load_rows, open_table


@dataclass(frozen=True, slots=True)
class Answered:
    text: str
    lessons: tuple[Lesson, ...]
    omitted_rules: int
    from_examples: bool
    version: int
    usage: Usage

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Evaluation:
    version: int
    metric: str
    scores: Scores
    results: Sequence[Result]
    """One for each case, in the table's order."""
    usage: Usage
    notes: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        head = {"version": self.version, "metric": self.metric}
        return head | self.scores.to_dict() | {"usage": self.usage.to_dict(), "notes": list(self.notes)}


@dataclass(frozen=True, slots=True)
class Predictions:
    rows: Sequence[dict[str, Any]]
    """The table's rows, each with its answer under `column`."""
    column: str
    errors: int
    from_examples: int
    version: int
    usage: Usage


def as_case(run: Run, text: str, expected: str | None = None) -> Case:
    if not text.strip():
        raise InputError("The input is empty.")
    answer = "" if expected is None else run.redact(str(expected).strip())
    return Case(run.redact(text.strip()), answer or None)


async def ask(run: Run, text: str, *, agent: Function | None, version: int | None) -> Answered:
    task, case = run.task() or Task(), as_case(run, text)
    scorer = run.scorer(task, agent=agent, scored=False)
    number, playbook = run.playbook(version)
    context = select(playbook, case.input, scorer.allowance, labelled=scorer.labelled)
    try:
        answer = await scorer.agent(case.input, context)
    except Exception as error:
        if agent is None or isinstance(error, AfterwitError):
            raise
        raise RunError(run.redact(f"The agent failed. {type(error).__name__}: {first_line(error)}")) from error
    return Answered(answer.text, context.lessons, context.omitted, answer.from_examples, number, run.meter.usage)


async def evaluate(
    run: Run,
    data: Data,
    wanted: Wanted,
    *,
    metric: str | Function | None,
    agent: Function | None,
    version: int | None,
) -> Evaluation:
    known, own = run.task(), metric if callable(metric) else None
    rows = load_rows(data, wanted, known, run.redact, own_metric=own is not None)
    name = "custom" if own else str(metric or (known.metric if known else tasks.choose_metric(rows.cases)))
    task = replace(known or Task(), metric=name)
    if not known or not (own or name == known.metric):
        task = tasks.with_answers(task, rows.cases)
    number, playbook = run.playbook(version)
    count = len(rows.cases)
    consult(run, task, rows.cases, Workload(0 if agent else count, 3 * count))
    async with run.job("eval", [astuple(case) for case in rows.cases], asdict(task), functions=(agent, own)):
        scorer = run.scorer(task, agent=agent, metric=own)
        results = await scorer.run(playbook, rows.cases, "Scoring")
        require_any(results)
        scores = await summarise(scorer, results, playbook)
    notes = list(rows.notes)
    if learned := sum(playbook.row_with_key(case.id) is not None for case in rows.cases):
        notes.append(f"{learned:,} of these rows were trained on. Each was answered without its own example.")
    if errors := [result.error for result in results if result.error]:
        notes.append(f"{len(errors):,} rows met an error and have no score. The last: {run.redact(errors[-1])}")
    return Evaluation(number, name, scores, results, run.meter.usage, notes)


async def predict(
    run: Run,
    data: Data,
    output: Path | None,
    wanted: Wanted,
    *,
    agent: Function | None,
    version: int | None,
) -> Predictions:
    """A row without input gets no answer, and one that met an error gets the error: no row is dropped."""
    task = run.task() or Task()
    table, columns = open_table(data, wanted, task, labelled=False)
    if output:
        check_writable(output, table.rows)
        if isinstance(data, str | PathLike) and output.exists() and output.samefile(data):
            raise InputError(
                f"{output} is the input. Writing over it would lose its other sheets or lines: name a new file."
            )
    texts = [run.redact(input_text(row, columns)) for row in table.rows]
    cases = [Case(text) for text in dict.fromkeys(texts) if text]
    if not cases:
        raise InputError(f"No row of {table.source} has anything under {', '.join(columns.inputs)}.")
    number, playbook = run.playbook(version)
    consult(run, task, cases, Workload(0 if agent else len(cases)))
    column, error_column = (_free_name(name, table.columns) for name in ("prediction", "prediction_error"))
    async with run.job("predict", texts, asdict(task), functions=(agent,)) as job:
        scorer = run.scorer(task, agent=agent, scored=False)
        answered = await scorer.run(playbook, cases, "Answering")
        require_any(answered)
        by_text = {result.case.input: result for result in answered}
        results = [by_text.get(text) or Result(Case(text)) for text in texts]
        errors = job.rows_left = sum(result.error is not None for result in results)
        rows = [
            {**row, column: result.output} | ({error_column: run.redact(result.error or "")} if errors else {})
            for row, result in zip(table.rows, results, strict=True)
        ]
        if output:
            write_table(output, list(rows[0]), rows)
    decided = sum(result.answer.from_examples for result in results if result.answer)
    return Predictions(rows, column, errors, decided, number, run.meter.usage)


def _free_name(name: str, taken: Sequence[str]) -> str:
    names = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 3)))
    return next(free for free in names if free not in {column.casefold() for column in taken})
