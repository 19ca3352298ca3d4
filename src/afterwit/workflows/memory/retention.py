"""Keeping episodes for `episode_days`, and no longer."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from afterwit.coldstart import spool
from afterwit.store import expiring
from afterwit.workflows.workspace import Workspace

BATCH = 2_000
MOST_DAYS = 100_000


def prune(workspace: Workspace, days: int, now: datetime | None = None) -> Iterator[int]:
    """Yields how many episodes each transaction deleted. Writers get their turn in between.

    Whole days (UTC) go at once, because every deletion has the project's readers build their index again.
    """
    cutoff = ((now or datetime.now(UTC)) - timedelta(days=min(days, MOST_DAYS))).date().isoformat()
    with workspace.write_with_spool():
        pass  # or a logged search would become an old episode afterwards
    after, deleted = ("", ""), 0
    while True:
        with workspace.store.write() as tx:
            if not (old := expiring.older(tx, cutoff, after, BATCH)):
                break
            count = expiring.expire(tx, [key for _, key in old])
        after, deleted = old[-1], deleted + count
        yield count
    if deleted:
        spool.delete_remains(workspace.folder / "spool")
        workspace.live.forget()
