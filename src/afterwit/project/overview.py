"""The methods of `Project` that say how it stands, and keep it in order."""

import asyncio
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from afterwit.project.reviewing import Reviewing
from afterwit.project.twins import awaitable, blocking
from afterwit.store.traces import Filter
from afterwit.workflows.index import caches
from afterwit.workflows.index.caches import Pinned
from afterwit.workflows.setup import tuning
from afterwit.workflows.views import costs, hindsight, standing
from afterwit.workflows.views.costs import Costs
from afterwit.workflows.views.hindsight import Detail, Moment, Page
from afterwit.workflows.views.standing import Standing

if TYPE_CHECKING:
    from afterwit.workflows.setup.checkup import Check


class Overview(Reviewing):
    def status(self) -> Standing:
        """The playbook's size and worth, the traces that wait or have failed, and the runs that did not finish."""
        return standing.standing(self._workspace)

    def usage(self, window: str = "7d") -> Costs:
        """Model calls, tokens and cost over the last hours (`12h`) or days (`30d`), or over `all` time."""
        return costs.costs(self._workspace, window)

    def traces(
        self,
        *,
        start: Moment = None,
        end: Moment = None,
        status: str | None = None,
        source: str | None = None,
        session: str | None = None,
        agent_type: str | None = None,
        branch: str | None = None,
        limit: int = 50,
        cursor: str | None = None,
    ) -> Page:
        """Newest first. For more, repeat the call with the page's `next_cursor`.

        `start` and `end` are included, and are in UTC unless they name a zone.
        """
        wanted = Filter(status=status, source=source, session=session, agent_type=agent_type, branch=branch)
        return hindsight.page(self._workspace, wanted, start, end, limit, cursor)

    def trace(self, episode: str) -> Detail:
        """One trace, with the lessons that were served for it and those that were learned from it."""
        return hindsight.detail(self._workspace, episode)

    def pinned(self, session: str) -> Pinned:
        """What the searches of a session showed. This logs nothing."""
        return caches.pinned(self._workspace, session)

    def clear_cache(self, *, vectors: bool = False) -> None:
        """Count the rewards again from the feedback, and drop the index. With `vectors`, embed every text again."""
        caches.clear(self._workspace, vectors=vectors)

    def tuned(self) -> dict[str, Any]:
        """The settings that this project keeps."""
        return tuning.kept(self._workspace)

    def tune(self, **settings: Any) -> list[str]:
        """Keep settings with the project. A `model` drops the former one's address and helpers: these are returned."""
        return tuning.tune(self._workspace, settings)

    def untune(self, names: Sequence[str] = ()) -> list[str]:
        """Forget these settings, or all. Returns those that the project had."""
        return tuning.reset(self._workspace, [names] if isinstance(names, str) else names)

    @staticmethod
    async def adoctor(
        name: str | None = None, *, home: str | PathLike[str] | None = None, **settings: Any
    ) -> "list[Check]":
        """Takes what `open` takes, and works when that would fail."""
        folder = None if home is None else Path(home).absolute()
        from afterwit.project.remote.checking import check_server
        from afterwit.workflows.setup import checkup

        arguments = {"project": name, **settings}
        return await asyncio.to_thread(lambda: checkup.checkup(folder, arguments) + check_server(folder, arguments))

    doctor = staticmethod(blocking(adoctor))
    astatus = awaitable(status)
    ausage = awaitable(usage)
    atraces = awaitable(traces)
    atrace = awaitable(trace)
    apinned = awaitable(pinned)
    aclear_cache = awaitable(clear_cache)
    atuned = awaitable(tuned)
    atune = awaitable(tune)
    auntune = awaitable(untune)
