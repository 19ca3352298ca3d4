"""Finds a user's tools: in a module, a dotted name or a Python file."""

import hashlib
import importlib
import importlib.util
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from afterwit.kernel.errors import DefinitionError
from afterwit.kernel.failures import describe
from afterwit.kernel.tools import is_tool

Source = ModuleType | str | os.PathLike[str]

loaded_files: dict[str, str] = {}
"""The path of each module that was loaded from a file, so that a tool's own process can load it too."""


def find_tools(source: Source) -> list[Callable[..., Any]]:
    """The `@tool` functions of a module, in the order of their definition. Loading it runs its code."""
    module = source if isinstance(source, ModuleType) else load_module(source)
    tools = {id(value): value for value in vars(module).values() if is_tool(value)}
    if not tools:
        raise DefinitionError(f"{module.__file__ or module.__name__} has no functions marked with @tool.")
    return list(tools.values())


def load_module(source: str | os.PathLike[str]) -> ModuleType:
    name = os.fspath(source)
    is_file = not isinstance(source, str) or name.endswith(".py") or Path(name).name != name
    if is_file and not (name.endswith(".py") and Path(name).is_file()):
        raise DefinitionError(f"There is no Python file at {name}.")
    try:
        if is_file:
            return load_file(name)
        _make_importable(Path.cwd())
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise DefinitionError(f"Could not load {name}. {describe(error)}") from error


def load_file(file: str) -> ModuleType:
    path = Path(file).resolve()
    # Named after the whole path, so that two files called tools.py, or one called json.py, cannot clash.
    name = f"afterwit_tools_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name not in loaded_files:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError(f"{path} is not Python source")
        _make_importable(path.parent)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
        loaded_files[name] = str(path)
    return sys.modules[name]


def _make_importable(folder: Path) -> None:
    """Last on the path, where it cannot shadow an installed package."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
