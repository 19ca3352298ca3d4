"""A middleware for LangChain agents."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, NotRequired, Unpack

from afterwit.core.errors import MissingExtraError
from afterwit.integrations.recorder import Options, Recorder, Turn
from afterwit.integrations.steps import followed_by, text_in

try:
    from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ToolCallRequest
    from langchain.agents.middleware.types import OmitFromInput, PrivateStateAttr
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
    from langgraph.errors import GraphBubbleUp
except ModuleNotFoundError as error:
    raise MissingExtraError("The LangChain middleware", "langchain") from error

if TYPE_CHECKING:
    from afterwit.project import Project

State = Mapping[str, Any]


class MemoryState(AgentState[Any]):
    afterwit_episode: NotRequired[Annotated[str | None, OmitFromInput]]
    afterwit_lessons: NotRequired[Annotated[str, PrivateStateAttr]]


class MemoryMiddleware(AgentMiddleware[MemoryState, Any, Any]):
    """`create_agent(model, middleware=[MemoryMiddleware(project)])`. Each run is an episode.

    The turn lives in the graph's state, so a run that is interrupted may end in another process.
    """

    state_schema = MemoryState

    def __init__(self, project: "Project | str | None" = None, **options: Unpack[Options]) -> None:
        super().__init__()
        self._recorder = Recorder(project, **options)

    def before_agent(self, state: State, runtime: object) -> dict[str, Any]:
        return _kept(self._recorder.start(_asked(state)))

    async def abefore_agent(self, state: State, runtime: object) -> dict[str, Any]:
        return _kept(await self._recorder.astart(_asked(state)))

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[[Any], Any]) -> Any:
        try:
            return handler(_with_lessons(request))
        except GraphBubbleUp:
            raise
        except Exception as error:
            self._recorder.finish(self._turn(request.state, request.model), error, outage=True)
            raise

    async def awrap_model_call(self, request: ModelRequest[Any], handler: Callable[[Any], Awaitable[Any]]) -> Any:
        try:
            return await handler(_with_lessons(request))
        except GraphBubbleUp:
            raise
        except Exception as error:
            await self._recorder.afinish(self._turn(request.state, request.model), error, outage=True)
            raise

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[Any], Any]) -> Any:
        try:
            return handler(request)
        except GraphBubbleUp:
            raise
        except Exception as error:
            self._recorder.finish(self._until(request), error)
            raise

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[[Any], Awaitable[Any]]) -> Any:
        try:
            return await handler(request)
        except GraphBubbleUp:
            raise
        except Exception as error:
            await self._recorder.afinish(self._until(request), error)
            raise

    def after_agent(self, state: State, runtime: object) -> None:
        self._recorder.finish(self._answered(state))

    async def aafter_agent(self, state: State, runtime: object) -> None:
        await self._recorder.afinish(self._answered(state))

    def _answered(self, state: State) -> Turn:
        turn = self._turn(state)
        if (structured := state.get("structured_response")) is not None:
            turn.output = structured
        elif state["messages"]:
            turn.output = text_in(state["messages"][-1].content)
        # With no step at all, the outage of an attempt that was then retried would stay on the record.
        turn.steps = turn.steps or [{"action": "answered"}]
        return turn

    def _until(self, request: ToolCallRequest) -> Turn:
        turn = self._turn(request.state)
        turn.step(request.tool_call["name"], request.tool_call["args"], failed=True)
        return turn

    def _turn(self, state: State, model: object = None) -> Turn:
        turn = Turn(state.get("afterwit_episode"))
        self._recorder.resume(turn)
        with self._recorder.sparing("read the run's steps"):
            calls: dict[str | None, Any] = {}
            for message in state["messages"][_last_question(state) + 1 :]:
                if isinstance(message, AIMessage):
                    calls |= {call["id"]: call for call in message.tool_calls}
                    turn.model = message.response_metadata.get("model_name") or turn.model
                elif isinstance(message, ToolMessage) and (call := calls.get(message.tool_call_id)):
                    turn.step(call["name"], call["args"], text_in(message.content), failed=message.status == "error")
            named = getattr(model, "model_name", None) or getattr(model, "model", None)
            turn.model = named if isinstance(named, str) else turn.model
        return turn


def _last_question(state: State) -> int:
    return max((at for at, message in enumerate(state["messages"]) if isinstance(message, HumanMessage)), default=-1)


def _asked(state: State) -> str:
    at = _last_question(state)
    return "" if at < 0 else text_in(state["messages"][at].content)


def _kept(turn: Turn) -> dict[str, Any]:
    return {"afterwit_episode": turn.id, "afterwit_lessons": turn.lessons}


def _with_lessons(request: ModelRequest[Any]) -> ModelRequest[Any]:
    """Only this request gets them, so they never pile up in the conversation."""
    lessons = str(request.state.get("afterwit_lessons") or "")
    if not lessons:
        return request
    if request.system_message is not None:
        return request.override(system_message=_followed_by(request.system_message, lessons))
    first, *rest = request.messages
    if isinstance(first, SystemMessage):
        return request.override(messages=[_followed_by(first, lessons), *rest])
    return request.override(system_message=SystemMessage(lessons))


def _followed_by(message: SystemMessage, lessons: str) -> SystemMessage:
    return message.model_copy(update={"content": followed_by(message.content, lessons)})
