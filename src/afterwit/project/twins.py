"""Each method is written once, sync or async as suits it. These make its twin."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def blocking(method: Callable[Arguments, Coroutine[Any, Any, Returned]]) -> Callable[Arguments, Returned]:
    @wraps(method)
    def twin(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        work = method(*args, **kwargs)
        return _beside_loop(work) if _loop_is_running() else _in_new_loop(work)

    return twin


def awaitable(method: Callable[Arguments, Returned]) -> Callable[Arguments, Coroutine[Any, Any, Returned]]:
    @wraps(method)
    async def twin(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        return await asyncio.to_thread(method, *args, **kwargs)

    return twin


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _in_new_loop(work: Coroutine[Any, Any, Returned]) -> Returned:
    """The result goes around the task: as it restores Ctrl-C, Python 3.11 takes the task's `repr`, result and all."""
    results: list[Returned] = []

    async def keep() -> None:
        results.append(await work)

    asyncio.run(keep())
    return results[0]


def _beside_loop(work: Coroutine[Any, Any, Returned]) -> Returned:
    """As in a notebook. An interrupt there must stop the work too, or it would go on spending unseen."""
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    loop = runner.get_loop()
    task = loop.create_task(work, context=copy_context())
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
            thread.submit(runner.close)
