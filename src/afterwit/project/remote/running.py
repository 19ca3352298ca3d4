"""Work that needs the user's files, functions or model: it runs here, and the server gets its results."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import asdict, replace
from typing import Any, TypeVar

from pydantic import TypeAdapter

from afterwit.client.server import OutageError
from afterwit.core.episodes import OUTCOME
from afterwit.core.errors import InputError, RunError
from afterwit.optimization.config import Config
from afterwit.project.project import Project
from afterwit.project.remote.bench import Bench
from afterwit.project.remote.connected import Connected
from afterwit.project.remote.memory import refuse_settings
from afterwit.workflows.prompts import deploy as deploying
from afterwit.workflows.prompts.deploy import Deployed, Deployment, How
from afterwit.workflows.prompts.optimize import Optimized
from afterwit.workflows.training.data import Data

POLL_SECONDS = 0.5
Report = TypeVar("Report")
Method = Callable[..., Coroutine[Any, Any, Any]]


class RemoteRunning(Connected):
    async def aoptimize(
        self,
        slug: str,
        data: Data | None = None,
        *,
        deploy: How | None = None,
        canary_metric: str = OUTCOME,
        **options: Any,
    ) -> Optimized:
        fields = {name: value for name in Config.__dataclass_fields__ if (value := options.pop(name, None)) is not None}
        search = Config(**fields)
        if data is None:
            return await self._optimize_there(slug, Deployment(deploy or "canary", canary_metric), search, options)
        deployment = Deployment(deploy or "promote", canary_metric)
        async with self._abench() as bench:
            deploying.check(bench.workspace, deployment, search)
            local = Project(bench.workspace)
            report = await local.aoptimize(slug, data, deploy="none", **fields, **options)
            if report.version is None or report.proof is None:
                return report
            # Only the server knows whether an experiment is open, or another version went live meanwhile.
            text = local.prompt(slug, report.version).text
            winner = {"baseline": report.baseline, "text": text, "proof": report.proof, "search": search}
            winner |= {"slug": slug, "how": deployment.how, "metric": deployment.metric}
            queued = Deployed(f"{report.proof.reason} It waits on this machine for the server.", report.live)
            done = await asyncio.to_thread(self._write, "deploy_candidate", winner, queued)
        return replace(report, **asdict(done))

    async def _optimize_there(
        self, slug: str, deployment: Deployment, search: Config, options: dict[str, Any]
    ) -> Optimized:
        """The traffic is on the server, so a worker does it. Leaving does not stop the job."""
        progress, _ = options.pop("progress", None), options.pop("approve", None)
        objective, metric = options.pop("objective", ""), options.pop("metric", None)
        if callable(metric) or options.get("agent") or options.get("must_pass") is not None:
            raise InputError("The server optimises on traffic, and has none of your functions or files. Give a table.")
        refuse_settings({name: value for name, value in options.items() if value not in ((), False, {})}, "optimises")
        asked = {"objective": objective, "metric": metric, "deploy": deployment.how, "canary_metric": deployment.metric}
        job = await asyncio.to_thread(self._call, "request_optimization", slug=slug, search=search, **asked)
        while not job.finished:
            if progress and job.progress:
                progress(job.progress["stage"], job.progress["done"], job.progress["total"])
            await asyncio.sleep(POLL_SECONDS)
            with suppress(OutageError):  # a restart does not end the job
                job = await asyncio.to_thread(self._call, "optimization", job=job.id)
        if job.result is None:
            raise RunError(f"The server's job {job.id} failed. {job.error}")
        await asyncio.to_thread(self.keeper.refresh_if_due, changed=True)
        return TypeAdapter(Optimized).validate_python(job.result)

    @asynccontextmanager
    async def _abench(self) -> AsyncIterator[Bench]:
        """Waiting for the bench, and for the server, must not stop the caller's event loop."""
        stack = ExitStack()
        bench = await asyncio.to_thread(stack.enter_context, self._bench())
        try:
            yield bench
        except BaseException as error:
            await asyncio.to_thread(stack.__exit__, type(error), error, error.__traceback__)
            raise
        await asyncio.to_thread(stack.close)

    def _fresh_copy(self) -> Project:
        self._serve(lambda _: self.keeper.refresh(), lambda: None)
        return self._copy


def on_copy(name: str) -> Method:
    """For a method that only reads the playbook. It works during an outage too."""

    async def method(self: RemoteRunning, *arguments: Any, **options: Any) -> Any:
        copy = await asyncio.to_thread(self._fresh_copy)
        return await getattr(copy, f"a{name}")(*arguments, **options)

    return method


def on_bench(name: str) -> Method:
    async def method(self: RemoteRunning, *arguments: Any, **options: Any) -> Any:
        async with self._abench() as bench:
            report = await getattr(Project(bench.workspace), f"a{name}")(*arguments, **options)
        return renumbered(report, bench.versions)

    return method


def renumbered(report: Report, versions: Mapping[int, int]) -> Report:
    """Somebody may have published a version while the run went on."""
    number: Any = getattr(report, "version", None)
    return replace(report, version=versions[number]) if number in versions else report  # type: ignore[type-var]
