"""Checking an installation, part by part. A broken part is a finding, never an exception. Nothing is called."""

import asyncio
import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from afterwit import settings
from afterwit.core.errors import AfterwitError, InputError, RunError, first_line
from afterwit.core.state import FORMAT
from afterwit.embeddings import open_embedder
from afterwit.settings import ROLES, SECRETS
from afterwit.store import upkeep
from afterwit.workflows.runs import Run
from afterwit.workflows.setup import configuration
from afterwit.workflows.views import standing
from afterwit.workflows.workspace import Workspace

Verdict = Literal["ok", "warning", "fault", "skipped"]
Finding = tuple[Verdict, str]
LEAST_SQLITE = (3, 24)
"""The first with ON CONFLICT."""
_NEEDING_THE_STORE = ("embedder", "model", "work")


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    status: Verdict
    detail: str


def checkup(home: Path | None, arguments: Mapping[str, Any]) -> list[Check]:
    home = home or settings.default_home()
    checks = [_check("home", _home, home), _check("config", _config, home), _check("sqlite", _sqlite)]
    try:
        workspace = Workspace(home, arguments)
    except InputError as error:
        known = str(error) in checks[1].detail
        project = _skipped("project", "config") if known else Check("project", "fault", str(error))
        return [*checks, project, *(_skipped(name, "project") for name in ("store", *_NEEDING_THE_STORE))]
    with closing(workspace):
        return [*checks, *_within(workspace)]


def model_problem(workspace: Workspace) -> str | None:
    """Why the chosen models could not be called, as far as can be told without trying."""
    check = _check("model", _model, workspace)
    return check.detail if check.status == "fault" else None


def _within(workspace: Workspace) -> Iterator[Check]:
    yield Check("project", "ok", f"{workspace.scope.project}, in the org {workspace.scope.org}.")
    yield (store := _check("store", _store, workspace))
    for name, examine in zip(_NEEDING_THE_STORE, (_embedder, _model, _work), strict=True):
        yield _skipped(name, "store") if store.status == "fault" else _check(name, examine, workspace)


def _check(name: str, examine: Callable[..., Finding], *subject: object) -> Check:
    try:
        return Check(name, *examine(*subject))
    except AfterwitError as error:
        return Check(name, "fault", str(error))
    except Exception as error:  # a damaged file can make any library raise anything
        return Check(name, "fault", f"{type(error).__name__}: {first_line(error)}")


def _skipped(name: str, needed: str) -> Check:
    return Check(name, "skipped", f"It needs the {needed}.")


def _home(home: Path) -> Finding:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=home, buffering=0) as file:
            file.write(b"\0")
    except OSError as error:
        raise RunError(f"{home} cannot be written: {error.strerror}. Set AFTERWIT_HOME.") from error
    return "ok", f"{home} can be written."


def _config(home: Path) -> Finding:
    if problems := configuration.problems(home):
        return "fault", " ".join(problems)
    path = settings.config_path(home)
    if not path.exists():
        return "ok", "There is no config file, and none is needed."
    if os.name == "posix" and path.stat().st_mode & 0o077 and settings.from_file(home).keys() & SECRETS:
        return "warning", f"{path} holds a secret, and is not private. Run chmod 600 on it."
    return "ok", f"{path} is sound."


def _sqlite() -> Finding:
    version, found = sqlite3.sqlite_version_info, sqlite3.sqlite_version
    if version < LEAST_SQLITE:
        return "fault", f"{found} is too old. Use a Python with SQLite {'.'.join(map(str, LEAST_SQLITE))} or later."
    if version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45):
        return "ok", f"{found}."
    return "ok", f"{found}. It has a rare race between writers, which Afterwit avoids: let no other program write."


def _store(workspace: Workspace) -> Finding:
    database = workspace.store.database
    workspace.state()
    damage = upkeep.damage(database)
    if damage:
        return "fault", f"The store is damaged ({' '.join(damage[0].split())}). Restore it from a backup."
    place = "The database" if isinstance(workspace.database, str) else database.name
    return "ok", f"{place} has format {FORMAT}{'' if damage is None else ', and passes the integrity check'}."


def _embedder(workspace: Workspace) -> Finding:
    name = workspace.settings().embedder
    if name != "words" and not _on_this_machine(name):
        return "warning", f"{name} is not on this machine. The first search or new lesson will try to download it."
    return "ok", f"{name} gives {open_embedder(name).embed(['A test.']).shape[1]} dimensions."


def _on_this_machine(embedder: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    from afterwit.embeddings.onnx import DEFAULT_WEIGHTS

    source, _, weights = embedder.partition("#")
    if Path(source).expanduser().is_dir():
        return True
    if source.startswith(("/", ".", "~")):
        raise InputError(f"The embedder's folder {source} does not exist.")
    return isinstance(try_to_load_from_cache(source, weights or DEFAULT_WEIGHTS), str)


def _model(workspace: Workspace) -> Finding:
    chosen = workspace.settings()
    roles = ["generator"] * bool(chosen.model) + [role for role in ROLES if getattr(chosen, f"{role}_model")]
    if not roles and not chosen.background_model:
        return "ok", "None is set. Search and feedback need none; for the rest, see `afterwit tune --model`."

    async def names() -> list[str]:
        async with Run(workspace, {}) as run, Run(workspace, {}, unattended=True) as background:
            models = [*map(run.model, roles), *([background.model("reflector")] if chosen.background_model else [])]
            return list(dict.fromkeys(model.name for model in models))

    return "ok", f"{', '.join(asyncio.run(names()))}: no package or key is missing. No call was made."


def _work(workspace: Workspace) -> Finding:
    with workspace.write_with_spool():
        pass  # it proves that the store takes writes, and that the logged searches can be read
    backlog = standing.backlog(workspace)
    sizes = {
        "traces waiting": backlog.count("pending"),
        "traces being read": backlog.count("running"),
        "traces failed": backlog.count("failed"),
        "unfinished runs": sum(group.size for group in backlog.runs),
    }
    if listed := ", ".join(f"{what}: {size:,}" for what, size in sizes.items() if size):
        return "warning", f"{listed.capitalize()}. `afterwit status` says why."
    return "ok", "Nothing waits, and nothing has failed."
