"""A project's own settings, and where the value of every setting comes from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from afterwit import identity, settings
from afterwit.core.errors import InputError
from afterwit.redaction import Redactor
from afterwit.settings import ENDPOINT, FIELDS, SECRETS, TUNABLE
from afterwit.store import Transaction, experiments, projects
from afterwit.workflows.setup.configuration import storable
from afterwit.workflows.workspace import Workspace

HIDDEN = "[secret]"


@dataclass(frozen=True, slots=True)
class Value:
    value: Any
    """Safe to print."""
    source: str
    """default, file, binding, project, variable or argument."""


def kept(workspace: Workspace) -> dict[str, Any]:
    with workspace.store.read() as tx:
        return projects.settings(tx)


def in_force(workspace: Workspace, arguments: Mapping[str, Any], remembered: Mapping[str, Any]) -> dict[str, Value]:
    bound = identity.binding(Path.cwd())
    found = {name: Value(known.default, "default") for name, known in FIELDS.items()}
    for source, layer in settings.layers(workspace.home, arguments, remembered={**remembered, **bound}).items():
        for name, value in layer.items():
            found[name] = Value(shown(name, value), "binding" if source == "project" and name in bound else source)
    return found | {"project": Value(workspace.scope.project, found["project"].source)}


def shown(name: str, value: Any) -> Any:
    if name in SECRETS:
        return HIDDEN
    return Redactor()(getattr(value, "name", value)) if name in ENDPOINT else value


def tune(workspace: Workspace, values: Mapping[str, Any]) -> list[str]:
    """A model takes the place of the former one's address and helpers too. Returns the names so dropped."""
    changes = storable(values)
    _check_tunable(changes)
    redact = workspace.redactor()
    for name in changes.keys() & ENDPOINT:
        if redact(changes[name]) != changes[name]:
            raise InputError(f"That {name} seems to hold a secret. Keep keys in `afterwit config`, or in a variable.")
    return _save(workspace, changes)


def reset(workspace: Workspace, names: Iterable[str]) -> list[str]:
    """With no names, everything. Returns those that the project had."""
    changes = dict.fromkeys(map(settings.named, names)) or dict.fromkeys(TUNABLE)
    settings.checked(changes)
    _check_tunable(changes)
    return _save(workspace, changes)


def _check_tunable(names: Iterable[str]) -> None:
    for name in names:
        if name not in TUNABLE:
            raise InputError(f"A project cannot keep {name}. Use `afterwit config`, or {settings.variable(name)}.")


def _save(workspace: Workspace, changes: dict[str, Any]) -> list[str]:
    changes = dict.fromkeys(ENDPOINT if "model" in changes else ()) | changes
    with workspace.store.write() as tx:
        dropped = sorted(name for name in projects.settings(tx) if name in changes and changes[name] is None)
        projects.save_settings(tx, changes)
        if changes.get("autopilot") is False or "autopilot" in dropped:
            _end_canaries(tx)
    return dropped


def _end_canaries(tx: Transaction) -> None:
    """Or a late score could still promote one."""
    from afterwit.workflows.experiments import trials

    for stored in experiments.listed(tx):
        if stored.plan.get("autopilot") and not stored.ended_at:
            trials.cut_short(tx, stored, "the autopilot was turned off")
