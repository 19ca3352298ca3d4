"""`remote`: putting a project on a team server, and seeing to what waits for it."""

from contextlib import closing, suppress
from dataclasses import asdict, replace

import click

from afterwit.cli.accounts import account, org_named, projects_of, server_option
from afterwit.cli.options import command, command_group, yes_option
from afterwit.cli.output import Console, brief, table
from afterwit.client import links
from afterwit.client.links import Copied, Link
from afterwit.client.server import AccessError
from afterwit.core.errors import InputError, RunError
from afterwit.core.scope import Scope
from afterwit.core.text import count
from afterwit.project.remote import RemoteProject, bench, pushing
from afterwit.workflows.workspace import Workspace

LEAVES = """\
From now on this leaves the machine, and every member of the org can read it:
  - searches, prompts' variables, outputs, steps and feedback
  - with hooks: your prompts, the agent's answers, commands and file paths, and the ends of commands' output
  - lessons and prompts that you add, import or bootstrap, and the rows that you train on
  - end users' ids, of which the server keeps a hash
Secrets are taken out first, as are emails, phone and card numbers in traffic. That goes by patterns, and can miss.
Model keys, and files that no command is given, stay here. So does what the local project holds, until you push it."""


@command_group("remote")
def remote(context: click.Context) -> None:
    """With no command, it shows the status."""
    if context.invoked_subcommand is None:
        context.invoke(status)


@command("connect", click.argument("name", required=False), server_option, yes_option, group=remote)
def connect(console: Console, name: str | None, server: str | None, yes: bool) -> None:
    """Have this project's commands, hooks and programs on this machine use the server.

    NAME is the project's name there, by default its name here. It is made if it is missing. Teammates give the same.
    """
    local = _local(console)
    found = account(console, server)
    found = replace(found, org=org_named(found, found.org)["name"])
    link = Link(local.home, found.server.url, found.org, Scope(local.scope.org, name or local.scope.project).project)
    known = any(each["project_name"] == link.project for each in projects_of(found))
    console.note(f"{'The project' if known else 'A new project,'} {link.project}, in {link.org}, on {link.server}")
    console.note(LEAVES)
    console.confirm("Connect?", "Nothing was connected or sent.", yes=yes)
    with RemoteProject(Copied(link, local)) as project:
        if not known:
            project.line.create()
        if problem := project.sync().problem:
            raise RunError(problem)
    links.save(local, link)
    text = f"Connected to {link.project} on {link.server}."
    if not known and local.state().live_version:
        text += " It is empty: `afterwit remote push` takes the local lessons there."
    console.show(_where(link) | {"created": not known}, text)


@command("disconnect", group=remote)
def disconnect(console: Console) -> None:
    """Use the local project again, and delete this machine's copy. The server keeps what it has."""
    local, project = _local(console), _remote(console)
    with suppress(AccessError):
        project.sync()
    if waiting := project.line.outbox.waiting():
        console.note(f"{count(waiting, 'write')} could not be sent yet. Connecting again sends them.")
    project.keeper.forget()
    links.remove(local)
    console.show(_where(project.link) | {"connected": False}, "This project is local again.")


@command("status", group=remote)
def status(console: Console) -> None:
    """Show the server, the age of this machine's copy, and the writes that wait or were refused. It sends nothing."""
    if not isinstance(workspace := console.reading(), Copied):
        return console.show({"connected": False}, "This project is local. `afterwit remote connect` changes that.")
    project = RemoteProject(workspace)
    with closing(project.line) as line:
        project.keeper.hand_over()
        age, waiting, refused = project.keeper.age(), line.outbox.waiting(), line.outbox.refused()
    held = bench.unpublished(workspace)
    rows = [
        ("Server", line.link.server + (" (out of reach when last tried)" if line.offline else "")),
        ("Project", f"{line.link.project}, in {line.link.org}" if line.link.org else line.link.project),
        ("Copy", "none yet" if age is None else f"confirmed {age / 60:,.0f} minutes ago"),
        ("Waiting", count(waiting, "write") + (", and the results of a run" if held else "")),
        *(("Refused", f"{it.created_at[:16]} {it.operation}: {brief(it.refusal or '', 200)}") for it in refused),
    ]
    facts = {"offline": line.offline, "copy_age": age, "waiting": waiting, "unpublished_run": held}
    return console.show(_where(line.link) | facts | {"refused": [asdict(it) for it in refused]}, table(rows))


@command(
    "sync",
    click.option("--refused", type=click.Choice(["retry", "discard"]), help="What to do with the refused writes."),
    group=remote,
)
def sync(console: Console, refused: str | None) -> None:
    """Send what waits, and bring this machine's copy up to date."""
    project = _remote(console)
    if refused:
        (project.line.outbox.retry_refused if refused == "retry" else project.line.outbox.discard_refused)()
    done = project.sync()
    console.show(
        asdict(done), f"Sent {count(done.sent, 'write')}. {done.waiting:,} wait, and {done.refused:,} were refused."
    )
    if done.problem:
        raise RunError(done.problem)


@command("push", yes_option, group=remote)
def push(console: Console, yes: bool) -> None:
    """Copy the whole local project to the server's, which must be empty. It needs an admin.

    It is all or nothing, and safe to repeat. The local project stays as it is.
    """
    project = _remote(console)
    local, link = click.get_current_context().with_resource(closing(project.keeper.copy.local)), project.link
    console.note(
        f"Every version, episode, output, feedback, prompt and experiment of {local.scope.project} will leave."
    )
    console.confirm(f"Push them to {link.project} on {link.server}?", "Nothing was pushed.", yes=yes)
    rows = pushing.push(local, project.line)
    project.sync()
    nouns = {"versions": "version", "episodes": "episode", "prompts": "prompt", "experiments": "experiment"}
    text = f"Pushed {', '.join(count(rows.get(name, 0), noun) for name, noun in nouns.items())}."
    console.show({"pushed": bool(rows), "rows": rows}, text if rows else "The server has had exactly this before.")


def _local(console: Console) -> Workspace:
    local = click.get_current_context().with_resource(closing(Workspace(None, console.scope)))
    if local.names_server:
        raise InputError("The settings server_url and token choose the server here. Unset them first.")
    return local


def _remote(console: Console) -> RemoteProject:
    if not isinstance(project := console.project(), RemoteProject):
        raise InputError("This project is not connected to a server. Run `afterwit remote connect`.")
    return project


def _where(link: Link) -> dict[str, object]:
    return {"connected": True, "server": link.server, "org": link.org, "project": link.project}
