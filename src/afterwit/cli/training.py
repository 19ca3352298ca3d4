"""`train` and `eval`."""

from pathlib import Path
from typing import Any

import click

from afterwit.cli import options, reports
from afterwit.cli.batches import tools_option, watched
from afterwit.cli.options import command
from afterwit.cli.output import Console
from afterwit.cli.report_files import report_option, write_report
from afterwit.core.errors import RunError


@command(
    "train",
    options.table_options,
    options.scoring_options,
    click.option("--instructions", metavar="TEXT", help="What the model is to do."),
    click.option("--test", type=click.Path(), help="Rows that are only scored. Default: 15% of FILE."),
    click.option("--epochs", type=int, default=1, metavar="N", help="Passes over the rows.  [default: 1]"),
    click.option(
        "--learn",
        type=click.Choice(["auto", "rules", "examples", "both"], case_sensitive=False),
        default="auto",
        help="auto is both, or examples only for a very small model.",
    ),
    click.option("--update-task", is_flag=True, help="Change the project's columns, instructions or metric."),
    options.setting_options("reflector_model", "curator_model"),
    tools_option,
    options.batch_options,
    report_option,
)
def train(console: Console, file: str, page: Path | None, **given: Any) -> None:
    """FILE is CSV, TSV, JSON, JSON Lines or xlsx. If a run is interrupted, the same command goes on from there."""
    project = console.project()
    with watched(console, given) as arguments:
        report = project.train(file, **arguments)
    console.show(report.to_dict(), lambda: reports.training(report))
    if page:
        from afterwit.web import reports as pages

        write_report(console, page, pages.training(report, project.name))
    if report.stopped:
        raise RunError(f"Training is unfinished. {report.stopped} The same command then goes on from here.")


@command(
    "eval", options.table_options, options.scoring_options, options.version_option, tools_option, options.batch_options
)
def evaluate(console: Console, file: str, **given: Any) -> None:
    """Nothing is learned. --version 0 scores the model without a playbook."""
    with watched(console, given) as arguments:
        evaluation = console.project().evaluate(file, **arguments)
    console.show(evaluation.to_dict(), lambda: reports.evaluation(evaluation))
