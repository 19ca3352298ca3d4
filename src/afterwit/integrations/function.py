"""A plain function as the agent."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from afterwit.core.errors import InputError
from afterwit.integrations.recorder import Options, Recorder, Turn
from afterwit.kernel import ACTKernel

if TYPE_CHECKING:
    from afterwit.project import Project

Returned = TypeVar("Returned")

LESSONS = "lessons"


def remember(
    project: "Project | str | None" = None,
    *,
    input: str | None = None,
    model: str | None = None,
    kernel: ACTKernel | None = None,
    **options: Unpack[Options],
) -> Callable[[Callable[..., Returned]], Callable[..., Returned]]:
    """Fill in the function's `lessons` argument before each call, and record what it returns.

    `input` names the argument that holds the task: by default, the first. The calls of a `kernel` become steps.
    """
    recorder = Recorder(project, **options)

    @contextmanager
    def running(turn: Turn) -> Iterator[None]:
        turn.model = model
        with nullcontext([]) if kernel is None else kernel.recording() as envelopes:
            try:
                yield
            finally:
                turn.steps += envelopes

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        whole = inspect.signature(function)
        public = whole.replace(parameters=[each for each in whole.parameters.values() if each.name != LESSONS])
        task = _task_argument(function, whole, input)

        def given(*args: Any, **kwargs: Any) -> dict[str, Any]:
            bound = public.bind(*args, **kwargs)
            bound.apply_defaults()
            return bound.arguments

        def call(arguments: dict[str, Any], turn: Turn) -> Any:
            bound = whole.bind_partial()
            bound.arguments.update(arguments | {LESSONS: turn.lessons})
            return function(*bound.args, **bound.kwargs)

        def blocking(*args: Any, **kwargs: Any) -> Any:
            arguments = given(*args, **kwargs)
            with recorder.turn(arguments[task]) as turn, running(turn):
                turn.output = call(arguments, turn)
            return turn.output

        async def awaitable(*args: Any, **kwargs: Any) -> Any:
            arguments = given(*args, **kwargs)
            async with recorder.aturn(arguments[task]) as turn:
                with running(turn):
                    turn.output = await call(arguments, turn)
            return turn.output

        wrapper: Any = wraps(function)(awaitable if inspect.iscoroutinefunction(function) else blocking)
        wrapper.__signature__ = public  # so that a web framework does not take `lessons` from a request
        return wrapper  # type: ignore[no-any-return]

    return decorate


def _task_argument(function: Callable[..., Any], signature: inspect.Signature, wanted: str | None) -> str:
    name = getattr(function, "__name__", "The function")
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise InputError(f"{name} is a generator. Inside it, use `with Recorder(project).turn(input) as turn`.")
    if LESSONS not in signature.parameters:
        raise InputError(f"{name} needs an argument named `{LESSONS}`, to put into its prompt.")
    others = [each for each in signature.parameters if each not in (LESSONS, "self", "cls")]
    if not others or (wanted is not None and wanted not in others):
        raise InputError(f"{name} needs an argument {f'named `{wanted}` ' if wanted else ''}that holds the task.")
    return wanted or others[0]
