"""`tune`: the settings that a project keeps."""

import click

from afterwit.cli.configuring import note_overrides, setting_names, show_values
from afterwit.cli.options import command, command_group, setting_options, yes_option
from afterwit.cli.output import Console
from afterwit.core.errors import InputError
from afterwit.settings import ENDPOINT, TUNABLE


@command_group("tune", setting_options(*TUNABLE, aliases=True))
def tune(context: click.Context, **flags: str | None) -> None:
    """Each flag is kept in the store, for everyone who opens the project. With no flag or command, it shows them.

    --model also drops the former model's base URL and helper models, unless they are given again. Keys are never kept.
    """
    given = {name: value for name, value in flags.items() if value is not None}
    if given and context.invoked_subcommand:
        raise InputError(f"`tune {context.invoked_subcommand}` takes no settings as flags.")
    if given:
        _keep(context.obj, given)
    elif context.invoked_subcommand is None:
        context.invoke(show)


@command("show", group=tune)
def show(console: Console) -> None:
    """Show each setting, and where its value comes from."""
    from afterwit.workflows.setup import tuning

    workspace = console.reading()
    values = tuning.in_force(workspace, console.scope, console.project(workspace).tuned())
    name = workspace.scope.project
    show_values(console, {key: values[key] for key in TUNABLE}, f"Project: {name}", project=name)


@command("reset", click.argument("keys", nargs=-1, shell_complete=setting_names), yes_option, group=tune)
def reset(console: Console, keys: tuple[str, ...], yes: bool) -> None:
    """Forget some of the project's settings, or all.

    The model that training remembered is one of them.
    """
    project = console.project()
    if not keys:
        console.confirm(f"Forget all settings of {project.name}?", "Nothing was reset.", yes=yes)
    removed = project.untune(keys)
    console.show({"removed": removed}, f"Removed {', '.join(removed)}." if removed else "Nothing was set.")


def _keep(console: Console, given: dict[str, str]) -> None:
    from afterwit.workflows.setup.checkup import model_problem

    project = console.project()
    dropped = project.tune(**given)
    text = f"Set {', '.join(given)} for {project.name}."
    text += f" Dropped the former model's {', '.join(dropped)}." if dropped else ""
    console.show({"settings": project.tuned(), "removed": dropped}, text)
    note_overrides(console, given, "project")
    if given.keys() & ENDPOINT and (problem := model_problem(console.reading())):
        console.note(problem)
