"""Changing and checking the config file. None of this needs the store, or a file that is sound."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock

from afterwit import settings
from afterwit.core.errors import InputError
from afterwit.core.scope import Scope
from afterwit.files import replacing

PRIVATE = 0o600


def storable(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that are set, by their own names, each read as its type."""
    read = settings.checked({settings.named(name): value for name, value in values.items()})
    for name, value in read.items():
        if hasattr(value, "complete"):
            raise InputError(f"Only a model's name can be kept as {name}, not the model itself.")
        if isinstance(value, str) and not (value.strip() and value.isprintable()):
            raise InputError(f"The setting {name} needs some printable text. To take it away, reset it.")
    Scope(read.get("org", "any"), read.get("project", "any"))
    return read


def assign(home: Path, name: str, value: Any) -> str:
    """Returns the setting's own name. Other entries stay as they are, even wrong ones."""
    changes = storable({name: value})
    with _turn(home):
        _write(home, settings.from_file(home) | changes)
    return settings.named(name)


def remove(home: Path, names: Iterable[str]) -> list[str]:
    """Returns those that the file had. A name that is no setting can be removed too."""
    with _turn(home):
        filed = settings.from_file(home)
        wanted = [name if name in filed else settings.named(name) for name in names]
        settings.checked({name: None for name in wanted if name not in filed})
        _write(home, {name: value for name, value in filed.items() if name not in wanted})
    return [name for name in wanted if name in filed]


def reset(home: Path) -> Path | None:
    """Empty the file. One that cannot be parsed is set aside, since its owner may not know what it holds."""
    path, kept = settings.config_path(home), None
    with _turn(home):
        try:
            settings.from_file(home)
        except InputError:
            kept = path.replace(path.with_name(f"{path.name}.broken"))
            kept.chmod(PRIVATE)
        _write(home, {})
    return kept


def problems(home: Path) -> list[str]:
    """All that is wrong in the file and the variables, not only the first thing."""
    found, filed = [], {}
    try:
        filed = settings.from_file(home)
    except InputError as error:
        found.append(str(error))
    entries = [(name, value, f"{name} in {settings.config_path(home)}") for name, value in filed.items()]
    entries += [(name, value, settings.variable(name)) for name, value in settings.from_variables().items()]
    for name, value, where in entries:
        try:
            settings.checked({name: value}, {name: where}.__getitem__)
        except InputError as error:
            found.append(str(error))
    return found


@contextmanager
def _turn(home: Path) -> Iterator[None]:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{settings.config_path(home)}.lock"):
        yield


def _write(home: Path, values: Mapping[str, Any]) -> None:
    with replacing(settings.config_path(home)) as file:
        Path(file.name).chmod(PRIVATE)
        tomli_w.dump(values, file)
