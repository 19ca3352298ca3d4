"""`backfill` and `insights`."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from afterwit.cli.options import command, setting_options
from afterwit.cli.output import Console, brief, indented, table
from afterwit.core.errors import InputError
from afterwit.core.text import count
from afterwit.project import parts

if TYPE_CHECKING:
    from afterwit.workflows.repository.backfill import Backfilled
    from afterwit.workflows.repository.insights import Insights, Mistake, Repeats

_limit = click.option(
    "--limit", type=click.IntRange(1), default=10, metavar="N", show_default=True, help="How many mistakes to list."
)


@command(
    "backfill",
    click.option("--host", "hosts", multiple=True, type=click.Choice(["claude-code", "codex"]), help="Default: both."),
    click.option("--again", is_flag=True, help="Also read the transcripts that were read before."),
    click.option("--reflect", is_flag=True, help="Also have the model study the tasks in which something went wrong."),
    setting_options("model", "base_url", "max_calls", "max_tokens", "max_cost"),
    _limit,
)
def backfill(console: Console, hosts: tuple[str, ...], again: bool, reflect: bool, limit: int, **settings: Any) -> None:
    """It keeps your corrections, and the commands that fixed an error. Without --reflect, no model is called."""
    settings = {name: value for name, value in settings.items() if value is not None}
    if settings and not reflect:
        raise InputError(f"--{min(settings).replace('_', '-')} applies only with --reflect.")
    project = console.project()
    done = project.backfill(hosts, reflect=reflect, again=again, progress=_progress)
    learned = project.learn_pending(**settings) if reflect else None
    found = project.insights(limit=limit)
    lines = list(_read(done))
    if learned:
        studied, edits = count(learned.reflected.traces, "task"), count(len(learned.reflected.changes), "edit")
        lines += [f"The model studied {studied}, and made {edits}. {learned.reflected.problem or ''}".strip()]
    value = asdict(done) | {"mistakes": [*map(asdict, found.mistakes)], "reflection": learned and learned.to_dict()}
    console.show(value, "\n\n".join(["\n".join(lines), *_mistakes(found)]))


@command(
    "insights",
    click.option("--days", type=float, metavar="N", help="Only the tasks of so many days. Default: all."),
    _limit,
)
def insights(console: Console, days: float | None, limit: int) -> None:
    """A mistake is an error that a command gave, or a correction of yours. A task repeats one if an earlier held it."""
    found = console.part(parts.Coding).insights(limit=limit, days=days)
    console.show(asdict(found), "\n\n".join([*_rates(found), *_mistakes(found)]))


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        click.echo(f"\rTranscript {done:,} of {total:,}" + "\r\x1b[K" * (done == total), err=True, nl=False)


def _read(done: "Backfilled") -> Iterator[str]:
    if hosts := ", ".join(f"{number:,} of {host}" for host, number in done.transcripts.items() if number):
        statuses = [lesson.status for lesson in done.lessons]
        yield f"Transcripts: {hosts}. {count(done.tasks, 'new task')}, {count(statuses.count('live'), 'lesson')}."
        if waiting := statuses.count("pending"):
            yield f"{waiting:,} more for you to judge, in `afterwit review`."
    else:
        yield f"This repository has no transcript of {' or '.join(done.transcripts)} on this machine."
    if done.skipped_lines:
        yield f"Skipped as broken or too long: {count(done.skipped_lines, 'line')}."
    if done.unread:
        yield f"Unreadable or compressed: {count(done.unread, 'file')}. `zstd -d` unpacks a .zst file."


def _rates(found: "Insights") -> Iterator[str]:
    groups = {"Without hooks": found.without_hooks, "With hooks": found.with_hooks}
    if not (rows := [(name, _rate(group)) for name, group in groups.items() if group.tasks]):
        yield "No coding task is recorded. `afterwit backfill` reads past ones; `afterwit install` records new ones."
        return
    if hooked := found.with_hooks.tasks:
        rows += [("Context", f"about {found.tokens:,} tokens injected, {found.tokens / hooked:,.0f} a task")]
        rows += [("Guards", f"{count(found.denied, 'call')} denied")]
    caution = "The two rates come from different work. `afterwit impact` measures the effect with a holdout."
    yield table(rows) + f"\n{caution}" * all(group.tasks for group in groups.values())


def _rate(group: "Repeats") -> str:
    share = f"{group.rate.mean:.0%} (95% interval {group.rate.low:.0%} to {group.rate.high:.0%})" if group.rate else ""
    return f"{group.repeating:,} of {count(group.tasks, 'task')} repeated a known mistake: {share}"


def _mistakes(found: "Insights") -> Iterator[str]:
    if found.mistakes:
        rows = [(f"{each.tasks:,}", each.last_at[:10], _remedy(each), _named(each)) for each in found.mistakes]
        listed = table([("Tasks", "Last", "Lesson", "Mistake"), *rows])
        yield f"Most repeated, of {count(found.distinct, 'mistake')}:\n{indented(listed)}"


def _named(mistake: "Mistake") -> str:
    return f"{mistake.kind}: {brief(mistake.text.removeprefix('error: '))}"


def _remedy(mistake: "Mistake") -> str:
    if mistake.status == "live":
        return str(mistake.lesson) + (f" ({mistake.since_lesson:,} since)" if mistake.since_lesson else "")
    return f"{mistake.lesson} ({mistake.status})" if mistake.lesson else "none"
