"""From a caller's params to a function's arguments, and the JSON schema that tells a model about them."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NoReturn

from afterwit.kernel.errors import DefinitionError, InvalidParamsError

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_DICT = re.compile(r"(Optional\[)?([\w.]+\.)?(dict|Dict|Mapping|MutableMapping|Any)\b")
_JSON_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list, tuple),
    "object": (Mapping,),
    "null": (type(None),),
}


class MissingParamError(InvalidParamsError, KeyError):
    def __str__(self) -> str:
        return f"{self.args[0]}: required, but missing"


class Params(dict[str, Any]):
    """Tells `params["absent"]`, which is the caller's mistake, from any other KeyError in the tool."""

    __slots__ = ()

    def __missing__(self, name: str) -> NoReturn:
        raise MissingParamError(name)


class DictArguments:
    """For `def f(params)`. A declared schema is checked at its top level: required, type and enum."""

    def __init__(self, declared: Mapping[str, Any] | None) -> None:
        self.declared = bool(declared)
        schema = dict(declared or {})
        if schema.get("type") != "object":
            schema = {"type": "object", "properties": schema}
        self.schema = {"properties": {}, **schema}

    def check(self, params: dict[str, Any]) -> dict[str, Any]:
        if self.declared and (problems := self._problems(params)):
            raise InvalidParamsError("; ".join(problems))
        return params

    def bind(self, function: Callable[..., Any], checked: dict[str, Any]) -> Callable[[], Any]:
        return partial(function, Params(checked))

    def _problems(self, params: dict[str, Any]) -> list[str]:
        required, properties = self.schema.get("required", ()), self.schema["properties"]
        closed = self.schema.get("additionalProperties") is False and "patternProperties" not in self.schema
        problems = [str(MissingParamError(name)) for name in required if name not in params]
        for name, value in params.items():
            rule = properties.get(name)
            if rule is None and closed:
                problems.append(f"{name}: not an argument of this tool")
            elif isinstance(rule, Mapping) and not _has_type(value, rule.get("type")):
                problems.append(f"{name}: must be of type {rule['type']}")
            elif isinstance(rule, Mapping) and "enum" in rule and value not in rule["enum"]:
                problems.append(f"{name}: must be one of {rule['enum']}")
        return problems


def _has_type(value: object, wanted: str | list[str] | None) -> bool:
    if isinstance(wanted, list):
        return any(_has_type(value, one) for one in wanted)
    if wanted not in _JSON_TYPES:
        return True
    if isinstance(value, bool):
        return wanted == "boolean"
    if isinstance(value, float) and wanted == "integer":
        return value.is_integer()
    return isinstance(value, _JSON_TYPES[wanted])


class NoArguments(DictArguments):
    """For `def f()`, which should not need pydantic."""

    def __init__(self) -> None:
        super().__init__({"type": "object", "additionalProperties": False})

    def bind(self, function: Callable[..., Any], checked: dict[str, Any]) -> Callable[[], Any]:
        return function


class TypedArguments:
    """For `def f(city: str, days: int = 3)`. pydantic validates and converts."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            import pydantic
        except ImportError:
            raise DefinitionError(
                "Typed arguments need pydantic. Run `pip install pydantic`, or take one `params` dict."
            ) from None
        self._invalid = pydantic.ValidationError
        try:
            self._adapter: pydantic.TypeAdapter[dict[str, Any]] = pydantic.TypeAdapter(_collector(function))
            self.schema: dict[str, Any] = self._adapter.json_schema()
        except (NameError, pydantic.PydanticUserError) as error:
            reason = str(error).partition("\n")[0]
            raise DefinitionError(f"Its annotations give no JSON schema: {reason}") from error

    def check(self, params: dict[str, Any]) -> dict[str, Any]:
        try:
            return self._adapter.validate_python(params)
        except self._invalid as error:
            problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            raise InvalidParamsError("; ".join(problems)) from None

    def bind(self, function: Callable[..., Any], checked: dict[str, Any]) -> Callable[[], Any]:
        return partial(function, **checked)


def _collector(function: Callable[..., Any]) -> Any:
    """A stand-in with the function's signature, so that validating does not run the tool."""

    def collect(**arguments: Any) -> dict[str, Any]:
        return arguments

    parameters = []
    for parameter in inspect.signature(function, eval_str=True).parameters.values():
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            raise DefinitionError(f"Arguments are passed by name, which {parameter.name!r} does not allow.")
        by_name = parameter.kind is not parameter.VAR_KEYWORD
        parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY) if by_name else parameter)
    collect.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    collect.__annotations__ = {p.name: p.annotation for p in parameters if p.annotation is not p.empty}
    return collect


Arguments = DictArguments | TypedArguments


def arguments_of(function: Callable[..., Any], declared: Mapping[str, Any] | None) -> Arguments:
    parameters = list(inspect.signature(function).parameters.values())
    if len(parameters) == 1 and _takes_whole_dict(parameters[0]):
        return DictArguments(declared)
    if declared:
        raise DefinitionError("`parameters` describes a params dict; typed arguments describe themselves.")
    return TypedArguments(function) if parameters else NoArguments()


def _takes_whole_dict(parameter: inspect.Parameter) -> bool:
    annotation = parameter.annotation
    if parameter.kind not in _POSITIONAL:
        return False
    if annotation is parameter.empty:
        return True
    # Read as text, because a postponed annotation may name something that is not imported.
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    match = _DICT.match(text)
    return match is not None and (match[3] != "Any" or parameter.name == "params")
