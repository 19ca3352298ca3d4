"""`optimize`."""

from pathlib import Path
from typing import Any

import click

from afterwit.cli import options
from afterwit.cli.batches import usage_line, watched
from afterwit.cli.options import Decorator, FunctionName, command
from afterwit.cli.output import Console
from afterwit.cli.prompting import assignments, attempt_lines
from afterwit.cli.report_files import report_option, write_report
from afterwit.core.errors import RunError
from afterwit.optimization.config import Config


def field_options(defaults: object, **about: str) -> Decorator:
    """A flag for each named field, of the type of its default. One that is not given is passed on as None."""

    def option(name: str, text: str) -> Decorator:
        default, flag = getattr(defaults, name), name.replace("_", "-")
        text = f"{text}  [default: {default}]"
        if isinstance(default, bool):
            return click.option(f"--{flag}/--no-{flag}", default=None, help=text)
        return click.option(f"--{flag}", type=type(default), metavar="N", help=text)

    return options.together(*(option(name, text) for name, text in about.items()))


SHARED = {
    "improvement_threshold": "The gain to prove, as a share of the metric's range.",
    "alpha": "The chance of promoting a version that is no better.",
    "canary_weight": "The percentage of users who get the candidate at first.",
    "min_sample_size": "Scored users in each arm of an experiment before a promotion.",
    "rollback_on_regression": "End a canary that does harm.",
}


@command(
    "optimize",
    click.argument("slug"),
    click.argument("file", type=click.Path(), required=False),
    click.option("--input", multiple=True, metavar="COLUMN", help="A column of the user's message."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, or the list in a JSON file."),
    options.scoring_options,
    click.option("--var", "variables", multiple=True, metavar="NAME=VALUE", callback=assignments, help="For all rows."),
    click.option("--must-pass", type=click.Path(), help="A table of cases that every candidate must get right."),
    click.option("--objective", default="", metavar="TEXT", help="What a better prompt would do."),
    click.option(
        "--deploy",
        type=click.Choice(["promote", "canary", "none"]),
        help="What to do with a proven winner. Default: promote with FILE, else canary.",
    ),
    click.option("--canary-metric", default="outcome", metavar="NAME", help="What the canary is judged on."),
    field_options(
        Config(),
        max_iterations="Rounds of proposals.",
        candidates="Proposals in each round.",
        race_rows="The most rows in a race.",
        max_edit_distance="How unlike its parent a candidate may be.",
        simplicity_preference="Of two that tie, take the shorter.",
        cooldown_minutes="The least time between two deployments.",
        **SHARED,
    ),
    click.option("--agent", type=FunctionName(), help="Your own function(input, prompt), instead of a model."),
    options.setting_options(
        *"model reflector_model base_url temperature reply_tokens concurrency max_calls max_tokens max_cost".split()
    ),
    click.option("--yes", "-y", is_flag=True, help="Go above a default limit if the estimate needs it."),
    click.option("--dry-run", is_flag=True, help="Show the estimate, and call nothing."),
    report_option,
)
def optimize(console: Console, slug: str, file: str | None, page: Path | None, **given: Any) -> None:
    """Without FILE, it uses the prompt's recorded traffic. After an interruption, the same command goes on."""
    project = console.project()
    with watched(console, given) as arguments:
        report = project.optimize(slug, file, **arguments)
    change = project.diff_prompt(slug, report.baseline, report.version) if report.version else ""
    parts = [
        attempt_lines(report.attempts),
        change,
        "\n".join([report.reason, *report.notes, usage_line(report.usage)]),
    ]
    console.show(report.to_dict(), "\n\n".join(filter(None, parts)))
    if page:
        from afterwit.web import reports as pages

        old, new = (number and project.prompt(slug, number).text for number in (report.baseline, report.version))
        write_report(console, page, pages.optimization(report, old or "", new or None))
    if report.stopped:
        raise RunError(f"The search is unfinished. {report.reason} The same command then goes on from here.")
