"""`delta`: editing lessons, one or many at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from afterwit.cli.browsing import said, tags
from afterwit.cli.editing import trigger_options, with_triggers
from afterwit.cli.options import command, command_group, together
from afterwit.cli.output import Console, table
from afterwit.core.errors import InputError
from afterwit.core.patterns import fields_of
from afterwit.files import read_stdin, read_text
from afterwit.project import parts

if TYPE_CHECKING:
    from afterwit.core.lessons import Lesson
    from afterwit.workflows.playbook.deltas import Action

MOST_LISTED = 20
_ids = click.argument("ids", nargs=-1, metavar="[ID]...")
_reason = click.option("--reason", metavar="TEXT", help="Why, for the lesson's history.")
_fields = together(
    click.option("--content", metavar="TEXT", help="The rule, or a worked example's input."),
    click.option("--answer", metavar="TEXT", help="A worked example's answer."),
    click.option("--section", metavar="NAME", help="The heading that it stands under."),
    click.option("--domain", metavar="NAME", help="A label that searches can filter by. An empty one removes it."),
    click.option(
        "--pin/--unpin", "pinned", default=None, help="A pinned lesson is always served; no model changes it."
    ),
    trigger_options,
)
_sources = together(
    click.option("--bullets", metavar="JSON", help='A list of bullets, or {"bullets": [...]}.'),
    click.option("--file", type=click.Path(path_type=Path), help="Read that JSON from a file."),
    click.option("--stdin", is_flag=True, help="Read that JSON from standard input."),
)


@command_group("delta")
def delta(context: click.Context) -> None:
    """Each command makes one version, with all of its edits or none, and `rollback` undoes it.

    A bullet is an object with the keys id, content, answer, section, domain, pinned, triggers, guard, files and
    reason, as far as the edit needs them. Flags apply to every bullet.
    """
    if context.invoked_subcommand is None:
        raise click.exceptions.NoArgsIsHelpError(context)


@command("add", click.argument("text", required=False), _fields, _reason, _sources, group=delta)
def add(console: Console, text: str | None, **given: Any) -> None:
    """Add lessons. TEXT is short for --content TEXT."""
    if text is not None and given["content"] is not None:
        raise InputError("Give the text as an argument or with --content, not both.")
    content = given.pop("content")
    _apply(console, "add", [each for each in (text, content) if each is not None], **given)


@command("update", _ids, _fields, _reason, _sources, group=delta)
def update(console: Console, ids: tuple[str, ...], **given: Any) -> None:
    """Change, pin or unpin lessons. Each keeps its id and its reward."""
    if len(set(ids)) > 1 and given["content"] is not None:
        raise InputError("Several lessons cannot have one content. To make them one, use `afterwit delta merge`.")
    _apply(console, "update", ids, **given)


@command("remove", _ids, _reason, _sources, group=delta)
def remove(console: Console, ids: tuple[str, ...], **given: Any) -> None:
    """Retire lessons. Nothing is deleted: `erase` does that."""
    _apply(console, "remove", ids, **given)


@command("restore", _ids, _reason, _sources, group=delta)
def restore(console: Console, ids: tuple[str, ...], **given: Any) -> None:
    """Serve retired or pending lessons."""
    _apply(console, "restore", ids, **given)


@command(
    "merge",
    click.argument("ids", nargs=-1, required=True, metavar="ID ID..."),
    click.option("--content", metavar="TEXT", help="What the merged lesson says. Default: what the first says."),
    group=delta,
)
def merge(console: Console, ids: tuple[str, ...], content: str | None) -> None:
    """Keep the first lesson, and retire the others."""
    project = console.part(parts.Playbook)
    before = project.version
    kept = project.merge(ids, content)
    _report(console, [kept], project.version if project.version != before else None)


def _apply(
    console: Console,
    action: "Action",
    named: Sequence[str],
    bullets: str | None,
    file: Path | None,
    stdin: bool,
    **flags: Any,
) -> None:
    from afterwit.core.json_text import parse_json

    if [bool(named), bullets is not None, file is not None, stdin].count(True) != 1:
        plain = "the text" if action == "add" else "the ids"
        raise InputError(f"Give {plain}, or else JSON with one of --bullets, --file and --stdin.")
    if named:
        document = named
    elif file:
        document = parse_json(read_text(file), str(file))
    else:
        document = parse_json(read_stdin(), "Standard input") if stdin else parse_json(bullets or "", "--bullets")
    edited = console.part(parts.Playbook).delta(action, document, **with_triggers(flags))
    _report(console, edited.lessons, edited.version)


def _report(console: Console, lessons: Sequence["Lesson"], version: int | None) -> None:
    lines = [table((item.id, item.status, tags(item) + said(item)) for item in lessons[:MOST_LISTED])]
    lines += [f"And {len(lessons) - MOST_LISTED:,} more."] if len(lessons) > MOST_LISTED else []
    lines += [f"Version {version} is live." if version else "Nothing changed."]
    listed = [fields_of(lesson) for lesson in lessons]
    console.show({"patterns": listed, "count": len(listed), "version": version}, "\n".join(lines).strip())
