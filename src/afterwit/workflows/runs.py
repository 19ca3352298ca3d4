"""One piece of work that calls models: its clients, its budget, and the job that lets it resume."""

import json
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from afterwit.core.cases import Case
from afterwit.core.errors import InputError, first_line
from afterwit.core.lessons import Rejection
from afterwit.core.task import Task
from afterwit.core.text import digest
from afterwit.embeddings import open_embedder
from afterwit.kernel import open_kernel
from afterwit.kernel.adapters import Toolset
from afterwit.kernel.opening import Tools
from afterwit.learning.acting import Actor
from afterwit.learning.curator import Curator
from afterwit.learning.generator import Generator
from afterwit.learning.judge import Judge
from afterwit.learning.loop import Teacher
from afterwit.learning.metrics import Metric, free_metric
from afterwit.learning.plugins import Function, Plugins, identity
from afterwit.learning.reflector import Reflector
from afterwit.learning.scoring import Progress, Scorer, silent
from afterwit.learning.screening import Screen
from afterwit.models import BudgetError, Client, Limits, Memo, Meter, Model
from afterwit.recall import Allowance, Index
from afterwit.redaction import Redactor
from afterwit.settings import ROLES
from afterwit.store import jobs, requests, spending
from afterwit.store.database import fenced
from afterwit.store.jobs import Job, Steps
from afterwit.workflows import roles
from afterwit.workflows.daily import DailyBudget
from afterwit.workflows.index.vectors import RememberingEmbedder
from afterwit.workflows.playbook import browse
from afterwit.workflows.workspace import Workspace

if TYPE_CHECKING:
    from afterwit.workflows.forecast import Approve

PLUGIN_THREADS = 8
WRITE_SECONDS = 2
"""Between notes of a job's progress, which the dashboard shows."""
_UNWATCHED = ContextVar("unwatched", default=False)


@contextmanager
def within_daily_budget() -> Iterator[None]:
    """For runs that a model asks for. Each has its own limits, but nobody is there to limit their number."""
    token = _UNWATCHED.set(True)
    try:
        yield
    finally:
        _UNWATCHED.reset(token)


class _Forgetful(dict[str, str]):
    """The memo of work that is too short to resume."""

    def put(self, key: str, value: str) -> None:
        self[key] = value


@dataclass(frozen=True, slots=True)
class _Replies:
    """One role's share of a job's steps."""

    memo: Memo
    role: str
    redact: Redactor

    def get(self, key: str) -> str | None:
        return self.memo.get(f"{self.role} {key}")

    def put(self, key: str, value: str) -> None:
        reply = json.loads(value)
        if self.redact(reply["thoughts"]) != reply["thoughts"]:  # a provider refuses thoughts that were edited
            reply["thoughts"] = ""
        self.memo.put(f"{self.role} {key}", json.dumps(reply | {"text": self.redact(reply["text"])}))


@dataclass(slots=True)
class Underway:
    """A job, while its block runs."""

    id: str
    attempts: int
    created_at: str
    steps: Steps
    rows_left: int = 0
    """Set it, and the job stays unfinished."""


class Run:
    """Use it in `async with`, which closes its connections.

    `unattended` work reflects and judges with the background model, and draws on the project's daily budget.
    """

    def __init__(
        self,
        workspace: Workspace,
        overrides: Mapping[str, Any],
        progress: Progress | None = None,
        approve: "Approve | None" = None,
        tools: Tools | None = None,
        *,
        unattended: bool = False,
    ) -> None:
        self.toolset = None if tools is None else Toolset(open_kernel(tools))
        self.progress = progress or silent
        self.approve = approve
        self.kind = "ask"
        self.workspace = workspace
        chosen = workspace.settings(overrides)
        self.settings = chosen = roles.for_background(chosen) if unattended else chosen
        self.redact = workspace.redactor(chosen)
        self.daily = DailyBudget(workspace, chosen) if unattended or _UNWATCHED.get() else None
        self.meter = Meter(Limits(chosen.max_calls, chosen.max_tokens, chosen.max_cost), self.daily)
        self.allowance = Allowance(chosen.rule_tokens, chosen.example_tokens, chosen.examples)
        self.embedder = RememberingEmbedder(workspace.store, open_embedder(chosen.embedder))
        self.memo: Memo = _Forgetful()
        self._models: dict[object, Model] = {}
        self._threads = ThreadPoolExecutor(chosen.concurrency or PLUGIN_THREADS, "afterwit")

    async def __aenter__(self) -> "Run":
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        try:
            if self.meter.usage.calls:
                with fenced(None), self.workspace.store.write() as tx:  # it is spent, whoever holds the turn now
                    names = ", ".join(dict.fromkeys(model.name for model in self._models.values()))
                    spending.append(tx, self.kind, names, self.meter.usage.to_dict())
            if self.daily and self.daily.refusal:
                with self.workspace.store.write() as tx:
                    self.daily.announce(tx)
        finally:
            for model in self._models.values():
                await model.aclose()

    def model(self, role: str) -> Model:
        spec = getattr(self.settings, f"{role}_model", None) or self.settings.model
        key = spec if isinstance(spec, str) else id(spec)
        if key not in self._models:
            self._models[key] = roles.opened(spec, self.settings) if spec is None or isinstance(spec, str) else spec
        return self._models[key]

    def client(self, role: str) -> Client:
        chosen = self.settings
        replies = _Replies(self.memo, role, self.redact)
        return Client(
            self.model(role),
            self.meter,
            memo=replies,
            concurrency=chosen.concurrency,
            attempts=chosen.attempts,
        )

    def task(self) -> Task | None:
        return browse.task(self.workspace)

    def playbook(self, version: int | None = None) -> tuple[int, Index]:
        number, index = self.workspace.playbook(self.settings, version)
        return number, replace(index, embedder=self.embedder)

    def scorer(
        self,
        task: Task,
        *,
        agent: Function | None = None,
        metric: Function | None = None,
        scored: bool = True,
    ) -> Scorer:
        if agent and self.toolset:
            raise InputError("Tools are for the built-in generator. An agent of your own calls its own tools.")
        plugins = Plugins(self.memo, self._threads, self.redact)
        return Scorer(
            plugins.agent(agent) if agent else self._generator(task),
            (plugins.metric(metric) if metric else self._metric(task)) if scored else None,
            replace(self.allowance, long_shots=bool(agent) or not self.model("generator").small),
            labelled=bool(task.labels),
            at_once=self.settings.concurrency or (PLUGIN_THREADS if agent else self.model("generator").concurrency),
            progress=self.progress,
        )

    def teacher(self, task: Task, cases: list[Case], rejected: list[Rejection], source: str, seed: str) -> Teacher:
        tokens = self.settings.rule_tokens
        return Teacher(
            Reflector(self.client("reflector"), task, tokens),
            Curator(self.client("curator"), Screen(cases, rejected), self.redact, source, seed, tokens),
            labelled=bool(task.labels),
        )

    @asynccontextmanager
    async def job(
        self, kind: str, *work: object, functions: tuple[Function | None, ...] = ()
    ) -> AsyncIterator[Underway]:
        """Take up the unfinished job for the same work, or start one. Build clients inside this block.

        The job stays unfinished after an error.
        """
        key = digest(kind, work, [function and identity(function) for function in functions], self._endpoint)
        store, self.kind = self.workspace.store, kind
        with store.write() as tx:
            job = jobs.unfinished(tx, key) or Job(kind=kind, key=key)
            job = replace(job, status="running", attempts=job.attempts + 1, error=None)
            jobs.save(tx, job)
        underway = Underway(job.id, job.attempts, job.created_at, Steps(store, job))
        self.memo, watcher = underway.steps, self.progress
        self.progress = self._noting(job.id, watcher)
        try:
            yield underway
            job = replace(job, status="stopped" if underway.rows_left else "done")
        except BaseException as error:
            stopped = isinstance(error, BudgetError) or not isinstance(error, Exception)
            job = replace(job, status="stopped" if stopped else "failed", error=self.redact(first_line(error)))
            raise
        finally:
            self.progress = watcher
            with store.write() as tx:
                jobs.save(tx, job)

    def _noting(self, job: str, watcher: Progress) -> Progress:
        noted = time.monotonic()

        def note(stage: str, done: int, total: int) -> None:
            nonlocal noted
            watcher(stage, done, total)
            if time.monotonic() - noted >= WRITE_SECONDS:
                with self.workspace.store.write(synced=False) as tx:
                    requests.note(tx, job, progress={"stage": stage, "done": done, "total": total})
                noted = time.monotonic()

        return note

    @cached_property
    def _endpoint(self) -> object:
        """All that a reply depends on, besides the request."""
        chosen = self.settings
        specs = [chosen.model, *(getattr(chosen, f"{role}_model") for role in ROLES)]
        tools = [identity(tool.function) for tool in self.toolset.tools.values()] if self.toolset else []
        return [getattr(spec, "name", spec) for spec in specs], chosen.base_url, chosen.temperature, tools

    def _generator(self, task: Task) -> Generator:
        client = self.client("generator")
        return Generator(client, task, Actor(client, self.toolset, self.memo, self.redact) if self.toolset else None)

    def _metric(self, task: Task) -> Metric:
        if task.metric == "custom":
            raise InputError("This project is scored by a function of yours. Pass it again as the metric.")
        return Judge(self.client("judge"), task) if task.metric == "judge" else free_metric(task)
