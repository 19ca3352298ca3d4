"""What the commands that run many rows share: an estimate first, progress meanwhile, and usage after."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import click

from afterwit.cli.output import Console, agrees
from afterwit.core.errors import InputError
from afterwit.core.text import count
from afterwit.settings import FIELDS

if TYPE_CHECKING:
    from rich.progress import Progress

    from afterwit.models import Usage
    from afterwit.workflows.forecast import Forecast

LOG_SECONDS = 10
tools_option = click.option("--tools", metavar="MODULE", help="A Python file or module of tools for the model to call.")


@contextmanager
def watched(console: Console, options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The command's options, with --yes and --dry-run turned into `approve`, and `progress` added."""
    approve = _Approval(console, options.pop("yes"), options.pop("dry_run"))
    progress = _Progress(console)
    try:
        yield options | {"approve": approve, "progress": progress}
    finally:
        progress.close()


def usage_line(usage: "Usage") -> str:
    parts = [count(usage.calls, "model call"), f"{usage.tokens:,} tokens"]
    parts.append("cost unknown" if usage.cost is None else f"${usage.cost:,.4f}" if usage.cost else "no cost")
    if usage.calls_without_usage:
        parts.append(f"{count(usage.calls_without_usage, 'call')} without a token count")
    if usage.failed_calls:
        parts.append(f"{usage.failed_calls:,} failed")
    return f"Used {', '.join(parts)}."


@dataclass(frozen=True)
class _Approval:
    console: Console
    yes: bool
    dry_run: bool

    def __call__(self, forecast: "Forecast") -> bool:
        cost = f"${forecast.cost:,.2f}" if forecast.cost >= 0.01 else "under $0.01"
        price = "no cost" if not forecast.paid else cost if forecast.price_known else f"{cost} at an assumed price"
        estimate = f"Estimate: about {count(forecast.calls, 'model call')}, {forecast.tokens:,} tokens, {price}."
        if self.dry_run:
            self.console.show({"estimate": forecast.to_dict()}, estimate)
            raise click.exceptions.Exit
        if forecast.paid or forecast.over:
            self.console.note(estimate)
        # A limit that the user chose is an order, not a question: the run goes up to it and stops.
        limits = {name: getattr(forecast.limits, name) for name in forecast.over}
        if not limits or any(limit != FIELDS[f"max_{name}"].default for name, limit in limits.items()):
            return False
        flags = " ".join(f"--max-{name} {getattr(forecast.needed, name)}" for name in limits)
        question = f"That is above the default limit. Go on with {flags}?"
        if not (self.yes or agrees(question)):
            raise InputError(f"Nothing was called: the estimate is above the default limit. Pass --yes, or {flags}.")
        return True


@dataclass
class _Progress:
    """A bar on a terminal; in a log, a line now and then."""

    console: Console
    bar: "Progress | None" = None
    logged: float = field(default_factory=time.monotonic)

    def __call__(self, stage: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            if time.monotonic() - self.logged >= LOG_SECONDS:
                self.logged = time.monotonic()
                self.console.note(f"{stage}: {done:,} of {total:,}")
            return
        if self.bar is None:
            from rich import console, progress

            columns = (progress.SpinnerColumn(), "{task.description}", progress.BarColumn())
            counts = (progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
            self.bar = progress.Progress(*columns, *counts, console=console.Console(stderr=True), transient=True)
            self.bar.add_task(stage)
            self.bar.start()
        task = self.bar.tasks[0]
        if task.description != stage or done < task.completed:
            self.bar.reset(task.id, description=stage)
        self.bar.update(task.id, completed=done, total=total)

    def close(self) -> None:
        if self.bar:
            self.bar.stop()
