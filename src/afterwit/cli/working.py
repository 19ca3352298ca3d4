"""`worker`, `backup`, `restore` and `prune`."""

import logging
import signal
import threading
from pathlib import Path
from typing import TYPE_CHECKING

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console, table
from afterwit.core.errors import InputError
from afterwit.core.text import count

if TYPE_CHECKING:
    from afterwit.workflows.tenants import Tenants


def open_tenants() -> "Tenants":
    from afterwit.workflows.tenants import Tenants

    opened = Tenants()
    click.get_current_context().call_on_close(opened.close)
    return opened


def _whole_store(console: Console) -> "Tenants":
    if console.scope:
        raise InputError("This command is about the whole store. Leave out --org and --project.")
    return open_tenants()


@command("worker", click.option("--status", is_flag=True, help="List the workers and the failing duties, and exit."))
def worker(console: Console, status: bool) -> None:
    """It serves every project of the store, until it is interrupted or terminated."""
    from afterwit.worker import working

    tenants = _whole_store(console)
    if status:
        _show_workers(console, tenants)
        return
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s %(message)s")
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with working(tenants) as started:
        console.note(f"Worker {started.id} is at work on {tenants.database.name}.")
        if tenants.settings.background_model is None:
            console.note("No background_model is set here, so only projects that set their own will learn.")
        stop.wait()
    console.show({"worker": started.id}, "Stopped.")


def _show_workers(console: Console, tenants: "Tenants") -> None:
    from afterwit.store import turns

    with tenants.database.read() as connection:
        seen, troubled = turns.last_seen(connection), turns.troubled(connection)
    failing = [
        {"org": scope.org, "project": scope.project, "duty": t.duty, "failures": t.failures, "problem": t.problem}
        for scope, t in troubled
    ]
    parts = [table([("Worker", "Last seen"), *seen.items()]) if seen else "No worker is running."]
    if failing:
        parts.append(table([[name.title() for name in failing[0]], *(list(row.values()) for row in failing)]))
    workers = [{"id": name, "seen_at": time} for name, time in seen.items()]
    console.show({"workers": workers, "failing": failing}, "\n\n".join(parts))


@command("backup", click.argument("file", type=click.Path(dir_okay=False, path_type=Path)))
def backup(console: Console, file: Path) -> None:
    """It holds every org as it stood at one moment. Servers and workers may go on meanwhile."""
    from afterwit.workflows.team import backups

    backups.backup(_whole_store(console), file)
    size = file.stat().st_size
    console.show({"path": str(file), "bytes": size}, f"Wrote {file} ({count(size, 'byte')}).")


@command("restore", click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path)))
def restore(console: Console, file: Path) -> None:
    """A backup of SQLite fills PostgreSQL too, and the other way round."""
    from afterwit.workflows.team import backups

    tenants = _whole_store(console)
    rows = backups.restore(tenants, file)
    text = f"Restored {count(rows['projects'], 'project')} ({count(rows.total(), 'row')}) to {tenants.database.name}."
    console.show({"rows": rows}, text)


@command("prune")
def prune(console: Console) -> None:
    """Lessons and their credit stay. A worker does this by itself."""
    from afterwit.workflows.memory import retention

    workspace = console.workspace()
    if (days := workspace.settings().episode_days) is None:
        raise InputError("This project keeps its episodes for ever. Set episode_days with `afterwit tune` first.")
    deleted = sum(retention.prune(workspace, days))
    console.show({"deleted": deleted}, f"Deleted {count(deleted, 'episode')} older than {count(days, 'day')}.")
