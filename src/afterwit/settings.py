"""Settings, from arguments, `AFTERWIT_*` variables, the project and the config file, in that order.

Only the standard library reads them, because a search has less time than pydantic takes to import.
"""

import json
import math
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from afterwit.core.errors import InputError, first_line

if TYPE_CHECKING:
    from afterwit.models import Model

ROLES = ("reflector", "curator", "judge")
ENDPOINT = ("model", "base_url", *(f"{role}_model" for role in ROLES))


def _number(kind: type, least: float, most: float = math.inf) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        whole = "whole " if kind is int else ""
        bounds = f"{least} or more" if most == math.inf else f"from {least} to {most}"
        try:
            number = kind(str(value))
        except ValueError:
            number = math.nan
        if not (least <= number <= most and math.isfinite(number)):
            raise ValueError(f"must be a {whole}number, {bounds}, not {value!r}")
        return number

    return read


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"must be text, not {value!r}")
    return value


def _model(value: Any) -> Any:
    return value if hasattr(value, "complete") else _text(value)


def _headers(value: Any) -> dict[str, str]:
    headers = json.loads(value) if isinstance(value, str) else value
    if not isinstance(headers, Mapping) or not all(isinstance(item, str) for item in headers.values()):
        raise ValueError('must map names to text, like {"X-Team": "support"}')
    return dict(headers)


def _switch(value: Any) -> bool:
    words = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
    if str(value).lower() not in words:
        raise ValueError(f"must be true or false, not {value!r}")
    return words[str(value).lower()]


def _patterns(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        value = json.loads(value) if value.startswith(('["', "[]")) else [value]
    if not isinstance(value, list | tuple):
        raise ValueError("must be a regular expression, or a list of them")
    try:
        return tuple(re.compile(_text(pattern)).pattern for pattern in value)
    except re.error as error:
        raise ValueError(f"holds a broken regular expression: {error}") from None


def _setting(default: Any, read: Callable[[Any], Any], about: str, *, secret: bool = False) -> Any:
    return field(default=default, repr=not secret, metadata={"read": read, "about": about, "secret": secret})


@dataclass(frozen=True, kw_only=True)
class Settings:
    org: str = _setting("local", _text, "The org that the project belongs to.")
    project: str | None = _setting(None, _text, "The project. Default: the git repository, or the folder.")
    database_url: str | None = _setting(None, _text, "A database to use instead of the SQLite file.", secret=True)
    embedder: str = _setting(
        "Xenova/all-MiniLM-L6-v2", _text, "An ONNX repository or folder, or `words` for one with no download."
    )
    model: "str | Model | None" = _setting(None, _model, "The model, as provider:name.")
    reflector_model: "str | Model | None" = _setting(None, _model, "Another model to study failures.")
    curator_model: "str | Model | None" = _setting(None, _model, "Another model to keep the rules tidy.")
    judge_model: "str | Model | None" = _setting(None, _model, "Another model for the judge metric.")
    base_url: str | None = _setting(None, _text, "The address of any Chat Completions server.")
    api_key: str | None = _setting(None, _text, "The key for the model, if not the provider's own.", secret=True)
    headers: Mapping[str, str] | None = _setting(None, _headers, "Extra HTTP headers, as JSON.", secret=True)
    temperature: float | None = _setting(None, _number(float, 0), "Sent only if set.")
    reply_tokens: int | None = _setting(None, _number(int, 1), "The cap on each reply, thinking included.")
    concurrency: int | None = _setting(None, _number(int, 1, 1024), "Calls at once. Default: suits the model.")
    attempts: int = _setting(5, _number(int, 1, 100), "Tries for a model call that meets an outage.")
    max_calls: int = _setting(20_000, _number(int, 0), "The most model calls in one run.")
    max_tokens: int = _setting(20_000_000, _number(int, 0), "The most tokens in one run.")
    max_cost: float = _setting(2.0, _number(float, 0), "The most US dollars in one run.")
    rule_tokens: int = _setting(2_000, _number(int, 0), "Tokens of rules in a prompt.")
    example_tokens: int = _setting(1_500, _number(int, 0), "Tokens of worked examples in a prompt.")
    examples: int = _setting(6, _number(int, 0, 32), "The most worked examples in a prompt.")
    top_k: int = _setting(5, _number(int, 1, 1_000), "The most lessons that a search gives.")
    threshold: float = _setting(0.25, _number(float, 0, 1), "The least relevance of a lesson that a search gives.")
    recall_tokens: int = _setting(2_000, _number(int, 1), "The most tokens that a search gives.")
    exploration_rate: float = _setting(0.1, _number(float, 0, 1), "How often the last slot goes to a runner-up.")
    redact_personal: bool = _setting(True, _switch, "Take emails, phone and card numbers out of recorded traffic.")
    redact_patterns: tuple[str, ...] = _setting((), _patterns, "Regular expressions for more text to take out.")


FIELDS = {item.name: item for item in fields(Settings)}


def default_home() -> Path:
    if given := os.environ.get("AFTERWIT_HOME"):
        return Path(given).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("afterwit")


def checked(values: Mapping[str, Any], where: Callable[[str], str] = lambda name: name) -> dict[str, Any]:
    """The values that are set, each read as its type. `where` names a setting as the user wrote it."""
    read = {}
    for name, value in values.items():
        if name not in FIELDS:
            from difflib import get_close_matches

            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, FIELDS, 1))
            raise InputError(f"There is no setting {where(name)}.{hint}")
        if value is not None:
            try:
                read[name] = FIELDS[name].metadata["read"](value)
            except ValueError as error:
                raise InputError(f"The setting {where(name)} is wrong: {error}.") from None
    return read


def from_file(home: Path) -> dict[str, Any]:
    path = home / "config.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {first_line(error)}") from error


def load(home: Path, *arguments: Mapping[str, Any], remembered: Mapping[str, Any] | None = None) -> Settings:
    """Later `arguments` beat earlier ones. `remembered` is what the project keeps in the store."""
    variables = {name: os.environ.get(f"AFTERWIT_{name.upper()}") or None for name in FIELDS}
    del variables["api_key"]  # the model layer reads it, and sends it only to a base URL
    merged = checked(from_file(home), lambda name: f"{name} in {home / 'config.toml'}")
    above = checked(variables, lambda name: f"AFTERWIT_{name.upper()}")
    for layer in arguments:
        above |= checked(layer)
    kept = dict(remembered or {})
    # The remembered address and helpers belong to the remembered model: another model must not inherit them.
    if above.get("model", kept.get("model")) != kept.get("model"):
        kept = {name: value for name, value in kept.items() if name not in ENDPOINT}
    elif "model" in kept:
        merged = {name: value for name, value in merged.items() if name not in ENDPOINT}
    return Settings(**merged | kept | above)
