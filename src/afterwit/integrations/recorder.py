"""The one piece of logic under every framework: recall, then record, and never break the agent."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from afterwit.core.errors import InputError, first_line
from afterwit.core.text import clip
from afterwit.integrations import tracking
from afterwit.integrations.steps import as_text, failure_step, tool_step

if TYPE_CHECKING:
    from afterwit.project import Project
    from afterwit.recall.ranking import Intent

INPUT_TOKENS = 50_000
OUTPUT_TOKENS = 250_000
MOST_STEPS = 500

log = logging.getLogger("afterwit.integrations")


class Options(TypedDict, total=False):
    """All but `on_error` go to `Project.recall`."""

    limit: int | None
    section: str | None
    domains: Sequence[str]
    blocked_domains: Sequence[str]
    intent: "Intent | None"
    threshold: float | None
    tokens: int | None
    explore: bool
    on_error: Callable[[Exception], object]


@dataclass(slots=True)
class Turn:
    """One task of an agent, while it runs."""

    id: str | None = None
    """The episode. None if the input had no text, or recall failed."""
    lessons: str = ""
    """For the prompt, after its stable text."""
    model: str | None = None
    output: object = None
    steps: list[Any] = field(default_factory=list)

    def step(self, tool: str, args: object = None, result: object = None, *, failed: bool = False) -> None:
        self.steps.append(tool_step(tool, args, result, failed=failed))


_current: ContextVar[Turn | None] = ContextVar("afterwit_turn", default=None)


def current_turn() -> Turn:
    """The innermost turn of this thread or task. Outside any, one that is not recorded."""
    return _current.get() or Turn()


class Recorder:
    """Holds no state of a call, so threads and tasks may share it.

    `project` may be a name, or None for this repository's: it is then opened on first use.
    """

    def __init__(self, project: "Project | str | None" = None, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise InputError(f"There is no option {min(unknown)!r}. Use: {', '.join(Options.__annotations__)}.")
        if not (project is None or isinstance(project, str) or hasattr(project, "recall")):
            raise InputError(f"Give a Project or its name, not a {type(project).__name__}. A decorator needs its ().")
        self._on_error = options.pop("on_error", None)
        self._search: dict[str, Any] = dict(options)
        self._project = project
        self._lock = threading.Lock()

    @property
    def project(self) -> "Project":
        with self._lock:
            if self._project is None or isinstance(self._project, str):
                from afterwit.project import Project

                self._project = Project.open(self._project)
            return self._project

    def start(self, input: object) -> Turn:
        turn = Turn()
        with self.sparing("recall lessons"):
            if input is not None and (text := as_text(input).strip()):
                block = tracking.innermost()
                found = self.project.recall(
                    clip(text, INPUT_TOKENS), user=block.user, session=block.session, **self._search
                )
                turn = Turn(found.id, found.text)
        self.resume(turn)
        return turn

    def resume(self, turn: Turn) -> None:
        """Tell the open `track` blocks of a turn, which may have started before them."""
        for block in tracking.blocks():
            if turn.id and turn.id not in block.ids:
                block.ids.append(turn.id)

    def finish(self, turn: Turn, error: BaseException | None = None, *, outage: bool = False) -> None:
        """It gives no score: only feedback can say whether an answer was right."""
        if turn.id is None:
            return
        with self.sparing("record the episode"):
            steps = turn.steps[-MOST_STEPS:] + ([] if error is None else [failure_step(error, outage=outage)])
            output = None if turn.output is None else clip(as_text(turn.output), OUTPUT_TOKENS)
            self.project.record(turn.id, output=output, steps=steps, model=turn.model)

    async def astart(self, input: object) -> Turn:
        return await asyncio.to_thread(self.start, input)

    async def afinish(self, turn: Turn, error: BaseException | None = None, *, outage: bool = False) -> None:
        """A task that is being cancelled is recorded too."""
        await asyncio.shield(asyncio.to_thread(self.finish, turn, error, outage=outage))

    @contextmanager
    def turn(self, input: object) -> Iterator[Turn]:
        """Recall on entry, and record on exit. Set the turn's `output` and `model` in the block."""
        turn = self.start(input)
        try:
            with _made_current(turn):
                yield turn
        except BaseException as error:
            self.finish(turn, error)
            raise
        self.finish(turn)

    @asynccontextmanager
    async def aturn(self, input: object) -> AsyncIterator[Turn]:
        turn = await self.astart(input)
        try:
            with _made_current(turn):
                yield turn
        except BaseException as error:
            await self.afinish(turn, error)
            raise
        await self.afinish(turn)

    @contextmanager
    def sparing(self, doing: str) -> Iterator[None]:
        """A failure of ours is reported, and the agent goes on."""
        try:
            yield
        except Exception as error:
            for block in tracking.blocks():
                block.errors.append(error)
            if self._on_error is not None:
                self._on_error(error)
            else:
                log.warning("Afterwit could not %s, and the agent goes on: %s", doing, first_line(error))


@contextmanager
def _made_current(turn: Turn) -> Iterator[None]:
    # Not by token: a generator that holds a turn may be resumed in another context.
    outer = _current.get()
    _current.set(turn)
    try:
        yield
    finally:
        _current.set(outer)
