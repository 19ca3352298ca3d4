"""`import` and `export`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console, count
from afterwit.files import write_atomically


@command("import", click.argument("file", type=click.Path()))
def import_(console: Console, file: str) -> None:
    """FILE is JSON, as `export` and ace-agents write it, or the text format of the ACE paper."""
    done = console.project().import_file(file)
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
    text = console.project().export(form)
    if output:
        write_atomically(output, text.encode())
        console.show({"output": str(output)}, f"Wrote {output}.")
    elif console.json and form != "json":
        console.show({"text": text}, "")
    else:
        console.show(json.loads(text) if console.json else None, text.rstrip("\n"))
