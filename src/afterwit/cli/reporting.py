"""`status` and `usage`."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import click

from afterwit.cli.batches import usage_line
from afterwit.cli.browsing import EMPTY, said, when
from afterwit.cli.options import command
from afterwit.cli.output import Console, brief, indented, table
from afterwit.core.credit import TIER_WEIGHTS
from afterwit.core.text import count
from afterwit.project import parts

if TYPE_CHECKING:
    from afterwit.models import Usage
    from afterwit.workflows.views.costs import Costs
    from afterwit.workflows.views.standing import Backlog, Standing

MOST_LISTED = 10
_STATES = {"pending": "waiting", "running": "running, or cut off"}
_SOURCES = {"recall": "searches", "trace": "traces without a search", "train": "training rows"}


@command("status")
def status(console: Console) -> None:
    """A lesson is at risk when its reward is below zero. Tiers count outcomes: hot is verified use or a vote, warm is
    applied, and cold is only shown.
    """
    project = console.part(parts.Overview)
    found, review = project.status(), len(project.waiting())
    text = "\n\n".join([table(_facts(found)), *_troubles(found, review)])
    console.show(found.to_dict() | {"review": review}, text)


@command(
    "usage",
    click.option("--window", default="7d", metavar="SPAN", show_default=True, help="Like 1h, 12h, 1d or 30d; or all."),
)
def usage(console: Console, window: str) -> None:
    """A run counts when it ends. Up to 12h the rows are hours, and above that days, in UTC."""
    found = console.part(parts.Overview).usage(window)
    console.show(found.to_dict(), lambda: _spent(found))


def _facts(found: "Standing") -> Iterator[tuple[str, str]]:
    size, worth, task = found.size, found.worth, found.task
    yield "Project", f"{found.project}, in the org {found.org}"
    yield "Model", found.model or "none"
    if task:
        columns = f"{', '.join(task.inputs)} -> {task.expected}, " if task.inputs and task.expected else ""
        yield "Task", f"{columns}metric {task.metric}. {brief(task.instructions)}"
    others = _sizes({"pinned": size.pinned, "pending": size.pending, "retired": size.retired})
    lessons = f"{count(size.rules, 'rule')}, {count(size.examples, 'example')}{f' ({others})' if others else ''}"
    yield "Playbook", f"version {size.version}: {lessons}" if size.version else EMPTY
    listed = {
        "Sections": size.by_section,
        "Domains": size.by_domain,
        "Episodes": {_SOURCES.get(source, source): number for source, number in found.episodes.items()},
    }
    yield from ((title, _sizes(sizes)) for title, sizes in listed.items() if sizes)
    if worth.rewarded:
        yield "Reward", f"{worth.total.reward:+.2f} over {count(worth.rewarded, 'lesson')}"
        yield "Tiers", ", ".join("{} +{:,} -{:,}".format(name, *worth.tier(name)) for name in TIER_WEIGHTS)


def _sizes(sizes: Mapping[str, int]) -> str:
    listed = [f"{name}: {size:,}" for name, size in sizes.items() if size]
    return ", ".join(listed[:MOST_LISTED] + [f"and {len(listed) - MOST_LISTED:,} more"] * (len(listed) > MOST_LISTED))


def _troubles(found: "Standing", review: int) -> Iterator[str]:
    if worst := found.worth.worst:
        rows = table((item.id, f"{item.credit.reward:+.2f}", brief(said(item))) for item in worst)
        title = f"At risk: {count(found.worth.at_risk, 'lesson')}. `afterwit delta remove ID` retires one."
        yield f"{title}\n{indented(rows)}"
    if review:
        yield f"{count(review, 'item')} to approve or reject. `afterwit review` shows {'them' if review > 1 else 'it'}."
    yield from _waiting(found.backlog, quiet=not review)


def _waiting(backlog: "Backlog", *, quiet: bool) -> Iterator[str]:
    if traces := backlog.traces[:MOST_LISTED]:
        rows = table((f"{item.size:,}", _STATES.get(item.status, item.status), item.error or "") for item in traces)
        yield f"Traces not yet learned from. `afterwit learn --pending` reads them.\n{indented(rows)}"
    if runs := backlog.runs[:MOST_LISTED]:
        rows = table(
            (
                f"{item.size:,}",
                item.kind,
                _STATES.get(item.status, item.status),
                when(item.updated_at),
                item.error or "",
            )
            for item in runs
        )
        yield f"Unfinished runs. The same command goes on where it stopped.\n{indented(rows)}"
    if quiet and not (traces or runs):
        yield "Nothing waits, and nothing has failed."


def _spent(found: "Costs") -> str:
    span = f"in the last {found.window}" if found.start else "so far"
    if not found.buckets:
        return f"No model was called {span}."
    times = {when(start) if found.hourly else start[:10]: used for start, used in found.buckets.items()}
    groups = {"Hour" if found.hourly else "Day": times, "Work": found.by_kind, "Model": found.by_model}
    rows: list[tuple[str, ...]] = []
    for title, group in groups.items():
        rows += [("",) * 4, (title, "Calls", "Tokens", "Cost"), *(_row(name, used) for name, used in group.items())]
    known = f" Runs of known cost came to ${found.known_cost:,.4f}." if found.total.cost is None else ""
    return f"{span.capitalize()}: {usage_line(found.total)}{known if found.known_cost else ''}\n{table(rows)}"


def _row(name: str, used: "Usage") -> tuple[str, ...]:
    return name, f"{used.calls:,}", f"{used.tokens:,}", "unknown" if used.cost is None else f"${used.cost:,.4f}"
