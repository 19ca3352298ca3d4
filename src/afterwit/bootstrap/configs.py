"""A configuration file, parsed as data."""

import configparser
import json
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import yaml

from afterwit.bootstrap.findings import Finding

MALFORMED = (ValueError, configparser.Error, yaml.YAMLError, RecursionError)
_JSON_EXTRAS = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[}\]])', re.S)


@dataclass(frozen=True)
class Config:
    path: str
    text: str
    siblings: frozenset[str]
    """The names of the files beside it."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name.lower()

    @cached_property
    def data(self) -> Any:
        """Raises one of `MALFORMED`."""
        suffix = PurePosixPath(self.name).suffix
        if suffix == ".toml":
            return tomllib.loads(self.text)
        if suffix == ".json":  # tsconfig.json may have comments and trailing commas
            return json.loads(_JSON_EXTRAS.sub(lambda match: match[1] or "", self.text))
        if suffix in (".yaml", ".yml") or self.name == ".prettierrc":
            return yaml.load(self.text, yaml.BaseLoader)  # builds only text, lists and mappings
        if suffix in (".ini", ".cfg") or self.name in (".flake8", ".editorconfig"):
            parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
            parser.read_string(f"[top]\n{self.text}")
            return {name: dict(section) for name, section in parser.items()}
        return {}

    def finding(self, content: str, section: str, domain: str, *, at: str, score: float, gist: str = "") -> Finding:
        """`at` is the text that stands on the line to cite."""
        place = re.search(rf"^[ \t\"\[]*{re.escape(at)}", self.text, re.M) or re.search(re.escape(at), self.text)
        line = self.text.count("\n", 0, place.start()) + 1 if place else 1
        folder = PurePosixPath(self.path).parent
        if folder.parts and not folder.parts[0].startswith("."):
            content, gist, score = f"In `{folder}/`: {content}", gist and f"{folder} {gist}", score - 2
        evidence = (f"{self.path}:{line}",)
        return Finding(content=content, section=section, domain=domain, evidence=evidence, score=score, gist=gist)


def table(value: Any, *keys: str) -> dict[str, Any]:
    """The mapping under `keys`, or an empty one if the file has something else there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def scalar(value: Any) -> str:
    return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""


def words(value: Any) -> list[str]:
    """A list in TOML or JSON, or its lines in an INI file."""
    return [word for word in map(scalar, value.split("\n") if isinstance(value, str) else items(value)) if word]
