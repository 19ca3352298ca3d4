"""Middleware is a generator function, so that one definition serves `dispatch` and `adispatch`.

    def audit(call):
        envelope = yield  # the rest of the chain runs here
        print(call.intent, envelope.status)

It may edit `call.params` or raise before it yields, return another envelope after it, or skip the tool by
returning `call.answer(payload)` without yielding.
"""

import logging
from collections.abc import Awaitable, Callable, Generator, Sequence
from contextlib import closing

from afterwit.kernel.call import Call
from afterwit.kernel.envelope import Envelope

Step = Generator[None, Envelope, Envelope | None]
Middleware = Callable[[Call], Step]

log = logging.getLogger("afterwit.kernel")


async def run_chain(
    chain: Sequence[Middleware],
    call: Call,
    serve: Callable[[], Awaitable[Envelope]],
    failed: Callable[[Call, Exception], Envelope],
) -> Envelope:
    if not chain:
        return await serve()
    envelope = None
    try:
        with closing(chain[0](call)) as step:  # On cancellation, this runs the middleware's `finally`.
            try:
                next(step)
                envelope = await run_chain(chain[1:], call, serve, failed)
                step.send(envelope)
            except StopIteration as finished:
                result = envelope if finished.value is None else finished.value
                if isinstance(result, Envelope):
                    return result
        raise RuntimeError(f"{chain[0]!r} must yield once, or return an envelope.")
    except Exception as error:
        return failed(call, error)


def log_calls(call: Call) -> Step:
    """One debug line for each call. Params and payloads stay out of it."""
    envelope = yield
    name, error = call.tool.name if call.tool else "(no tool)", envelope.error
    log.debug("%s %s %s %s", call.request_id, name, error.code if error else "ok", envelope["execution"])
    return envelope
