"""Asking for JSON: a schema that strict endpoints accept, and the reading of what comes back."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from afterwit.core.errors import InputError
from afterwit.models.replies import without_thoughts

if TYPE_CHECKING:
    from pydantic import BaseModel

Shape = TypeVar("Shape", bound="BaseModel")

_OBJECT_START = re.compile(r'\{\s*(?:"(?:[^"\\]|\\.)*(?:"\s*:|"?\s*\Z)|\Z)')
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*"?|[{}]', re.DOTALL)


@cache
def strict_schema(shape: "type[BaseModel]") -> Mapping[str, Any]:
    """No references, closed objects, every field required. Bounds are left out, and checked by `parse`.

    `maxItems` stays, because a local model would otherwise go on listing until it is cut off.
    """
    schema = shape.model_json_schema()
    definitions = schema.get("$defs", {})

    def flatten(node: Mapping[str, Any], within: tuple[str, ...]) -> dict[str, Any]:
        if reference := node.get("$ref"):
            if reference in within:
                raise InputError(f"{shape.__name__} refers to itself, which endpoints cannot follow.")
            target = {**definitions[reference.rpartition("/")[2]], **node, "$ref": None}
            return flatten(target, (*within, reference))
        flat = {key: node[key] for key in ("type", "description", "enum", "maxItems") if key in node}
        if "const" in node:
            flat["enum"] = [node["const"]]
        if options := node.get("anyOf") or node.get("oneOf"):
            flat["anyOf"] = [flatten(option, within) for option in options]
        if "items" in node:
            flat["items"] = flatten(node["items"], within)
        if node.get("type") == "object":
            if "properties" not in node:
                raise InputError(f"{shape.__name__} has a field with free keys. Use a list of records.")
            properties = {name: flatten(value, within) for name, value in node["properties"].items()}
            flat |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return flat

    return flatten(schema, ())


def final_object(text: str) -> str:
    """The last top-level JSON object amid prose. No draft or inner object stands in for a broken one."""
    text = without_thoughts(text) or ""
    last, position = None, 0
    while start := _OBJECT_START.search(text, position):
        depth = 0
        for token in _STRING_OR_BRACE.finditer(text, start.start()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if depth == 0:
                last, position = text[start.start() : token.end()], token.end()
                break
        else:
            raise ValueError("the JSON object is not closed")
    if last is None:
        raise ValueError("there is no JSON object with the fields asked for")
    return last


def parse(text: str, shape: type[Shape]) -> Shape:
    """Raise a ValueError whose message tells the model what to mend."""
    from pydantic import ValidationError

    source = final_object(text)
    try:
        value = shape.model_validate_json(source)
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, problem['loc'])) or 'the object'}: {problem['msg']}" for problem in error.errors()[:5]
        ]
        raise ValueError("; ".join(problems)) from None
    # Otherwise any stray object would pass for a shape whose fields all have defaults.
    if not value.model_fields_set:
        raise ValueError(f"the object has none of the fields {json.dumps(strict_schema(shape)['required'])}")
    return value
