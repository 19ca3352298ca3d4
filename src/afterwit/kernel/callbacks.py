"""Code that the host lends to the kernel, an approver or a quota store, is held to the deadline too."""

from collections.abc import Callable
from contextvars import copy_context
from typing import Any

from afterwit.kernel.call import Call
from afterwit.kernel.execution.jobs import Job
from afterwit.kernel.execution.runner import Runner
from afterwit.kernel.failures import describe, refusal


async def consult(runner: Runner, work: Callable[[], Any], call: Call, deadline: float) -> Any:
    job = Job(work, copy_context())
    await runner.run(job, call, deadline)
    if job.state == "refused":
        raise refusal("tool.unavailable", f"{runner.name} has stopped answering.")
    if job.state != "finished":
        raise refusal("execution.timeout", f"{runner.name} did not answer in time.")
    if job.error is not None:
        raise refusal("internal.error", f"{runner.name} failed. {describe(job.error)}")
    return job.value
