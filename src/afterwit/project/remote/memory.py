"""Searching, resolving and reporting on a server, which go on when it is out of reach."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from afterwit.client.links import Copied
from afterwit.client.server import AccessError, OutageError
from afterwit.coding.tasks import Task
from afterwit.core.episodes import Feedback
from afterwit.core.errors import InputError, RunError
from afterwit.models import Usage
from afterwit.project.remote import outgoing
from afterwit.project.remote.connected import Connected
from afterwit.project.remote.keeping import PROMPT_HOURS
from afterwit.project.remote.operations import OPERATIONS
from afterwit.prompts import render
from afterwit.prompts.templates import as_text
from afterwit.recall.search import Hit
from afterwit.workflows.memory.erase import Erased
from afterwit.workflows.memory.learn import Learned
from afterwit.workflows.memory.outcomes import Recorded, score_of
from afterwit.workflows.memory.reflect import Reflected
from afterwit.workflows.memory.search import Neighbour, Recalled
from afterwit.workflows.memory.traces import Trace
from afterwit.workflows.prompts.serving import Heard, Resolved
from afterwit.workflows.repository import coding
from afterwit.workflows.repository.coding import Taken
from afterwit.workflows.team import gathering


class RemoteMemory(Connected):
    def __init__(self, workspace: Copied) -> None:
        super().__init__(workspace)
        self._live: dict[str, int] = {}
        self._templates: dict[tuple[str, int], str] = {}

    def search(self, query: str, **options: Any) -> list[Hit]:
        given = self._redacted("search", outgoing.named(OPERATIONS["search"], [query], options))

        def online(seconds: float) -> list[Hit]:
            hits: list[Hit] = self.line.call("search", given, seconds=seconds)
            self._cache(hits)
            return hits

        return self._serve(online, lambda: self._copy.search(query, **options))

    def recall(self, query: str, **options: Any) -> Recalled:
        given = self._redacted("recall", outgoing.named(OPERATIONS["recall"], [query], options))

        def online(seconds: float) -> Recalled:
            found: Recalled = self.line.call("recall", given, seconds=seconds)
            self._cache(found.lessons)
            return found

        def offline() -> Recalled:
            found = self._copy.recall(query, **options)
            # A neighbour might be a lesson that measuring withholds.
            expanded = found.neighbours is not None and not self._workspace.settings().measure
            near = self.keeper.graph.neighbors([hit.id for hit in found.lessons]) if expanded else found.neighbours
            return replace(found, neighbours=near, offline=True)

        return self._serve(online, offline)

    def neighbors(self, lesson: str) -> list[Neighbour]:
        if self.line.worth_trying():
            with self._admitted():
                self.keeper.refresh_if_due()
        return self.keeper.graph.neighbors([lesson])

    def resolve(self, slug: str, variables: Mapping[str, object] | None = None, **options: Any) -> Resolved:
        texts = {name: as_text(value) for name, value in (variables or {}).items()}
        given = self._redacted("resolve", _as_text(outgoing.named(OPERATIONS["resolve"], [slug, texts], options)))

        def online(seconds: float) -> Resolved:
            found: Resolved = self.line.call("resolve", given, seconds=seconds)
            if given["variables"] != texts:  # the server saw them redacted, and the prompt needs them whole
                found = replace(found, text=render(self._template(slug, found.version, seconds), texts))
            if not (found.experiment or given.get("version")) and self._live.get(slug) != found.version:
                self._live[slug] = found.version
                self.keeper.refresh_if_due(changed=True)
            return found

        def offline() -> Resolved:
            if (self.keeper.age() or 0) > PROMPT_HOURS * 3_600:
                raise OutageError(
                    f"The server at {self.link.server} is out of reach, and this machine's copy is more than"
                    f" {PROMPT_HOURS} hours old, so its prompts may have been withdrawn."
                )
            return replace(self._copy.resolve(slug, texts, **options), offline=True)

        return self._serve(online, offline)

    def record(self, episode: str, **options: Any) -> Recorded:
        given = _checked(outgoing.named(OPERATIONS["record"], [episode], options))
        return self._write("record", given, Recorded(episode, False, {}, 0.0, queued=True))

    def feedback(self, episode: str | None = None, **options: Any) -> Heard:
        given = _as_text(_checked(outgoing.named(OPERATIONS["feedback"], [episode], options)))
        if (episode is None) == (given.get("key") is None):
            raise InputError("Name the episode by its id or by your own key, and not both.")
        return self._write("feedback", given, Heard([episode] if episode else [], False, queued=True))

    async def alearn_pending(self, **settings: Any) -> Learned:
        refuse_settings(settings, "reflects")
        learned: Learned = await asyncio.to_thread(self._call, "retry_reflections")
        return learned

    def erase(self, **target: str | None) -> Erased:
        before = self._workspace.state().erasures
        erased: Erased = self._call("erase", **_as_text(outgoing.named(OPERATIONS["erase"], [], target)))
        self.line.outbox.discard_refused()  # nobody can tell whose text they hold
        if self._workspace.state().erasures == before:  # the copy could not be renewed
            self.keeper.forget()
        return erased

    def take_in(self, tasks: Sequence[Task], *, reflect: bool = True) -> Taken:
        """A coding agent's tasks. Those that have to wait for the server are not counted in the result."""
        redact = self._workspace.redactor(traffic=True)
        taken = [
            self._write("take_in", {"tasks": some, "reflect": reflect}, Taken(0, []))
            for some in gathering.parts([coding.redacted(task, redact) for task in tasks])
        ]
        return Taken(sum(each.new for each in taken), [lesson for each in taken for lesson in each.lessons])

    def deliver(self, tasks: Sequence[Task]) -> None:
        """For the hooks, which read the copy alone: send their tasks, and bring the copy up to date."""
        try:
            try:
                self.take_in(tasks)
            finally:  # a reader's tasks are refused, and a reader still needs the lessons
                if self.line.worth_trying():
                    self.sync()
        except AccessError as error:  # not the tasks' fault, so they must stay where they are
            raise RunError(str(error)) from error
        finally:
            self._hang_up()

    async def _learn(self, traces: Sequence[Trace], reflect: bool, settings: Mapping[str, Any]) -> Learned:
        refuse_settings(settings, "reflects")
        return await asyncio.to_thread(self._send_traces, traces, reflect)

    def _send_traces(self, traces: Sequence[Trace], reflect: bool) -> Learned:
        redact = self._workspace.redactor(traffic=True)
        recorded: list[Recorded] = []
        last = nothing = Learned([], Reflected(), 0, Usage())
        for some in gathering.parts([outgoing.trace(trace, redact) for trace in traces]):
            queued = [Recorded(trace.retrieval or "", False, {}, 0.0, queued=True) for trace in some]
            last = self._write("take_traces", {"given": some, "reflect": reflect}, replace(nothing, recorded=queued))
            recorded += last.recorded
        return replace(last, recorded=recorded)

    def _cache(self, hits: Sequence[Hit]) -> None:
        with suppress(RunError):
            self.keeper.graph.keep(hit.to_dict() for hit in hits)

    def _template(self, slug: str, version: int, seconds: float) -> str:
        """A version never changes."""
        if (slug, version) not in self._templates:
            found = self.line.call("prompt", {"slug": slug, "version": version}, seconds=seconds)
            self._templates[slug, version] = found.text
        return self._templates[slug, version]


def refuse_settings(settings: Mapping[str, Any], work: str) -> None:
    if given := [name for name, value in settings.items() if value is not None]:
        raise InputError(f"The server {work} with its own background model and budget, so leave out {given[0]}.")


def _checked(given: dict[str, Any]) -> dict[str, Any]:
    """A mistake should show now, and not when the queue is delivered."""
    Feedback(episode="", score=score_of(given.get("success"), given.get("score")))
    if not (given.get("output") is None or isinstance(given["output"], str)):
        given["output"] = as_text(given["output"])
    return given


def _as_text(given: dict[str, Any]) -> dict[str, Any]:
    """A ticket's or a user's id is often a number."""
    return given | {name: str(given[name]) for name in ("key", "user", "expected") if given.get(name) is not None}
