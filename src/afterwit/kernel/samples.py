"""Harmless tools to try the kernel on. None touches the network or the disk."""

import ast
import asyncio
import operator
from collections.abc import Callable
from datetime import date
from typing import Any, Literal

from afterwit.kernel.errors import InvalidParamsError
from afterwit.kernel.tools import tool

_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_MAX_EXPRESSION = 200
_METRES = {"m": 1.0, "km": 1000.0, "mi": 1609.344, "ft": 0.3048}

Unit = Literal["m", "km", "mi", "ft"]


@tool(name="math.calculate", idempotent=True)
def calculate(expression: str) -> float:
    """Work out arithmetic with + - * / % and brackets, such as (2 + 3) * 4."""
    if len(expression) > _MAX_EXPRESSION:
        raise InvalidParamsError(f"An expression is limited to {_MAX_EXPRESSION} characters.")
    try:
        return _evaluate(ast.parse(expression.strip(), mode="eval").body)
    except (SyntaxError, ArithmeticError) as error:
        raise InvalidParamsError(f"Cannot work out {expression!r}: {error.args[0]}.") from None


def _evaluate(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(left), _evaluate(right))
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(operand))
    raise InvalidParamsError("Only numbers, + - * / % and brackets are allowed.")


@tool(name="length.convert", idempotent=True)
def convert_length(value: float, source: Unit, target: Unit) -> float:
    """Convert a length between metres, kilometres, miles and feet."""
    return value * _METRES[source] / _METRES[target]


@tool(name="date.days_between", idempotent=True)
def days_between(start: date, end: date) -> int:
    """Count the days from one date to another. Write dates as YYYY-MM-DD."""
    return (end - start).days


@tool(name="text.count", idempotent=True)
def count_text(text: str) -> dict[str, Any]:
    """Count the words and characters in a text."""
    return {"words": len(text.split()), "characters": len(text)}


@tool(name="time.wait", timeout_ms=1000, idempotent=True)
async def wait(seconds: float) -> str:
    """Wait for some seconds. The deadline is one second, so a longer wait shows a timeout."""
    await asyncio.sleep(seconds)
    return f"Waited {seconds:g} s."
