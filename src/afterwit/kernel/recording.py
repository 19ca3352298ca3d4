"""Collecting the envelopes of one task, while other tasks use the same kernel."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from afterwit.kernel.call import Call
from afterwit.kernel.envelope import Envelope
from afterwit.kernel.jsonable import jsonable

_open: ContextVar[tuple[list[dict[str, Any]], ...]] = ContextVar("afterwit_recordings", default=())


@contextmanager
def recording() -> Iterator[list[dict[str, Any]]]:
    steps: list[dict[str, Any]] = []
    token = _open.set((*_open.get(), steps))
    try:
        yield steps
    finally:
        _open.reset(token)


def record_calls(call: Call) -> Generator[None, Envelope, None]:
    envelope = yield
    for steps in _open.get():
        steps.append(jsonable(envelope))  # a copy, since the caller may go on to change the payload
