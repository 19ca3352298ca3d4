"""A user's own agent and metric, as plain functions, sync or async."""

import asyncio
import dis
import inspect
import json
import marshal
from collections.abc import Callable
from concurrent.futures import Executor
from contextvars import copy_context
from dataclasses import asdict, dataclass
from functools import partial
from types import CellType
from typing import Any

from afterwit.core.cases import Case
from afterwit.core.errors import InputError
from afterwit.core.text import digest
from afterwit.learning.results import Answer, Score
from afterwit.models import Memo
from afterwit.recall import Context
from afterwit.redaction import Redactor

Function = Callable[..., Any]


def identity(function: Function) -> str:
    """Changes when the function's code does, so that a resumed run never mixes two of them."""
    if isinstance(function, partial):
        return identity(function.func)
    function = inspect.unwrap(function)
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return digest(marshal.dumps(code, 2).hex() if code else repr(function))


def _parameters(function: Function) -> str:
    """The plain values that a function was made with. Counters and logs that it keeps are not among them."""
    values = [*(getattr(function, "__defaults__", None) or ())]
    if isinstance(function, partial):
        values = [_parameters(function.func), *function.args, *function.keywords.values()]
    elif inspect.isfunction(function):
        rebound = {step.argval for step in dis.get_instructions(function) if step.opname == "STORE_DEREF"}
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        values += [cell.cell_contents for name, cell in cells if name not in rebound and cell != CellType()]
    return digest([value for value in values if isinstance(value, str | int | float)])


@dataclass(frozen=True, slots=True)
class Plugins:
    """Wraps users' functions so that each distinct call is made once, and what it returns is redacted."""

    memo: Memo
    threads: Executor
    redact: Redactor

    def agent(self, function: Function) -> Callable[[str, Context], Any]:
        _arity(function, "An agent takes (input, playbook)", 2)
        name = f"agent {_parameters(function)}"

        async def agent(text: str, context: Context) -> Answer:
            return Answer(**await self._once(name, function, (text, context.text), _as_answer))

        return agent

    def metric(self, function: Function) -> Callable[[Case, str], Any]:
        count = _arity(function, "A metric takes (output, expected) or (output, expected, input)", 2, 3)
        name = f"metric {_parameters(function)}"

        async def metric(case: Case, output: str) -> Score:
            arguments = (output, case.expected, case.input)[:count]
            return Score(**await self._once(name, function, arguments, _as_score))

        return metric

    async def _once(
        self, name: str, function: Function, arguments: tuple[Any, ...], read: Callable[[Any], Answer | Score]
    ) -> Any:
        key = digest(name, *arguments)
        if (kept := self.memo.get(key)) is None:
            call = partial(copy_context().run, function, *arguments)
            value = await asyncio.get_running_loop().run_in_executor(self.threads, call)
            record = asdict(read(await value if inspect.isawaitable(value) else value))
            kept = json.dumps(self.redact.deep(json.loads(json.dumps(record, default=str))))
            self.memo.put(key, kept)
        return json.loads(kept)


def _arity(function: Function, usage: str, *counts: int) -> int:
    for count in counts:
        try:
            inspect.signature(function).bind(*range(count))
        except (TypeError, ValueError):
            continue
        return count
    raise InputError(f"{usage}, and {getattr(function, '__name__', function)!r} does not.")


def _as_answer(value: Any) -> Answer:
    if value is None:
        raise TypeError("the agent returned None")
    if isinstance(value, Answer):
        return value
    return Answer(json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else str(value))


def _as_score(value: Any) -> Score:
    if isinstance(value, Score):
        value = value.value, value.comment
    number, comment = value if isinstance(value, tuple) else (value, "")
    if not 0 <= float(number) <= 1:
        raise ValueError(f"the metric returned {number!r}, and a score must be from 0 to 1")
    return Score(float(number), str(comment or ""))
