"""What `doctor` says of the hooks. They hide their failures from the host, so this is where those show."""

import shlex
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from afterwit.core.errors import InputError
from afterwit.hosts import installing, launching, logs, troubles
from afterwit.hosts.dialects import HOSTS
from afterwit.workflows.setup.checkup import Check

RECENT_SECONDS = 3 * 86_400
STUCK_SECONDS = 3_600
MOST_CAUSES = 3


def check_hooks(home: Path) -> Iterator[Check]:
    """Nothing, for someone who has never installed any."""
    for receipt in installing.receipts(home):
        host, path = HOSTS[receipt.host], Path(receipt.path)
        if path in (installing.settings_path(host, user=True), installing.settings_path(host, user=False)):
            yield _installed(host.name, path)
    if (home / "hooks").is_dir():
        yield _calls(home)


def _installed(host: str, path: Path) -> Check:
    try:
        commands = installing.commands_in(path)
    except (InputError, OSError) as error:
        return Check(host, "fault", str(error))
    if len(commands) < len(HOSTS[host].moments):
        return Check(host, "warning", f"{path} has lost some of our hooks. Run `afterwit install` again.")
    if gone := [program for command in commands if not Path(program := shlex.split(command)[0]).exists()]:
        return Check(host, "fault", f"The hooks run {gone[0]}, which is gone. Run `afterwit install` again.")
    return Check(host, "ok", f"The hooks are in {path}.")


def _calls(home: Path) -> Check:
    now = time.time()
    recent = [line for line in logs.read(troubles.path(str(home))) if now - line["at"] < RECENT_SECONDS]
    counts = Counter((line["where"], line["cause"]) for line in recent)
    latest = {(line["where"], line["cause"]): line["at"] for line in recent}
    said = [
        f"{where}, {_times(counts[where, cause])}, last at {_clock(latest[where, cause])}: {cause}"
        for where, cause in sorted(latest, key=latest.__getitem__, reverse=True)[:MOST_CAUSES]
    ]
    started = [int(ticket.name.split("-")[0]) / 1e9 for ticket in Path(launching.folder(str(home))).glob("*-*")]
    if stuck := [at for at in started if STUCK_SECONDS < now - at < RECENT_SECONDS]:
        said.append(f"The background process that started at {_clock(max(stuck))} has not finished, or was killed.")
    return Check("hooks", "warning", " ".join(said)) if said else Check("hooks", "ok", "No trouble in three days.")


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _clock(at: float) -> str:
    return time.strftime("%a %H:%M", time.localtime(at))
