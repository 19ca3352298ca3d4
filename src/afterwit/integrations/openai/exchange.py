"""One request and its reply, as a part of a task that may take several."""

import threading
from dataclasses import dataclass, field
from typing import Any

from afterwit.core.errors import RunError
from afterwit.core.text import digest
from afterwit.integrations import tracking
from afterwit.integrations.openai.dialects import Asked, Call, Dialect, Request, Said
from afterwit.integrations.recorder import Recorder, Turn

MOST_WAITING = 2_000


@dataclass(slots=True)
class Task:
    turn: Turn = field(default_factory=Turn)
    question: str | None = None
    user: str | None = None
    calls: dict[str, Call] = field(default_factory=dict)


class Waiting:
    """Tasks whose model has asked for tools. The request that brings the results goes on with the same episode."""

    def __init__(self) -> None:
        self._tasks: dict[str, Task | None] = {}
        self._lock = threading.Lock()

    def put(self, task: Task, call: str) -> None:
        with self._lock:
            for key in {digest(task.user, task.question, call), digest(task.user, None, call)}:
                # Some servers number their calls from one. Two tasks that look alike must not be mixed up.
                other = self._tasks.pop(key, task)
                self._tasks[key] = task if other is task else None
            while len(self._tasks) > MOST_WAITING:
                del self._tasks[next(iter(self._tasks))]

    def take(self, asked: Asked, user: str | None) -> tuple[Task, str] | None:
        results = [event[0] for event in asked.events if isinstance(event, tuple)]
        with self._lock:
            for call in reversed(results):
                if task := self._tasks.pop(digest(user, asked.question, call), None):
                    for key in (digest(user, task.question, call), digest(user, None, call)):
                        self._tasks.pop(key, None)
                    return task, call
        return None


class Exchange:
    """None of its methods raises."""

    def __init__(self, recorder: Recorder, waiting: Waiting, dialect: Dialect) -> None:
        self._recorder, self._waiting, self._dialect = recorder, waiting, dialect
        self._task, self._said = Task(), Said()
        self._resumed_by: str | None = None
        self._deaf = self._ended = False

    @property
    def due(self) -> bool:
        """Whether the reply is whole, and not yet recorded."""
        return self._said.done and not self._ended

    def begin(self, request: Request) -> Request:
        """The request to send. The caller's own lists and dicts are left as they are."""
        with self._recorder.sparing("read the request"):
            given = request.get(self._dialect.listed)
            if given and not isinstance(given, str):
                request = request | {self._dialect.listed: list(given)}
            turn = self._join(self._dialect.asked(request)).turn
            turn.model = request.get("model") or turn.model
            if turn.lessons:
                request = self._dialect.with_lessons(request, turn.lessons)
        return request

    def hear(self, reply: Any) -> None:
        with self._recorder.sparing("read the reply"):
            self._dialect.hear(self._said, reply)

    def hear_chunk(self, chunk: Any) -> None:
        if not self._deaf:
            self._deaf = True  # until this chunk proves readable, so that a fault is reported once
            with self._recorder.sparing("read the stream"):
                self._dialect.hear_chunk(self._said, chunk)
                self._deaf = False

    def end(self, error: BaseException | None = None) -> None:
        if self._ended:
            return
        self._ended, task, said = True, self._task, self._said
        error = error or (RunError(said.failure) if said.failure else None)
        calls = [] if error else list(said.calls.values())
        task.calls |= {call.id: call for call in calls}
        task.turn.model = said.model or task.turn.model
        task.turn.output = said.text or "\n".join(f"{call.name}({call.arguments})" for call in calls)
        # After an error, the caller may send the same results again.
        if awaited := calls[0].id if calls else error and self._resumed_by:
            self._waiting.put(task, awaited)
        # With a status, or a lost connection, the model gave no answer. A reply that does not parse is an answer.
        self._recorder.finish(task.turn, error, outage=hasattr(error, "request"))

    def _join(self, asked: Asked) -> Task:
        user = tracking.innermost().user
        if found := self._waiting.take(asked, user):
            self._task, self._resumed_by = found
            self._recorder.resume(self._task.turn)
        else:
            self._task = Task(self._recorder.start(asked.question), asked.question, user)
        task = self._task
        if asked.question is not None:  # the request holds the whole task
            task.turn.steps = []
        for event in asked.events:
            if isinstance(event, Call):
                task.calls[event.id] = event
            elif call := task.calls.pop(event[0], None):
                task.turn.step(call.name, call.arguments, event[1])
        return task
