"""Runs the jobs of one function, and gives the caller its time back at the deadline."""

import asyncio
import logging
import math
from functools import partial
from types import CoroutineType
from typing import Literal

from afterwit.kernel.call import Call
from afterwit.kernel.execution.eager import start_task
from afterwit.kernel.execution.jobs import Job, Slots
from afterwit.kernel.execution.threads import LoopThread, Workers

Place = Literal["inline", "thread", "task", "process"]

GRACE_SECONDS = 0.02
"""How long the caller stays for a cancelled task to clean up, or for a killed process to go."""
MAX_OVERRUN_TASKS = 100

log = logging.getLogger("afterwit.kernel")


class Hosts:
    """The threads that a kernel's tools share, and how many of them each tool may hold."""

    def __init__(self, per_tool: int) -> None:
        self.per_tool = per_tool
        self.workers = Workers()
        self.background = LoopThread()

    def close(self) -> None:
        self.workers.close()
        self.background.close()


class Runner:
    def __init__(self, name: str, place: Place, hosts: Hosts, limit: int | None = None) -> None:
        if limit is None and place in ("thread", "process"):
            limit = hosts.per_tool
        self.name = name
        self.slots = Slots(limit or math.inf, limit or MAX_OVERRUN_TASKS)
        self._place = place
        self._hosts = hosts

    async def run(
        self, job: Job, call: Call, deadline: float, allowance: float = math.inf, place: Place | None = None
    ) -> None:
        """Queue until `deadline` at most, then run for `allowance` at most. `job.state` says how it went."""
        slots, now = self.slots, call.clock.now
        if slots.overrun and slots.stuck():
            job.state = "refused"
            return
        if not slots.take():
            since = now()
            admitted = await slots.wait_and_take(call.signal(), deadline - since)
            job.queued = now() - since
            if not admitted:
                return
        started = now()
        if started >= deadline:
            slots.release()
            return
        if started + allowance < deadline:
            deadline = started + allowance

        self._start(job, call, place or self._place)
        if not job.exited:
            await self._supervise(job, call, deadline)
        else:
            job.state = "finished"
        if type(job.value) is CoroutineType and job.state == "finished":
            await self._run_returned_coroutine(job, call, deadline)
        if isinstance(job.error, KeyboardInterrupt):
            raise job.error

    def _start(self, job: Job, call: Call, place: Place) -> None:
        job.state = "running"
        if place == "inline":
            self._execute(job)
        elif place == "task" and not call.blocking:
            self._start_task(job)
            if not job.exited:
                job.signal = call.signal()
        else:
            job.signal = call.signal()
            try:
                self._hand_over(job, place)
            except (RuntimeError, OSError):  # The system has no thread to give.
                job.state = "waiting"
                self.slots.release()
                raise

    def _hand_over(self, job: Job, place: Place) -> None:
        if place == "task":
            loop = self._hosts.background.loop()
            loop.call_soon_threadsafe(self._start_task, job)
            return
        if place == "process":
            from afterwit.kernel.execution.processes import ProcessRun

            job.work = process = ProcessRun(job.work)
            job.stop = process.kill
        self._hosts.workers.submit((self._execute, _report, job))

    async def _supervise(self, job: Job, call: Call, deadline: float) -> None:
        assert job.signal is not None
        try:
            if await job.signal.wait(deadline - call.clock.now()):
                job.state = "finished"
        finally:
            if job.state != "finished":
                job.state = "overran"
                await self._interrupt(job)

    async def _interrupt(self, job: Job) -> None:
        assert job.signal is not None
        try:
            if job.stop is not None and not job.exited:
                job.stop()
                await job.signal.wait(GRACE_SECONDS)
        finally:
            self.slots.abandon(job)
            if not job.exited:
                log.warning("%s is still running after its caller left.", self.name)

    async def _run_returned_coroutine(self, job: Job, call: Call, deadline: float) -> None:
        """A plain function may only wrap an async one, as lambdas and many decorators do."""
        coroutine = job.value
        rest = Job(lambda: coroutine, job.context)
        job.state = "overran"
        try:
            await self.run(rest, call, deadline, place="task")
        finally:
            if rest.state in ("waiting", "refused"):
                coroutine.close()
        if rest.state == "finished":
            job.state, job.value, job.error = "finished", rest.value, rest.error

    def _execute(self, job: Job) -> None:
        try:
            job.value = job.context.run(job.work)
        except BaseException as error:
            job.error = error
        self.slots.release(job)

    def _start_task(self, job: Job) -> None:
        if job.abandoned():  # The background loop was held up until the caller had left.
            self.slots.release(job)
            return
        task = start_task(self._await(job), job.context)
        if not job.exited:
            job.stop = partial(_cancel, task)
            if job.abandoned():  # A caller on another thread left before it could find `stop`.
                task.cancel()

    async def _await(self, job: Job) -> None:
        try:
            job.value = await job.work()
        except GeneratorExit:
            raise
        except BaseException as error:  # Left to the task, SystemExit would stop the whole loop.
            job.error = error
        self.slots.release(job)
        _report(job)


def _report(job: Job) -> None:
    if job.signal is not None:
        job.signal.set()


def _cancel(task: asyncio.Task[None]) -> None:
    if not task.get_loop().is_closed():
        task.get_loop().call_soon_threadsafe(task.cancel)
