"""`init`, `context`, `doctor` and `completion`. None of them needs a project that can be opened."""

import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from afterwit.cli.configuring import source_of
from afterwit.cli.options import command
from afterwit.cli.output import Console, table
from afterwit.core.errors import RunError
from afterwit.core.text import count
from afterwit.settings import default_home

if TYPE_CHECKING:
    from afterwit.workflows.setup.binding import Left


@command("init")
def init(console: Console) -> None:
    """It writes .afterwit.json. Commit that, and every clone uses the same name, wherever it is.

    Without --project, the folder keeps the project that it has, with its lessons. With another name, those stay where
    they are, and it tells you how to copy them.
    """
    from afterwit.workflows.setup.binding import bind

    bound = bind(None, console.scope)
    scope, left = bound.scope, bound.left
    lines = [f"This folder belongs to the project {scope.project}, in the org {scope.org}. Wrote {bound.path}."]
    lines += [_how_to_copy(left)] if left and left.lessons else []
    named = asdict(scope) | {"org_id": scope.org_id, "project_id": scope.project_id}
    console.show(named | {"bound": True, "binding": str(bound.path), "former": left and asdict(left)}, "\n".join(lines))
    if bound.overridden:
        console.note("AFTERWIT_PROJECT or AFTERWIT_ORG names another, and takes precedence until you unset it.")


@command("context")
def context(console: Console) -> None:
    """It does not open the store."""
    from afterwit.client.links import Copied
    from afterwit.workflows.setup.binding import whereabouts

    found = whereabouts(None, console.scope)
    source = "the folder's path" if found.source == "default" else source_of("project", found.source)
    rows = [
        ("Project", f"{found.project} (from {source})"),
        ("Org", found.org),
        ("Folder", found.root),
        ("Binding", found.binding or "none; `afterwit init` writes one"),
        ("Home", found.home),
        ("Store", found.store),
    ]
    link = workspace.link if isinstance(workspace := console.reading(), Copied) else None
    rows += [("Server", f"{link.server}, as {link.project}. The store above is not used.")] if link else []
    console.show(asdict(found) | ({"server": link.server} if link else {}), table(rows))


@command("doctor")
def doctor(console: Console) -> None:
    """It calls no model. It exits with 1 on a fault, and with 0 on a warning."""
    from afterwit.hosts.checks import check_hooks
    from afterwit.project.remote.checking import check_server
    from afterwit.workflows.setup.checkup import checkup

    checks = [*checkup(None, console.scope), *check_server(None, console.scope), *check_hooks(default_home())]
    faults = [check.name for check in checks if check.status == "fault"]
    listed = [asdict(check) for check in checks]
    console.show({"ok": not faults, "checks": listed}, table((item.status, item.name, item.detail) for item in checks))
    if faults:
        raise RunError(f"Found {count(len(faults), 'fault')}: {', '.join(faults)}.")


@command("completion", click.argument("shell", type=click.Choice(["bash", "zsh", "fish"])))
def completion(console: Console, shell: str) -> None:
    """Add one line to your shell's start-up file:

    \b
    bash:  eval "$(afterwit completion bash)"
    zsh:   eval "$(afterwit completion zsh)"    # after compinit
    fish:  afterwit completion fish | source
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    completer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    root = click.get_current_context().find_root().command
    script = completer(root, {}, "afterwit", "_AFTERWIT_COMPLETE").source()
    console.show({"shell": shell, "script": script}, script)


def _how_to_copy(left: "Left") -> str:
    export = shlex.join(["afterwit", "export", "--org", left.org, "--project", left.project, "-o", "playbook.json"])
    return (
        f"Its former project, {left.project}, keeps its {count(left.lessons, 'lesson')}, its traces and its settings."
        f" To copy the lessons:\n  {export}\n  afterwit import playbook.json"
    )
