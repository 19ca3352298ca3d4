"""Settings, from arguments, `AFTERWIT_*` variables, the project and the config file, in that order.

Only the standard library reads them, because a search has less time than pydantic takes to import.
"""

import json
import math
import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from afterwit.core.errors import InputError, first_line
from afterwit.files import SETTINGS_BYTES, read_text

if TYPE_CHECKING:
    from afterwit.models import Model

ROLES = ("reflector", "curator", "judge")
ENDPOINT = ("model", "base_url", *(f"{role}_model" for role in ROLES))
ALIASES = {
    "top_k": ("search_top_k",),
    "threshold": ("search_threshold", "constitution_threshold"),
    "org": ("org_id",),
    "project": ("project_id",),
}
"""The ACE pattern CLI's names for the same things, which `config` and `tune` also take."""

Source = Literal["default", "file", "project", "variable", "argument"]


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
        raise ValueError(f"must be text, not {type(value).__name__}")  # the value may be a secret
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
    if not value:
        return ()
    from afterwit.redaction.patterns import compiled

    try:
        return tuple(compiled(_text(pattern)).pattern for pattern in value)
    except InputError as error:
        raise ValueError(f"holds a broken regular expression. {error}") from None


def _setting(default: Any, read: Callable[[Any], Any], about: str, *, secret: bool = False) -> Any:
    return field(default=default, repr=not secret, metadata={"read": read, "about": about, "secret": secret})


@dataclass(frozen=True, kw_only=True)
class Settings:
    org: str = _setting("local", _text, "The org that the project belongs to.")
    project: str | None = _setting(None, _text, "The project. Default: the git repository, or the folder.")
    database_url: str | None = _setting(None, _text, "A database to use instead of the SQLite file.", secret=True)
    server_url: str | None = _setting(None, _text, "With `token`: the team server that holds the project.")
    token: str | None = _setting(None, _text, "A service token for the team server.", secret=True)
    allow_http: bool = _setting(False, _switch, "Send the token in clear to a team server on another machine.")
    server_timeout: float = _setting(3.0, _number(float, 0.01, 120), "Seconds before the local copy answers instead.")
    embedder: str = _setting(
        "Xenova/all-MiniLM-L6-v2", _text, "An ONNX repository or folder, or `words` for one with no download."
    )
    model: "str | Model | None" = _setting(None, _model, "The model, as provider:name.")
    reflector_model: "str | Model | None" = _setting(None, _model, "Another model to study failures.")
    curator_model: "str | Model | None" = _setting(None, _model, "Another model to keep the rules tidy.")
    judge_model: "str | Model | None" = _setting(None, _model, "Another model for the judge metric.")
    background_model: "str | Model | None" = _setting(None, _model, "The model that may learn with nobody watching.")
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
    daily_tokens: int = _setting(500_000, _number(int, 0), "The most tokens that unattended work uses in a day.")
    daily_cost: float = _setting(1.0, _number(float, 0), "The most US dollars that unattended work spends in a day.")
    org_daily_tokens: int | None = _setting(None, _number(int, 0), "An org's daily_tokens. Default: ten times that.")
    org_daily_cost: float | None = _setting(None, _number(float, 0), "An org's daily_cost. Default: ten times that.")
    rule_tokens: int = _setting(2_000, _number(int, 0), "Tokens of rules in a prompt.")
    example_tokens: int = _setting(1_500, _number(int, 0), "Tokens of worked examples in a prompt.")
    examples: int = _setting(6, _number(int, 0, 32), "The most worked examples in a prompt.")
    top_k: int = _setting(5, _number(int, 1, 1_000), "The most lessons that a search gives.")
    threshold: float = _setting(0.25, _number(float, 0, 1), "The least relevance of a lesson that a search gives.")
    recall_tokens: int = _setting(2_000, _number(int, 1), "The most tokens that a search gives.")
    exploration_rate: float = _setting(0.1, _number(float, 0, 1), "How often the last slot goes to a runner-up.")
    measure: bool = _setting(False, _switch, "Withhold lessons from a small share of episodes, to see if they help.")
    holdout_rate: float = _setting(0.1, _number(float, 0.01, 0.5), "The share that `measure` withholds.")
    autopilot: bool = _setting(False, _switch, "Propose, test, and promote or roll back changes unattended.")
    episode_days: int | None = _setting(None, _number(int, 1), "Days to keep episodes. Default: for ever.")
    redact_personal: bool = _setting(True, _switch, "Take emails, phone and card numbers out of recorded traffic.")
    redact_patterns: tuple[str, ...] = _setting((), _patterns, "Regular expressions for more text to take out.")


FIELDS = {item.name: item for item in fields(Settings)}
SECRETS = tuple(name for name, item in FIELDS.items() if item.metadata["secret"])
TUNABLE = tuple(
    name for name in FIELDS if name not in (*SECRETS, "org", "project", "server_url", "allow_http", "server_timeout")
)
"""What a project may keep in the store."""
COPIED = (
    *("top_k", "threshold", "recall_tokens", "exploration_rate"),
    *("rule_tokens", "example_tokens", "examples", "redact_personal", "measure", "holdout_rate"),
)
"""What a team server may set for its clients."""
SHARED = (*COPIED, "autopilot", "episode_days")
"""What a tenant may set on a server. None names a file, a model, an address, a budget or a pattern to run."""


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


def named(spelling: str) -> str:
    """A setting's name, from its flag or an alias."""
    name = spelling.lstrip("-").replace("-", "_").lower()
    return next((ours for ours, others in ALIASES.items() if name in others), name)


def shared(spellings: Iterable[str]) -> list[str]:
    """Their names, if a tenant may set them all."""
    names = list(map(named, spellings))
    if others := set(names) - set(SHARED):
        raise InputError(f"{min(others)[:60]!r} cannot be set through the server. These can: {', '.join(SHARED)}.")
    return names


def variable(name: str) -> str:
    return f"AFTERWIT_{name.upper()}"


def from_variables() -> dict[str, str | None]:
    return {name: os.environ.get(variable(name)) or None for name in FIELDS}


def config_path(home: Path) -> Path:
    return home / "config.toml"


def from_file(home: Path) -> dict[str, Any]:
    path = config_path(home)
    try:
        return tomllib.loads(read_text(path, SETTINGS_BYTES)) if path.exists() else {}
    except InputError as error:
        raise InputError(f"{error} Or run `afterwit config reset`.") from error
    except (OSError, ValueError, RecursionError) as error:
        problem = first_line(error)
        raise InputError(f"{path} cannot be read: {problem}. Mend it, or run `afterwit config reset`.") from error


def load(home: Path, *arguments: Mapping[str, Any], remembered: Mapping[str, Any] | None = None) -> Settings:
    """Later `arguments` beat earlier ones. `remembered` is what the project keeps in the store."""
    found = layers(home, *arguments, remembered=remembered)
    found["variable"].pop("api_key", None)  # the model layer reads it, and sends it only to a base URL
    return Settings(**{name: value for layer in found.values() for name, value in layer.items()})


def layers(
    home: Path, *arguments: Mapping[str, Any], remembered: Mapping[str, Any] | None = None
) -> dict[Source, dict[str, Any]]:
    """What each source contributes, the weakest first."""
    filed = checked(from_file(home), lambda name: f"{name} in {config_path(home)}")
    variables = checked(from_variables(), variable)
    given = {name: value for layer in arguments for name, value in checked(layer).items()}
    kept, above = dict(remembered or {}), variables | given
    # The remembered address and helpers belong to the remembered model: another model must not inherit them.
    if above.get("model", kept.get("model")) != kept.get("model"):
        kept = _without(kept, *ENDPOINT)
    elif "model" in kept:
        # Nor may the key that the file holds for one place follow the project to another.
        elsewhere = _place(filed) not in (None, _place(kept | above))
        filed = _without(filed, *ENDPOINT, *(("api_key", "headers") if elsewhere else ()))
    if "api_key" in variables and "base_url" in filed | kept | above:
        filed = _without(filed, "api_key")
    return {"file": filed, "project": kept, "variable": variables, "argument": given}


def _without(values: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in names}


def _place(values: Mapping[str, Any]) -> str | None:
    """Where the calls go: an address, or a provider."""
    return values.get("base_url", "").rstrip("/") or values.get("model", "").partition(":")[0] or None
