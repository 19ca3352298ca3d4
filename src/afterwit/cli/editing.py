"""`add`, `rollback` and `clear`."""

from typing import Any

import click

from afterwit.cli.options import command, together
from afterwit.cli.output import Console
from afterwit.files import read_stdin
from afterwit.project import parts

_ON = {
    "paths": ("GLOB", "It applies when a file like this is edited."),
    "commands": ("WORDS", "It applies when a command like this is run."),
    "errors": ("TEXT", "It applies when an error holds this text."),
}
trigger_options = together(
    *(
        click.option(f"--on-{kind[:-1]}", kind, multiple=True, metavar=metavar, help=about)
        for kind, (metavar, about) in _ON.items()
    ),
    click.option("--guard/--no-guard", default=None, help="Deny a coding agent's calls that match a path or command."),
    click.option("--about", "files", multiple=True, metavar="FILE", help="Flag it for review when this file has gone."),
)


def with_triggers(flags: dict[str, Any]) -> dict[str, Any]:
    """The values of `trigger_options`, as a bullet has them."""
    triggers = {kind: list(flags[kind]) for kind in _ON if flags.get(kind)}
    others = {name: value for name, value in flags.items() if name not in _ON}
    return others | {"triggers": triggers or None, "files": list(flags.get("files", ())) or None}


@command(
    "add",
    click.argument("text"),
    click.option("--answer", metavar="TEXT", help="Make it a worked example: TEXT is the input, and this its answer."),
    click.option("--section", metavar="NAME", help="The heading that it stands under."),
    click.option("--domain", metavar="NAME", help="A label that searches can filter by."),
    click.option("--pin", "pinned", is_flag=True, help="Always serve it, and let no model change it."),
    trigger_options,
)
def add(console: Console, text: str, **fields: Any) -> None:
    """With - as TEXT, it is read from standard input."""
    text = read_stdin() if text == "-" else text
    lesson = console.part(parts.Playbook).add(text, **with_triggers(fields))
    console.note_redaction(text, lesson.content)
    console.show({"id": lesson.id, "content": lesson.content, "section": lesson.section}, lesson.id)


@command("rollback", click.argument("version", type=click.IntRange(0), required=False))
def rollback(console: Console, version: int | None) -> None:
    """Without VERSION, it undoes the last change. Nothing is deleted: any version can be served again."""
    live = console.part(parts.Playbook).rollback(version)
    console.show({"version": live}, f"Version {live} is live.")


@command("clear", click.option("--yes", "-y", "--confirm", is_flag=True, help="Do not ask."))
def clear(console: Console, yes: bool) -> None:
    """The project also forgets its task, so another can be trained into it."""
    project = console.part(parts.Playbook)
    console.confirm(f"Empty the playbook of {project.name}?", "Nothing was cleared.", yes=yes)
    former = project.clear()
    console.show({"cleared": True, "former_version": former}, f"Cleared. `afterwit rollback {former}` brings it back.")
