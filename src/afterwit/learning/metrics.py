"""The built-in metrics that need no model."""

import json
import re
from collections.abc import Awaitable, Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from afterwit.core.cases import Case
from afterwit.core.numbers import parse_number
from afterwit.core.task import Task
from afterwit.core.text import fold
from afterwit.learning import answers
from afterwit.learning.results import Score

Metric = Callable[[Case, str], Awaitable[Score]]
RELATIVE_TOLERANCE = Decimal("1e-9")


def exact(output: str, expected: str, task: Task) -> Score:
    return Score(float(answers.bare(expected) in (answers.bare(output), answers.bare(answers.final(output)))))


def label(output: str, expected: str, task: Task) -> Score:
    labels = task.labels if expected in task.labels else (*task.labels, expected)
    found = answers.label(output, labels)
    if found is None:
        return Score(0.0, "The answer is not one of the labels.")
    return Score(float(fold(found) == fold(expected)))


def numeric(output: str, expected: str, task: Task) -> Score:
    """An expected value with two or more decimals is taken as rounded to them; any other must be met."""
    found, wanted = answers.number(output), parse_number(expected)
    if wanted is None:
        return exact(output, expected, task)
    if found is None:
        return Score(0.0, "The answer holds no number.")
    if int(wanted.as_tuple().exponent) <= -2:
        found = found.quantize(wanted, ROUND_HALF_UP, Context(prec=5_000))
    return Score(float(abs(found - wanted) <= RELATIVE_TOLERANCE * abs(wanted) and _whole_alike(found, wanted)))


def contains(output: str, expected: str, task: Task) -> Score:
    """As whole words, so that 15 is not found in 150."""
    pattern = rf"(?<![a-z0-9])(?<!\d[.,]){re.escape(fold(expected))}(?![a-z0-9]|[.,]\d)"
    return Score(float(re.search(pattern, fold(output)) is not None))


def json_fields(output: str, expected: str, task: Task) -> Score:
    """The share of the expected object's fields that the answer has right."""
    found, wanted = answers.json_object(output), answers.json_object(expected)
    if not wanted:
        return exact(output, expected, task)
    if found is None:
        return Score(0.0, "The answer holds no JSON object.")
    wrong = [name for name, value in wanted.items() if _plain(found.get(name)) != _plain(value)]
    return Score(1 - len(wrong) / len(wanted), f"Wrong fields: {', '.join(wrong)}." if wrong else "")


FREE: dict[str, Callable[[str, str, Task], Score]] = {
    "exact": exact,
    "numeric": numeric,
    "label": label,
    "contains": contains,
    "json": json_fields,
}
NAMES = (*FREE, "judge")


def free_metric(task: Task) -> Metric:
    async def score(case: Case, output: str) -> Score:
        return FREE[task.metric](output, case.expected or "", task)

    return score


def _whole_alike(found: Decimal, wanted: Decimal) -> bool:
    """However large two whole numbers are, being one apart is not a rounding error."""
    return abs(found - wanted) < 1


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    text = value if isinstance(value, str) else json.dumps(value)
    number = None if re.match(r"0\d", text) else parse_number(text)
    return fold(text) if number is None else number
