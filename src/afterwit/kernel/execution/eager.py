"""Start a coroutine at once, in a task of its own.

Its own task lets the caller leave on time even if the tool swallows cancellation, and keeps the tool's
timeouts and task groups from ever cancelling the caller. Starting at once saves a trip round the loop.
Python 3.12 has this built in; the rest of this file is the same thing for 3.11.
"""

import asyncio
import sys
import types
from collections.abc import Coroutine, Generator
from contextvars import Context
from typing import Any

Body = Coroutine[Any, Any, None]

if sys.version_info >= (3, 12):

    def start_task(body: Body, context: Context) -> asyncio.Task[None]:
        return asyncio.Task(body, loop=asyncio.get_running_loop(), context=context, eager_start=True)

else:
    _standing_by: dict[asyncio.AbstractEventLoop, "_Host"] = {}

    def start_task(body: Body, context: Context) -> asyncio.Task[None]:
        loop = asyncio.get_running_loop()
        host = _standing_by.pop(loop, None)
        if host is None or host.task.cancelling():
            host = _Host(loop)
        # These are the hooks that "Extending asyncio" documents for changing the current task.
        caller = asyncio.current_task(loop)
        if caller is not None:
            asyncio._leave_task(loop, caller)
        asyncio._enter_task(loop, host.task)
        try:
            host.adopt(body, context, context.run(body.send, None))
        except StopIteration:
            _standing_by[loop] = host
        finally:
            asyncio._leave_task(loop, host.task)
            if caller is not None:
                asyncio._enter_task(loop, caller)
        return host.task

    class _Host:
        """A task that has yet to get its first turn. It then carries on the body it adopted, or just ends."""

        def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
            self._loop = loop
            self._guest: tuple[Body, Context, Any] | None = None
            main = self._main()
            main.send(None)  # Primed, so that even the earliest cancellation reaches the body.
            self.task = asyncio.Task(main, loop=loop)

        def adopt(self, body: Body, context: Context, awaited: Any) -> None:
            self._guest = body, context, awaited
            _mark_awaited(awaited, False)

        async def _main(self) -> None:
            await self._relay()

        @types.coroutine
        def _relay(self) -> Generator[Any, None, None]:
            thrown = yield from _suspend(None)
            if self._guest is None:
                if _standing_by.get(self._loop) is self:
                    del _standing_by[self._loop]
                return
            body, context, awaited = self._guest
            _mark_awaited(awaited, True)
            if thrown is None or (asyncio.isfuture(awaited) and awaited.cancel()):
                thrown = yield from _suspend(awaited)
            while True:
                try:
                    awaited = context.run(body.throw, thrown) if thrown else context.run(body.send, None)
                except StopIteration:
                    return
                thrown = yield from _suspend(awaited)

    def _suspend(awaited: Any) -> Generator[Any, None, BaseException | None]:
        try:
            yield awaited
        except GeneratorExit:
            raise
        except BaseException as thrown:
            return thrown
        return None

    def _mark_awaited(awaited: Any, pending: bool) -> None:
        """A future raises this flag as it is awaited, and the task that receives it lowers it."""
        if asyncio.isfuture(awaited):
            awaited._asyncio_future_blocking = pending
