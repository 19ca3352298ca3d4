"""The methods of `Project` for the feedback loop: recall lessons, record the outcome, learn from it."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any

from afterwit.core.episodes import OUTCOME
from afterwit.exchange import read_text
from afterwit.exchange.traces import WrittenTrace, checked_trace, read_traces
from afterwit.experiments.plan import check_range
from afterwit.project.opening import Opened
from afterwit.project.twins import awaitable, blocking
from afterwit.recall import graph
from afterwit.recall.codes import codes
from afterwit.recall.ranking import Intent
from afterwit.recall.search import Hit
from afterwit.workflows.memory import erase, learn, outcomes, search
from afterwit.workflows.memory.erase import Erased
from afterwit.workflows.memory.learn import Learned
from afterwit.workflows.memory.outcomes import Outcome, Recorded, score_of
from afterwit.workflows.memory.search import Neighbour, Recalled, Search
from afterwit.workflows.memory.traces import Trace
from afterwit.workflows.playbook.trust import UNTRUSTED
from afterwit.workflows.runs import Run


class Memory(Opened):
    def search(
        self,
        query: str,
        *,
        limit: int | None = None,
        section: str | None = None,
        domains: Sequence[str] = (),
        blocked_domains: Sequence[str] = (),
        intent: Intent | None = None,
        threshold: float | None = None,
        tokens: int | None = None,
    ) -> list[Hit]:
        """Lessons, best first. It does not explore, and logs nothing."""
        settings = {"top_k": limit, "threshold": threshold, "recall_tokens": tokens}
        return search.look_up(self._workspace, Search(query, section, domains, blocked_domains, intent, settings))

    def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        section: str | None = None,
        domains: Sequence[str] = (),
        blocked_domains: Sequence[str] = (),
        intent: Intent | None = None,
        threshold: float | None = None,
        tokens: int | None = None,
        explore: bool = True,
        exploration_rate: float | None = None,
        expand: bool = False,
        session: str | None = None,
        user: str | None = None,
        random: Random | None = None,
    ) -> Recalled:
        """Lessons for a task. This starts an episode: pass its `id` to `record`, at any time, from any process.

        `user` names the end user, so that `erase` can find their episodes. Only a hash of it is kept.
        """
        settings = {
            "top_k": limit,
            "threshold": threshold,
            "recall_tokens": tokens,
            "exploration_rate": exploration_rate,
        }
        wanted = Search(query, section, domains, blocked_domains, intent, settings)
        return search.recall(
            self._workspace, wanted, explore=explore, expand=expand, session=session, user=user, random=random
        )

    def record(
        self,
        episode: str,
        *,
        success: bool | None = None,
        score: float | None = None,
        output: str | None = None,
        comment: str = "",
        steps: Sequence[Any] = (),
        applied: Sequence[str] | None = None,
        helpful: Sequence[str] = (),
        harmful: Sequence[str] = (),
        key: str = OUTCOME,
        example: bool = False,
        model: str | None = None,
        untrusted: bool = False,
    ) -> Recorded:
        """Report how an episode went. No model is called.

        The same report twice counts once, and another with the same `key` changes what it gives and keeps the rest.
        `helpful` and `harmful` are votes.
        With `example`, a successful output becomes a worked example that others are shown: after review, if it is
        `untrusted`. `model` is what answered.
        """
        outcome = Outcome(
            score=score_of(success, score),
            output=output,
            comment=comment,
            steps=steps,
            applied=applied,
            helpful=helpful,
            harmful=harmful,
            key=key,
            example=example,
            details=({"model": model} if model else {}) | ({UNTRUSTED: True} if untrusted else {}),
        )
        return outcomes.record(self._workspace, episode, outcome)

    async def alearn(
        self,
        task: str,
        *,
        success: bool | None = None,
        score: float | None = None,
        output: str | None = None,
        comment: str = "",
        steps: Sequence[Any] = (),
        applied: Sequence[str] | None = None,
        episode: str | None = None,
        session: str | None = None,
        user: str | None = None,
        untrusted: bool = False,
        domain: str | None = None,
        example: bool = False,
        reflect: bool = True,
        **settings: Any,
    ) -> Learned:
        """As `record`, for the searches of `episode` or `session` if any, and then draw new lessons from the trace.

        Without a model, with `reflect=False`, or after `timeout` seconds, the trace waits for `learn_pending`.
        Lessons from a trace that is `untrusted`, or that names a `user`, wait for review.
        """
        outcome = Outcome(
            score=score_of(success, score),
            output=output,
            comment=comment,
            steps=steps,
            applied=applied,
            example=example,
        )
        trace = Trace(
            task=task,
            outcome=outcome,
            retrieval=episode,
            session=session,
            pinned=bool(session),
            user=user,
            untrusted=untrusted,
            domain=domain,
        )
        return await self._learn([trace], reflect, settings)

    async def alearn_traces(
        self,
        traces: str | PathLike[str] | Iterable[Mapping[str, Any] | WrittenTrace],
        *,
        pinned: bool = False,
        example: bool = False,
        reflect: bool = True,
        **settings: Any,
    ) -> Learned:
        """`learn` for a file of traces, or for their JSON values. With `pinned`, an unknown session is an error."""
        if isinstance(traces, str | PathLike):
            traces = read_traces(read_text(Path(traces)), str(traces))
        written = (checked_trace(item, f"Trace {number}") for number, item in enumerate(traces, 1))
        given = [learn.as_trace(item, pinned=pinned, example=example) for item in written]
        return await self._learn(given, reflect, settings)

    async def alearn_pending(self, **settings: Any) -> Learned:
        """Reflect on the traces that wait, and try again those that failed."""
        timeout = _timeout(settings)
        async with Run(self._workspace, settings) as run:
            run.model("reflector")
            return await learn.learn(run, [], reflecting=True, retry_failed=True, timeout=timeout)

    def erase(self, *, episode: str | None = None, lesson: str | None = None, user: str | None = None) -> Erased:
        """Destroy an episode, a lesson or an end user's episodes, with all that was derived from them, for good."""
        return erase.erase(self._workspace, episode=episode, lesson=lesson, user=user)

    def neighbors(self, lesson: str) -> list[Neighbour]:
        """The live lessons that were applied together with this one, and then those applied with them."""
        _, index = self._workspace.playbook(self._workspace.settings())
        row, live = index.rows_of(codes([lesson]))
        rows = graph.within_two_hops(index, row[live])
        return [Neighbour(index.lessons[row].id, index.credit(row).reward) for row in rows]

    async def _learn(self, traces: Sequence[Trace], reflect: bool, settings: Mapping[str, Any]) -> Learned:
        timeout = _timeout(settings := dict(settings))
        async with Run(self._workspace, settings) as run:
            return await learn.learn(run, traces, reflecting=reflect, timeout=timeout)

    aneighbors = awaitable(neighbors)
    asearch = awaitable(search)
    arecall = awaitable(recall)
    arecord = awaitable(record)
    aerase = awaitable(erase)
    learn = blocking(alearn)
    learn_traces = blocking(alearn_traces)
    learn_pending = blocking(alearn_pending)


def _timeout(settings: dict[str, Any]) -> float | None:
    """It comes among the settings, since it too concerns only a model on this machine."""
    timeout: float | None = settings.pop("timeout", None)
    if timeout is not None:
        check_range("timeout", timeout, 0)
    return timeout
