"""`bootstrap`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from afterwit.bootstrap.plan import BUDGETS, MODES
from afterwit.cli.batches import usage_line, watched
from afterwit.cli.options import Decorator, command, setting_options
from afterwit.cli.output import Console
from afterwit.core.errors import RunError
from afterwit.core.text import count

if TYPE_CHECKING:
    from afterwit.workflows.repository.bootstrap import BootstrapReport

SHOWN = 5


def _limit(name: str, about: str) -> Decorator:
    limits = (getattr(budget, name) for budget in BUDGETS.values())
    defaults = " / ".join("no limit" if limit is None else f"{limit:,}" for limit in limits)
    return click.option(f"--{name.replace('_', '-')}", type=int, metavar="N", help=f"{about}  [{defaults}]")


@command(
    "bootstrap",
    click.option("--repo-path", type=click.Path(), help="The folder to read. Default: this repository."),
    click.option(
        "--mode",
        type=click.Choice(list(MODES)),
        default="hybrid",
        help="hybrid, the default, reads docs, history and files; both reads history and files.",
    ),
    click.option(
        "--thoroughness",
        type=click.Choice(list(BUDGETS)),
        default="medium",
        help="Chooses among the limits in brackets.  [default: medium]",
    ),
    _limit("max_files", "The most files to read; -1 for all."),
    _limit("max_bytes", "The most bytes to read."),
    _limit("commit_limit", "The most commits to read."),
    _limit("days_back", "The age of the oldest commit to read."),
    _limit("max_lessons", "The most lessons to take."),
    _limit("source_tokens", "The most tokens of the repository to show a model."),
    click.option("--merge/--no-merge", default=True, help="--no-merge retires all other lessons that are not pinned."),
    click.option("--no-model", is_flag=True, help="Call no model, even if one is configured."),
    setting_options("model", "base_url", "reply_tokens", "concurrency", "max_calls", "max_tokens", "max_cost"),
    click.option("--yes", "-y", is_flag=True, help="Go above a default limit if the estimate needs it."),
    click.option("--dry-run", is_flag=True, help="Show the changes and the estimate. Write and call nothing."),
)
def bootstrap(console: Console, no_model: bool, dry_run: bool, **given: Any) -> None:
    """It needs no model, and runs nothing from the repository. Run it again to follow the repository's changes."""
    project = console.project()
    with watched(console, given | {"dry_run": False}) as arguments:
        report = project.bootstrap(**arguments, use_model=not no_model, dry_run=dry_run)
    console.show(report.to_dict(), lambda: "\n".join([*_changes(report, project.name), "", *_account(report)]))
    if report.stopped:
        raise RunError(f"The model did not read everything. {report.stopped} The same command goes on from here.")


def _changes(report: "BootstrapReport", project: str) -> Iterator[str]:
    yield (
        f"{'Would add' if report.dry_run else 'Added'} {count(len(report.added), 'lesson')} to {project}:"
        f" {len(report.updated):,} updated, {len(report.retired):,} retired, {report.unchanged:,} already there"
        + (f", {report.left_alone:,} left as you changed them." if report.left_alone else ".")
    )
    for sign, lessons in (("+", report.added), ("~", report.updated), ("-", report.retired)):
        shown = lessons if report.dry_run else lessons[:SHOWN]
        for lesson in shown:
            source = "".join(f"  ({evidence})" for evidence in lesson.details.get("evidence", [])[:1])
            yield f"  {sign} {' '.join(lesson.content.split())}{source}"
        if len(lessons) > len(shown):
            yield f"  {sign} and {len(lessons) - len(shown):,} more"


def _account(report: "BootstrapReport") -> Iterator[str]:
    read, estimate = report.read, report.estimate
    yield (
        f"Read {count(read['files'], 'file')} ({read['bytes']:,} bytes) and {count(read['commits'], 'commit')}"
        f" of {report.path} in {report.seconds:.1f} s."
    )
    if report.skipped:
        yield f"Skipped: {', '.join(f'{number:,} {reason}' for reason, number in sorted(report.skipped.items()))}."
    for cut in report.cuts:
        fixed = cut.budget == "file_bytes"
        limit = f"The limit of {cut.limit:,} bytes a file" if fixed else f"--{cut.budget.replace('_', '-')} {cut.limit}"
        yield f"{limit} left out {cut.left_out}."
    yield from report.notes
    if estimate is None:
        yield "No model was used. With one, lessons that are only implied are found too."
    else:
        price = f"${estimate.cost:,.2f}{'' if estimate.price_known else ' at an assumed price'}"
        calls = f"{count(estimate.calls, 'call')} to {report.model}, {estimate.tokens:,} tokens"
        yield f"Estimate: about {calls}, {price if estimate.paid else 'no cost'}."
    if report.usage.calls:
        yield usage_line(report.usage)
    if report.refused:
        yield f"Refused {report.refused:,} of the model's lessons, which did not keep to their source."
    if report.version:
        yield f"Version {report.version} is live. `afterwit patterns` lists it, and `afterwit rollback` undoes it."
