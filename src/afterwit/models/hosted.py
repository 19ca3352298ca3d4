"""Hosted providers, through pydantic-ai's direct API."""

import os
from dataclasses import dataclass, replace
from typing import Any, cast

from pydantic_ai import exceptions, messages
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from afterwit.models.errors import BillingError, ConfigurationError, ModelError, TooLargeError
from afterwit.models.protocol import Message, Request, Tokens, ToolCall
from afterwit.models.rejections import Rejection
from afterwit.models.remote import (
    CONNECT_SECONDS,
    READ_SECONDS,
    Completion,
    Endpoint,
    PerLoop,
    RemoteModel,
    split_usage,
)
from afterwit.models.served import http_client
from afterwit.models.vendors import VENDORS, Vendor

_KINDS: dict[type[Exception], type[ModelError]] = {
    exceptions.ModelQuotaExceededError: BillingError,
    exceptions.ModelContextWindowExceededError: TooLargeError,
    exceptions.UserError: ConfigurationError,
}
_FINISHED = ("stop", "tool_call")


@dataclass(frozen=True, slots=True)
class _Connection:
    model: Model
    http: Any

    async def aclose(self) -> None:
        await self.http.aclose()


class HostedModel(RemoteModel):
    def __init__(self, endpoint: Endpoint, vendor: Vendor) -> None:
        super().__init__(endpoint)
        self.headroom = vendor.headroom
        self._vendor = vendor
        self._connections = PerLoop(self._connect)
        profile = self._connect().model.profile
        self._takes_schema = profile.get("supports_json_schema_output", False)
        self._thinks = bool(profile.get("thinking_always_enabled") or profile.get("thinking_enabled_by_default"))

    async def aclose(self) -> None:
        await self._connections.aclose()

    def _connect(self) -> _Connection:
        http: Any
        if self._vendor.sdk == "groq":  # the one SDK that is still built on httpx
            import httpx

            timeout = httpx.Timeout(READ_SECONDS, connect=CONNECT_SECONDS)
            http = httpx.AsyncClient(timeout=timeout, trust_env=not self._endpoint.loopback)
        else:
            http = http_client(self._endpoint)
        http.event_hooks = {"request": [self._without_foreign_headers]}
        # With no key of ours, an SDK would take one from the environment and send it to this address.
        endpoint = replace(self._endpoint, key=self._endpoint.key or "none")
        return _Connection(self._vendor.build(endpoint, http), http)

    async def _without_foreign_headers(self, request: Any) -> None:
        """An SDK adds the headers of a variable, which may hold a gateway's key. They go only where its key would."""
        owner, ours = VENDORS.get(self._vendor.sdk), self._endpoint
        if not owner or owner.owns(ours.url):
            return
        for line in os.environ.get(f"{owner.sdk.upper()}_CUSTOM_HEADERS", "").split("\n"):
            name, _, value = (part.strip() for part in line.partition(":"))
            if request.headers.get(name) == value and value not in ours.headers.values():
                del request.headers[name]

    async def _send(self, request: Request, cap: int) -> Completion:
        settings = self._vendor.settings(cap) | {
            "max_retries": 0,
            "extra_headers": dict(self._endpoint.headers),
        }
        if self._endpoint.temperature is not None:
            settings["temperature"] = self._endpoint.temperature
        model = self._connections.get().model
        history = _history(request)
        try:
            response = await model_request(
                model,
                history,
                model_settings=cast(ModelSettings, settings),
                model_request_parameters=_parameters(request),
                instrument=False,
            )
        except (exceptions.AgentRunError, exceptions.UserError) as error:
            raise _rejection(error) from None
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            # The SDKs do not validate a 200, so a body of another form fails wherever it is first read.
            raise Rejection(None, f"the reply cannot be read ({type(error).__name__}: {error})") from None
        return replace(_completion(response), thoughts=_thoughts(response) if request.tools else "")


def _history(request: Request) -> list[messages.ModelMessage]:
    history: list[messages.ModelMessage] = []
    for message in request.messages:
        if message.role == "assistant":
            history.append(_response(message))
        else:
            # The results of parallel tool calls must share one turn.
            earlier = history.pop().parts if history and isinstance(history[-1], messages.ModelRequest) else []
            parts = cast(list[messages.ModelRequestPart], [*earlier, _part(message)])
            history.append(messages.ModelRequest(parts, instructions=request.system or None))
    return history


def _response(message: Message) -> messages.ModelResponse:
    """A turn with thoughts goes back as it came, less any calls that the caller has dropped."""
    if message.thoughts:
        whole = cast(messages.ModelResponse, messages.ModelMessagesTypeAdapter.validate_json(message.thoughts)[0])
        dropped = [call for call in whole.tool_calls if call.tool_call_id not in {c.id for c in message.tool_calls}]
        return replace(whole, parts=[part for part in whole.parts if part not in dropped])
    text = [messages.TextPart(message.content)] if message.content else []
    calls = [messages.ToolCallPart(call.name, call.arguments, call.id) for call in message.tool_calls]
    return messages.ModelResponse([*text, *calls])


def _thoughts(response: messages.ModelResponse) -> str:
    """The whole response, since the order of its parts matters, and Gemini signs the calls themselves.

    A thought with neither id nor signature, as Groq's, is not wanted back: pydantic-ai would send it as answer text.
    """
    thought = any(
        (isinstance(part, messages.ThinkingPart) and (part.signature or part.id or part.provider_details))
        or "thought_signature" in (part.provider_details or ())
        for part in response.parts
    )
    return messages.ModelMessagesTypeAdapter.dump_json([response], exclude_none=True).decode() if thought else ""


def _part(message: Message) -> messages.ModelRequestPart:
    if message.answers:
        return messages.ToolReturnPart(message.answers.name, message.content, message.answers.id)
    return messages.UserPromptPart(message.content)


def _parameters(request: Request) -> ModelRequestParameters:
    tools = [
        ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=dict(tool.parameters))
        for tool in request.tools
    ]
    if not request.schema:
        return ModelRequestParameters(function_tools=tools)
    shape = OutputObjectDefinition(dict(request.schema), name="reply", strict=True)
    return ModelRequestParameters(function_tools=tools, output_mode="native", output_object=shape)


def _completion(response: messages.ModelResponse) -> Completion:
    usage = response.usage
    tokens = split_usage(usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
    details = response.provider_details or {}
    reason = details.get("refusal") or details.get("block_reason") or details.get("finish_reason")
    finish = response.finish_reason
    if reason in ("error", "failed"):
        raise Rejection(None, details.get("error") or "generation ended in an error", tokens)
    if reason == "model_context_window_exceeded":
        raise Rejection(None, "the reply ran past the context window", tokens, kind=TooLargeError)
    finished = response.state == "complete" and finish in _FINISHED and reason != "pause_turn"
    return Completion(
        "".join(part.content for part in response.parts if isinstance(part, messages.TextPart)),
        tokens,
        tuple(ToolCall(call.tool_call_id, call.tool_name, _arguments(call)) for call in response.tool_calls),
        reasoned=any(isinstance(part, messages.ThinkingPart) for part in response.parts)
        or any(usage.details.get(key) for key in ("reasoning_tokens", "thoughts_tokens")),
        cut_off=finish == "length",
        stopped=None if finished or finish == "length" else str(reason or finish or "no finish reason"),
    )


def _arguments(call: messages.ToolCallPart) -> str:
    return call.args if isinstance(call.args, str) and call.args else call.args_as_json_str()


def _rejection(error: exceptions.AgentRunError | exceptions.UserError) -> Rejection:
    kind = next((ours for theirs, ours in _KINDS.items() if isinstance(error, theirs)), None)
    if isinstance(error, exceptions.ModelHTTPError):
        # An error that came after a 200 may follow work that is billed.
        tokens = None if error.in_stream else Tokens()
        return Rejection(error.status_code, error.body, tokens, error.retry_after, error.provider_retry_hint, kind)
    status = getattr(error.__cause__, "status_code", None) or getattr(error.__cause__, "code", None)
    if status in range(300, 400):
        return Rejection(status, "the address redirects to another", Tokens())
    unsent = isinstance(error, exceptions.UserError) or (
        isinstance(error, exceptions.ModelConnectionError) and error.phase == "connect"
    )
    return Rejection(None, error.message, Tokens() if unsent else None, kind=kind)
