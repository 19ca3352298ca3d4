"""The methods of `Project` for coding agents' transcripts and mistakes."""

from collections.abc import Sequence
from functools import partial

from afterwit.coding.tasks import Task
from afterwit.core.text import digest
from afterwit.project.opening import Opened
from afterwit.project.twins import awaitable
from afterwit.workflows.repository import backfill, coding, insights
from afterwit.workflows.repository.backfill import Backfilled, Progress
from afterwit.workflows.repository.coding import Taken
from afterwit.workflows.repository.insights import Insights


class Coding(Opened):
    def backfill(
        self, hosts: Sequence[str] = (), *, reflect: bool = False, again: bool = False, progress: Progress | None = None
    ) -> Backfilled:
        """Learn from the Claude Code and Codex transcripts of the repository that this process is in.

        No model is called. With `reflect`, the tasks in which something went wrong wait for `learn_pending`.
        With `again`, transcripts that were read before are read too.
        """
        # A store that was made anew has seen nothing, whatever was noted for the old one.
        notes = self._workspace.folder / "backfill" / f"{digest(self._workspace.state().created_at)}.json"
        take_in = partial(self.take_in, reflect=reflect)
        hosts = [hosts] if isinstance(hosts, str) else hosts
        return backfill.backfill(take_in, notes, hosts, reflect=reflect, again=again, progress=progress)

    def take_in(self, tasks: Sequence[Task], *, reflect: bool = True) -> Taken:
        """Record a coding agent's tasks, oldest first, and keep their corrections and fixes. No model is called."""
        return coding.take_in(self._workspace, tasks, reflect=reflect)

    def insights(self, *, limit: int = 10, days: float | None = None) -> Insights:
        """The most repeated mistakes, how often tasks repeat one, and the tokens that hooks have injected."""
        return insights.insights(self._workspace, limit=limit, days=days)

    abackfill = awaitable(backfill)
    atake_in = awaitable(take_in)
    ainsights = awaitable(insights)
