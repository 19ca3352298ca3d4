"""`ask` and `predict`."""

from typing import Any

import click

from afterwit.cli import options
from afterwit.cli.batches import tools_option, usage_line, watched
from afterwit.cli.options import command
from afterwit.cli.output import Console
from afterwit.core.errors import RunError
from afterwit.core.text import count
from afterwit.files import read_stdin


@command(
    "ask", click.argument("text"), options.version_option, options.agent_option, tools_option, options.model_options
)
def ask(console: Console, text: str, **given: Any) -> None:
    """With - as TEXT, it is read from standard input."""
    answered = console.project().ask(read_stdin() if text == "-" else text, **given)
    fields = {name: getattr(answered, name) for name in ("version", "from_examples", "omitted_rules")}
    served = {"lessons": [lesson.id for lesson in answered.lessons], "usage": answered.usage.to_dict()}
    console.show({"answer": answered.text} | fields | served, answered.text)


@command(
    "predict",
    options.table_options,
    click.option(
        "--output",
        "-o",
        type=click.Path(),
        required=True,
        help="Where to write; its suffix picks the format.",
    ),
    options.version_option,
    tools_option,
    options.batch_options,
)
def predict(console: Console, file: str, output: str, **given: Any) -> None:
    """The output keeps the columns of FILE, and adds `prediction`."""
    with watched(console, given) as arguments:
        made = console.project().predict(file, output, **arguments)
    fields = {name: getattr(made, name) for name in ("column", "errors", "from_examples", "version")}
    blank = sum(not row[made.column] for row in made.rows) - made.errors
    decided = f" {count(made.from_examples, 'answer')} came from the examples and not the model."
    console.show(
        {"output": output, "rows": len(made.rows)} | fields | {"usage": made.usage.to_dict()},
        f"Wrote {count(len(made.rows), 'row')} to {output}, with the answers under `{made.column}`."
        + (f" {count(blank, 'row')} had no input." if blank else "")
        + f"{decided if made.from_examples else ''}\n"
        + usage_line(made.usage),
    )
    if made.errors:
        raise RunError(f"{count(made.errors, 'row')} got no answer; {output} says why. The same command retries them.")
