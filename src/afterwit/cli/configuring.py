"""`config`. It calls its workflows directly, because it must work when no project can be opened."""

import json
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING

import click

from afterwit import settings
from afterwit.cli.options import command, command_group, typed_secret, yes_option
from afterwit.cli.output import Console, table
from afterwit.core.errors import InputError, RunError

if TYPE_CHECKING:
    from afterwit.workflows.setup.tuning import Value
    from afterwit.workflows.workspace import Workspace

_SOURCES = {"file": "config file", "project": "this project", "argument": "flag", "binding": "afterwit init"}


def setting_names(context: click.Context, option: click.Parameter, incomplete: str) -> list[str]:
    return [name for name in settings.FIELDS if name.startswith(incomplete)]


@command_group("config")
def config(context: click.Context) -> None:
    """They are kept in config.toml, in AFTERWIT_HOME. With no command, it shows them."""
    if context.invoked_subcommand is None:
        context.invoke(show)


@command("show", group=config)
def show(console: Console) -> None:
    """Show each setting, and where its value comes from.

    Secrets are never printed.
    """
    from afterwit.workflows.setup import tuning

    workspace = _workspace(console)
    try:
        kept = tuning.kept(workspace)
    except (InputError, RunError) as error:
        kept = {}
        console.note(f"This project's own settings are left out. {error}")
    path = settings.config_path(workspace.home)
    show_values(console, tuning.in_force(workspace, console.scope, kept), f"Config file: {path}", path=str(path))


@command("set", click.argument("key", shell_complete=setting_names), click.argument("value"), group=config)
def assign(console: Console, key: str, value: str) -> None:
    """Write one setting to the file.

    With - as VALUE it is read from standard input, which keeps a key out of the shell's history.
    """
    from afterwit.workflows.setup import configuration

    home = settings.default_home()
    name = configuration.assign(home, key, typed_secret(key) if value == "-" else value)
    console.show({"set": name, "path": str(settings.config_path(home))}, f"Set {name} in {settings.config_path(home)}.")
    if _sound(console):
        note_overrides(console, [name], "file")
        if name == "model" and "base_url" in settings.from_file(home):
            console.note("Its calls go to the file's base_url. `afterwit config reset base_url` takes that away.")


@command("reset", click.argument("keys", nargs=-1, shell_complete=setting_names), yes_option, group=config)
def reset(console: Console, keys: tuple[str, ...], yes: bool) -> None:
    """Take settings out of the file, or empty it.

    A file that cannot be parsed is kept as config.toml.broken.
    """
    from afterwit.workflows.setup import configuration

    home = settings.default_home()
    if keys:
        removed = configuration.remove(home, keys)
        console.show(
            {"removed": removed}, f"Removed {', '.join(removed)}." if removed else "The file did not set that."
        )
    else:
        console.confirm(f"Empty {settings.config_path(home)}?", "Nothing was reset.", yes=yes)
        kept = configuration.reset(home)
        text = "The config file is empty." + (f" The broken one is kept as {kept}." if kept else "")
        console.show({"reset": True, "kept": kept and str(kept)}, text)
    _sound(console)


@command("validate", group=config)
def validate(console: Console) -> None:
    """List all that is wrong in the file and the variables."""
    from afterwit.workflows.setup import configuration

    problems = configuration.problems(settings.default_home())
    console.show({"valid": not problems, "problems": problems}, "\n".join(problems) or "The settings are valid.")
    if problems:
        raise RunError("The settings are not valid. `afterwit config set` and `config reset` mend the file.")


def show_values(console: Console, values: Mapping[str, "Value"], footer: str, **more: str) -> None:
    rows = [(name, source_of(name, item.source), _spelled(item.value)) for name, item in values.items()]
    listed = {
        "settings": {name: item.value for name, item in values.items()},
        "sources": {name: item.source for name, item in values.items()},
    }
    console.show(listed | more, f"{table([('Setting', 'From', 'Value'), *rows])}\n\n{footer}")


def source_of(name: str, source: str) -> str:
    return settings.variable(name) if source == "variable" else _SOURCES.get(source, source)


def note_overrides(console: Console, names: Iterable[str], source: str) -> None:
    """Say so if a setting that was just written has no effect here."""
    from afterwit.workflows.setup import tuning

    try:
        workspace = _workspace(console)
        values = tuning.in_force(workspace, console.scope, tuning.kept(workspace))
    except (InputError, RunError) as error:
        console.note(str(error))
        return
    for name in names:
        if (found := values[name].source) in ("default", "file") and found != source:
            console.note(f"Here {name} is not used: it goes with another model than the one in force.")
        elif found != source:
            console.note(f"Here {name} still comes from {source_of(name, found)}, which takes precedence.")


def _workspace(console: Console) -> "Workspace":
    """Settings must be shown and mended even while those that name a server are half given."""
    from afterwit.workflows.workspace import Workspace

    try:
        return console.reading()
    except InputError:
        return click.get_current_context().with_resource(closing(Workspace(None, console.scope)))


def _sound(console: Console) -> bool:
    from afterwit.workflows.setup import configuration

    problems = configuration.problems(settings.default_home())
    for problem in problems:
        console.note(f"Still wrong: {problem}")
    return not problems


def _spelled(value: object) -> str:
    return "-" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
