"""`import` and `export`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console
from afterwit.core.errors import InputError
from afterwit.core.text import count
from afterwit.files import write_atomically
from afterwit.project import parts

if TYPE_CHECKING:
    from afterwit.workflows.playbook.instructing import Exported

_TEXTS = ("json", "paper", "prompt")
_TARGETS = ("agents", "claude", "claude-rules", "cursor-rules", "skill", "team")
_NAMED = {
    "AGENTS.md": "agents",
    "AGENTS.override.md": "agents",
    "CLAUDE.md": "claude",
    "CLAUDE.local.md": "claude",
    "SKILL.md": "skill",
    ".yaml": "team",
    ".yml": "team",
}


@command(
    "import",
    click.argument("file", type=click.Path(), required=False),
    click.option("--file", "named", type=click.Path(), help="The same as FILE."),
)
def import_(console: Console, file: str | None, named: str | None) -> None:
    """FILE is a team file, JSON as `export` and ace-agents write it, or the text format of the ACE paper."""
    if bool(file) == bool(named):
        raise InputError("Name one file to import.")
    done = console.part(parts.Transferring).import_file(str(file or named))
    fates = f"{done.added:,} added, {done.updated:,} updated, {done.repeats:,} repeats of another"
    fates += f", {done.retired:,} retired" if done.retired else ""
    console.show(asdict(done), f"Read {count(done.read, 'lesson')}: {fates}.")


@command(
    "export",
    click.option(
        "--format",
        "form",
        type=click.Choice([*_TEXTS, *_TARGETS], case_sensitive=False),
        help="Default: json, or what the name of the output implies.",
    ),
    click.option(
        "--output", "-o", type=click.Path(path_type=Path), help="Default: standard output, or the usual place."
    ),
    click.option("--max-bytes", type=click.IntRange(500), metavar="N", help="The most for a block of rules."),
)
def export(console: Console, form: Any, output: Path | None, max_bytes: int | None) -> None:
    """json holds all of it, paper is the ACE paper's text, and prompt is text to paste.

    The rest write live rules into this repository. agents and claude change one marked block of AGENTS.md or CLAUDE.md.
    claude-rules, cursor-rules and skill write files of their own. team is a file to review in git and import again.
    """
    implied = output and (_NAMED.get(output.name) or _NAMED.get(output.suffix))
    form = form or implied or "json"
    if max_bytes and form in (*_TEXTS, "team"):
        raise InputError(f"The {form} format is never cut short, so --max-bytes does not apply to it.")
    if form in _TARGETS:
        _report(console, console.part(parts.Transferring).export_to(form, output, max_bytes=max_bytes))
        return
    if implied:
        raise InputError(f"The {form} format would replace all of {output}. Use --format {implied}.")
    if output and output.suffix.lower() in (".csv", ".tsv", ".xlsx", ".jsonl"):
        raise InputError(f"A playbook is not a table, so it is not written to {output}. Name a .json or .txt file.")
    text = console.part(parts.Transferring).export(form)
    if output:
        try:
            write_atomically(output, text.encode())
        except OSError as error:
            raise InputError(f"{output} cannot be written: {error.strerror}.") from error
        console.show({"output": str(output)}, f"Wrote {output}.")
    elif console.json or console.stdout.isatty():
        console.show(json.loads(text) if form == "json" else {"text": text}, text.rstrip("\n"))
    else:  # a pipe gets the text itself, since escaping it for a terminal would change the playbook
        click.echo(text.encode(), console.stdout, nl=False)


def _report(console: Console, done: "Exported") -> None:
    lines = [f"Wrote {name}." if name in done.files else f"Removed {name}." for name in done.changed]
    lines = lines or ["Nothing changed."]
    lines += [f"{count(done.lessons, 'rule')} exported." if done.lessons else "There is no rule to export."]
    console.show(asdict(done), "\n".join([*lines, *done.notes]))
