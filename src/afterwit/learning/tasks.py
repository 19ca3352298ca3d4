"""Working out the task from a table, and telling one task from another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from afterwit.core.cases import Case
from afterwit.core.errors import InputError
from afterwit.core.numbers import parse_number
from afterwit.core.task import Task
from afterwit.core.text import estimate_tokens, fold
from afterwit.learning import answers, metrics

MOST_LABELS = 300
MOST_LABEL_TOKENS = 3_000
MOST_SINGLETON_SHARE = 0.35
"""The share of answers seen once estimates how often a new row has a new answer (Good and Turing)."""
MOST_NUMERIC_LABELS = 20
MOST_SHORT_WORDS = 6


def choose_metric(cases: Sequence[Case]) -> str:
    counts = Counter(case.expected or "" for case in cases)
    if all(text.startswith("{") and answers.json_object(text) for text in counts):
        return "json"
    repeated = sum(count == 1 for count in counts.values()) <= MOST_SINGLETON_SHARE * len(cases)
    numbers = [parse_number(text) for text in counts]
    if None not in numbers:
        codes = repeated and len(counts) <= min(MOST_NUMERIC_LABELS, len(cases) / 4)
        return "label" if codes and all(text.isdecimal() for text in counts) else "numeric"
    short = median(len(text.split()) for text in counts) <= MOST_SHORT_WORDS
    if short and repeated and _listable(list(counts)):
        return "label"
    return "exact" if short else "judge"


def check_metric(name: str) -> None:
    if name not in (*metrics.NAMES, "custom"):
        raise InputError(f"There is no metric '{name}'. Choose from: {', '.join(metrics.NAMES)}.")


def with_answers(task: Task, cases: Sequence[Case]) -> Task:
    """Add the labels or JSON fields that these cases show to those that the task has."""
    check_metric(task.metric)
    seen = [case.expected for case in cases if case.expected is not None]
    shape = choose_metric(cases) if task.metric == "custom" and len(seen) == len(cases) else task.metric
    if shape == "json":
        fields = [name for text in seen for name in answers.json_object(text) or ()]
        return replace(task, fields=tuple(dict.fromkeys([*task.fields, *fields])))
    if shape != "label":
        return replace(task, number_answers=task.metric == "custom" and shape == "numeric")
    labels = sorted({fold(label): label for label in (*seen, *task.labels)}.values())
    if not _listable(labels):
        raise InputError(f"{len(labels):,} different answers are too many to list as labels. Use --metric exact.")
    return replace(task, labels=tuple(labels))


def difference(known: Task, new: Task, cases: Sequence[Case]) -> str | None:
    """How `new` is another task than `known`, if it is."""
    columns = [(sorted(map(fold, task.inputs)), fold(task.expected or "")) for task in (known, new)]
    if known.inputs and new.inputs and columns[0] != columns[1]:
        return f"its columns are {_columns(known)}, not {_columns(new)}"
    if known.instructions and known.instructions != new.instructions:
        return "it has other instructions"
    if known.metric != new.metric:
        return f"its metric is {known.metric}, not {new.metric}"
    expected = [fold(case.expected) for case in cases if case.expected is not None]
    if known.labels and expected and set(map(fold, known.labels)).isdisjoint(expected):
        return f"none of these answers is one of its labels, such as '{known.labels[0]}'"
    if known.metric == "numeric" and expected and all(parse_number(text) is None for text in expected):
        return "its answers are numbers"
    return None


def unlisted(task: Task, cases: Sequence[Case]) -> list[str]:
    """The answers that a task with labels cannot give."""
    labels = set(map(fold, task.labels))
    return [case.expected for case in cases if labels and case.expected and fold(case.expected) not in labels]


def _listable(labels: Sequence[str]) -> bool:
    return len(labels) <= MOST_LABELS and estimate_tokens(", ".join(labels)) <= MOST_LABEL_TOKENS


def _columns(task: Task) -> str:
    return f"{' + '.join(task.inputs)} -> {task.expected}"
