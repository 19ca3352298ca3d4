"""`add`, `rollback` and `clear`."""

import sys
from typing import Any

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console


@command(
    "add",
    click.argument("text"),
    click.option("--answer", metavar="TEXT", help="Make it a worked example: TEXT is the input, and this its answer."),
    click.option("--section", metavar="NAME", help="The heading that it stands under."),
    click.option("--domain", metavar="NAME", help="A label that searches can filter by."),
    click.option("--pin", "pinned", is_flag=True, help="Always serve it, and let no model change it."),
)
def add(console: Console, text: str, **fields: Any) -> None:
    """With - as TEXT, it is read from standard input."""
    text = sys.stdin.read() if text == "-" else text
    lesson = console.project().add(text, **fields)
    console.note_redaction(text, lesson.content)
    console.show({"id": lesson.id, "content": lesson.content, "section": lesson.section}, lesson.id)


@command("rollback", click.argument("version", type=click.IntRange(0), required=False))
def rollback(console: Console, version: int | None) -> None:
    """Without VERSION, it undoes the last change. Nothing is deleted: any version can be served again."""
    live = console.project().rollback(version)
    console.show({"version": live}, f"Version {live} is live.")


@command("clear", click.option("--yes", "-y", "--confirm", is_flag=True, help="Do not ask."))
def clear(console: Console, yes: bool) -> None:
    """The project also forgets its task, so another can be trained into it."""
    project = console.project()
    console.confirm(f"Empty the playbook of {project.name}?", "Nothing was cleared.", yes=yes)
    former = project.clear()
    console.show({"cleared": True, "former_version": former}, f"Cleared. `afterwit rollback {former}` brings it back.")
