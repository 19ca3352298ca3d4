"""`install`, `uninstall` and `hook`."""

from typing import TYPE_CHECKING

import click

from afterwit.cli.options import command, together
from afterwit.cli.output import Console, indented
from afterwit.core.errors import InputError
from afterwit.hosts.dialects import HOSTS
from afterwit.settings import default_home

if TYPE_CHECKING:
    from afterwit.hosts.installing import Plan

_options = together(
    click.argument("host", type=click.Choice(list(HOSTS))),
    click.option("--user", is_flag=True, help="In your own settings, for every repository. Default: this one."),
    click.option("--dry-run", is_flag=True, help="Show the changes, and make none."),
)


@command("install", _options)
def install(console: Console, host: str, user: bool, dry_run: bool) -> None:
    """It shows what it changes, keeps your other settings, and adds nothing to `git status`."""
    from afterwit.hosts import installing, sheet
    from afterwit.hosts.opening import open_workspace

    if console.scope:
        raise InputError("Hooks work on the repository's own project. To name that, run `afterwit init --project`.")
    chosen, home = HOSTS[host], default_home()
    plan = installing.install(chosen, home, user=user)
    lines = [f"Afterwit's hooks are in {chosen.title}'s settings. {chosen.next_step}"]
    if not dry_run:
        workspace = open_workspace(str(home), ".")
        click.get_current_context().call_on_close(workspace.close)
        sheet.refreshed(workspace)  # a store that cannot be used is better found now than by a hook
        if not workspace.settings().background_model:
            model = {"claude-code": "claude-code:haiku", "codex": "codex:default"}.get(host, "PROVIDER:NAME")
            lines.append("Corrections and command fixes are kept with no model. To learn more from each task, run:")
            lines.append(f"  afterwit tune --background-model {model}")
    _finish(console, plan, lines, "The hooks are installed already.", dry_run=dry_run)


@command("uninstall", _options)
def uninstall(console: Console, host: str, user: bool, dry_run: bool) -> None:
    """The settings become what they were, with any change that you have made since. The lessons stay."""
    from afterwit.hosts import installing

    plan = installing.uninstall(HOSTS[host], default_home(), user=user)
    done = [f"Afterwit's hooks are out of {HOSTS[host].title}'s settings. The lessons stay."]
    _finish(console, plan, done, f"{plan.path} has no hooks of Afterwit's.", dry_run=dry_run)


@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="HOST", nargs=-1, type=click.UNPROCESSED)
def hook(arguments: tuple[str, ...]) -> None:
    """It reads the event on stdin, and always exits with 0. `afterwit doctor` shows any trouble."""
    from afterwit.hosts.hook import main

    main(list(arguments))


def _finish(console: Console, plan: "Plan", done: list[str], unchanged: str, *, dry_run: bool) -> None:
    if not dry_run:
        plan.carry_out()
    changes, lines = [], []
    for edit in plan.edits:
        action = "create" if edit.before is None else "delete" if edit.after is None else "change"
        changes.append({"path": str(edit.path), "action": action, "diff": edit.diff})
        lines += [f"{f'Would {action}' if dry_run else f'{action.capitalize()}d'} {edit.path}:", indented(edit.diff)]
    lines += [unchanged] if not changes else ["Nothing was changed."] if dry_run else done
    console.show({"settings": str(plan.path), "dry_run": dry_run, "changes": changes}, "\n".join(lines))
