"""One call in a new process, which can be killed."""

import asyncio
import contextlib
import inspect
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from afterwit.kernel.errors import InvalidParamsError, ToolUnavailableError
from afterwit.kernel.failures import describe
from afterwit.kernel.loading import load_file, loaded_files


class ProcessRun:
    """Calling it blocks until the child answers or dies. `kill` may come from any thread, at any time."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._killed = False
        self._child: multiprocessing.process.BaseProcess | None = None

    def __call__(self) -> Any:
        try:
            request = pickle.dumps(self._work)
        except Exception as error:
            raise InvalidParamsError(f"The arguments cannot be sent to a process: {error}") from None
        spawn = multiprocessing.get_context("spawn")  # Forking a program that has threads can deadlock.
        ours, theirs = spawn.Pipe()
        file = loaded_files.get(getattr(self._work, "func", self._work).__module__)
        child = spawn.Process(target=_child_main, args=(theirs, file), daemon=True)
        with ours:
            with theirs:
                child.start()
            with self._lock:
                self._child = child
            reply = self._exchange(ours, request)
        child.join()
        if reply is None:
            raise ToolUnavailableError(f"The tool's process ended with code {child.exitcode} and no answer.")
        succeeded, result = pickle.loads(reply)
        if succeeded:
            return result
        raise result

    def _exchange(self, pipe: Connection, request: bytes) -> bytes | None:
        try:
            if self._killed:
                return None
            pipe.send_bytes(request)
            return pipe.recv_bytes()
        except (EOFError, OSError):
            return None
        finally:
            self.kill()

    def kill(self) -> None:
        with self._lock:
            child, self._child, self._killed = self._child, None, True
            if child is not None and child.pid is not None:
                _kill_group(child.pid)
                child.kill()


def _kill_group(leader: int) -> None:
    """Whatever the tool started dies with it."""
    if hasattr(os, "killpg"):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _child_main(pipe: Connection, file: str | None) -> None:
    if hasattr(os, "setsid"):
        os.setsid()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    request = pipe.recv_bytes()
    try:
        if file is not None:
            load_file(file)
        result = pickle.loads(request)()
        reply = _pack(True, asyncio.run(result) if inspect.iscoroutine(result) else result)
    except BaseException as error:
        reply = _pack(False, error)
    sys.stdout.flush()  # The parent kills this process as soon as it has the reply.
    pipe.send_bytes(reply)


def _pack(succeeded: bool, result: Any) -> bytes:
    try:
        reply = pickle.dumps((succeeded, result))
        if not succeeded:
            pickle.loads(reply)  # Many exceptions pickle, and then cannot be rebuilt.
    except Exception as error:
        reason = f"The result cannot leave its process: {error}" if succeeded else describe(result)
        return pickle.dumps((False, RuntimeError(reason)))
    return reply


def _die_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        _kill_group(os.getpid())
        os._exit(1)
