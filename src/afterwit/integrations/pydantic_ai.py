"""A capability for pydantic-ai agents."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, Self, Unpack

from pydantic_ai import AgentRunResult, RunContext
from pydantic_ai.capabilities import AbstractCapability, WrapRunHandler
from pydantic_ai.messages import (
    BaseToolCallPart,
    BaseToolReturnPart,
    ModelMessage,
    ModelResponse,
    RetryPromptPart,
    TextContent,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext

from afterwit.integrations.recorder import Options, Recorder, Turn
from afterwit.integrations.steps import text_in

if TYPE_CHECKING:
    from afterwit.project import Project


class Memory(AbstractCapability[Any]):
    """`Agent(model, capabilities=[Memory(project)])`. Each run is an episode."""

    def __init__(self, project: "Project | str | None" = None, **options: Unpack[Options]) -> None:
        super().__init__()
        self._recorder = Recorder(project, **options)
        self._turn = Turn()
        self._messages: Sequence[ModelMessage] = ()

    @classmethod
    def get_serialization_name(cls) -> None:
        """It holds an open project, which an agent's spec cannot."""

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        return copy(self)

    def get_instructions(self) -> Callable[[], str | None]:
        """As a function, so that pydantic-ai puts the lessons after the instructions that can be cached."""
        return lambda: self._turn.lessons or None

    async def wrap_run(self, ctx: RunContext[Any], *, handler: WrapRunHandler) -> AgentRunResult[Any]:
        async with self._recorder.aturn(_asked(ctx)) as turn:
            self._turn, turn.model = turn, ctx.model.model_name
            try:
                result = await handler()
                turn.output, self._messages = result.output, result.all_messages()
            finally:
                with self._recorder.sparing("read the run's steps"):
                    _read(turn, self._messages, ctx.run_id)
        return result

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._messages = ctx.messages  # a run that fails gives no result to read them from
        return request_context


def _asked(ctx: RunContext[Any]) -> str:
    """A run with no prompt of its own, as after an approval, goes on with the last one."""
    past = [part.content for message in ctx.messages for part in message.parts if isinstance(part, UserPromptPart)]
    prompt = ctx.prompt or (past[-1] if past else "")
    if isinstance(prompt, str):
        return prompt
    return text_in([part.content if isinstance(part, TextContent) else part for part in prompt])


def _read(turn: Turn, messages: Sequence[ModelMessage], run: str | None) -> None:
    arguments = {}
    for message in messages:
        if message.run_id == run and isinstance(message, ModelResponse):
            turn.model = message.model_name or turn.model
        for part in message.parts:
            if isinstance(part, BaseToolCallPart):
                arguments[part.tool_call_id] = part.args
            elif message.run_id == run and isinstance(part, BaseToolReturnPart | RetryPromptPart) and part.tool_name:
                failed = isinstance(part, RetryPromptPart) or part.outcome not in ("success", "skipped")
                turn.step(part.tool_name, arguments.get(part.tool_call_id), part.content, failed=failed)
