"""A tool is a function with a name and a policy."""

import inspect
import pickle
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar, Unpack, overload

from afterwit.kernel.arguments import Arguments, arguments_of
from afterwit.kernel.errors import DefinitionError
from afterwit.kernel.policy import Policy, ToolOptions

F = TypeVar("F", bound=Callable[..., Any])

_NAME = re.compile(r"[^\s.<>]+(\.[^\s.]+)*")
_MARK = "__afterwit_tool__"
_UNMARKED: tuple[str | None, dict[str, Any]] = (None, {})


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    group: str
    """`weather` in `weather.get_current`. The envelope calls it `tool`."""
    action: str | None
    description: str
    function: Callable[..., Any]
    is_async: bool
    arguments: Arguments
    policy: Policy

    @property
    def parameters(self) -> dict[str, Any]:
        """The JSON schema of the arguments."""
        return self.arguments.schema

    @classmethod
    def of(cls, function: Callable[..., Any], name: str | None, options: Mapping[str, Any]) -> Self:
        """`name` and `options` override what `@tool` declared."""
        if not callable(function):
            raise DefinitionError(f"A tool must be a function, not {function!r}.")
        declared_name, declared = getattr(function, _MARK, _UNMARKED)
        name = name or declared_name or getattr(function, "__name__", "")
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise DefinitionError(f"{name!r} is not a tool name. Pass one such as name='weather.get'.")
        try:
            return cls._build(function, name, {**declared, **options})
        except DefinitionError as error:
            raise DefinitionError(f"Tool {name!r}: {error}") from error.__cause__

    @classmethod
    def _build(cls, function: Callable[..., Any], name: str, options: Mapping[str, Any]) -> Self:
        policy = Policy.from_options(options)
        is_async = is_async_callable(function)
        if policy.run == "inline" and is_async:
            raise DefinitionError("run='inline' is for blocking functions; an async one needs no thread.")
        if policy.run == "process":
            _require_importable(function)
        group, _, action = name.partition(".")
        description = options.get("description") or inspect.getdoc(function) or ""
        arguments = arguments_of(function, options.get("parameters"))
        return cls(name, group, action or None, description, function, is_async, arguments, policy)


def is_async_callable(function: Callable[..., Any]) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)


def is_tool(value: object) -> bool:
    """Whether `@tool` marked this."""
    return callable(value) and isinstance(getattr(value, _MARK, None), tuple)


def _require_importable(function: Callable[..., Any]) -> None:
    try:
        pickle.dumps(function)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise DefinitionError("run='process' needs a function defined at the top of a module.") from error


@overload
def tool(name: F, /) -> F: ...
@overload
def tool(name: str | None = None, **options: Unpack[ToolOptions]) -> Callable[[F], F]: ...
def tool(name: Any = None, **options: Any) -> Any:
    """Declare a tool. The function is returned as it is, so it can still be called and tested directly."""
    Policy.from_options(options)

    def mark(function: F) -> F:
        setattr(function, _MARK, (None if callable(name) else name, options))
        return function

    return mark(name) if callable(name) else mark
