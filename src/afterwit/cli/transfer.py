"""`import` and `export`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console, count
from afterwit.core.errors import InputError
from afterwit.files import write_atomically


@command(
    "import",
    click.argument("file", type=click.Path(), required=False),
    click.option("--file", "named", type=click.Path(), help="The same as FILE."),
)
def import_(console: Console, file: str | None, named: str | None) -> None:
    """FILE is JSON, as `export` and ace-agents write it, or the text format of the ACE paper."""
    if bool(file) == bool(named):
        raise InputError("Name one file to import.")
    done = console.project().import_file(str(file or named))
    fates = f"{done.added:,} added, {done.updated:,} updated, {done.repeats:,} repeats of another"
    console.show(asdict(done), f"Read {count(done.read, 'lesson')}: {fates}.")


@command(
    "export",
    click.option(
        "--format",
        "form",
        type=click.Choice(["json", "paper", "prompt"], case_sensitive=False),
        default="json",
        help="json and paper can be imported again; prompt is text to paste.  [default: json]",
    ),
    click.option("--output", "-o", type=click.Path(path_type=Path), help="Default: standard output."),
)
def export(console: Console, form: Any, output: Path | None) -> None:
    """Only JSON holds all of it: examples, pins, domains and the task."""
    if output and output.suffix.lower() in (".csv", ".tsv", ".xlsx", ".jsonl"):
        raise InputError(f"A playbook is not a table, so it is not written to {output}. Name a .json or .txt file.")
    text = console.project().export(form)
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
