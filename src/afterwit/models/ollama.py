"""Ollama's native API. Its compatible one cannot set the context size, and silently drops what overflows."""

import json
from typing import Any

from afterwit.models.budget import prompt_tokens
from afterwit.models.protocol import Message, Request, ToolCall
from afterwit.models.rejections import Rejection
from afterwit.models.remote import Completion, Endpoint, split_usage
from afterwit.models.served import ServedModel, tool_declarations


class OllamaModel(ServedModel):
    path = "/api/chat"
    concurrency = 2

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self._url = self._url.copy_with(path=self._url.path.replace(f"/v1{self.path}", self.path))
        self.paid = False
        self._context = 8192

    async def _send(self, request: Request, cap: int) -> Completion:
        done = await super()._send(request, cap)
        self._context = self._context_for(request, cap)
        return done

    def _context_for(self, request: Request, cap: int) -> int:
        """Each change reloads the model, so it grows in powers of two and never shrinks."""
        needed = 2 * prompt_tokens(request) + cap  # figures and code take more tokens than the estimate
        return max(self._context, 1 << (needed - 1).bit_length())

    def _write(self, request: Request, cap: int) -> dict[str, Any]:
        options: dict[str, float] = {"num_ctx": self._context_for(request, cap), "num_predict": cap}
        if self._endpoint.temperature is not None:
            options["temperature"] = self._endpoint.temperature
        system = [{"role": "system", "content": request.system}] if request.system else []
        body = {
            "model": self._endpoint.model,
            "messages": system + [_turn(message) for message in request.messages],
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": options,
        }
        if request.schema:
            body["format"] = request.schema
        if request.tools:
            body["tools"] = tool_declarations(request)
        return body

    def _read(self, body: Any) -> Completion:
        tokens = split_usage(int(body.get("prompt_eval_count") or 0), int(body.get("eval_count") or 0))
        if body.get("error"):
            raise Rejection(None, body, tokens)
        message = body["message"]
        if not body["done"]:
            raise Rejection(None, "generation ended early", tokens)
        calls = tuple(
            ToolCall(
                call.get("id") or f"call_{number}",
                call["function"]["name"],
                json.dumps(call["function"].get("arguments") or {}),
            )
            for number, call in enumerate(message.get("tool_calls") or ())
        )
        return Completion(
            str(message.get("content") or ""),
            tokens,
            calls,
            reasoned=bool(message.get("thinking") or message.get("reasoning")),
            cut_off=body.get("done_reason") == "length",
            thoughts=str(message.get("thinking") or ""),
        )

    def _advice(self, rejection: Rejection) -> str:
        if rejection.status == 404 and rejection.mentions("model"):
            return f"Run: ollama pull {self._endpoint.model}"
        return super()._advice(rejection)


def _turn(message: Message) -> dict[str, Any]:
    turn: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.thoughts:
        turn["thinking"] = message.thoughts
    if message.answers:
        turn |= {"tool_name": message.answers.name, "tool_call_id": message.answers.id}
    if message.tool_calls:
        turn["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": _as_object(call.arguments)}}
            for call in message.tool_calls
        ]
    return turn


def _as_object(arguments: str) -> dict[str, Any]:
    """Ollama takes only an object, even for an earlier call whose arguments were broken."""
    try:
        value = json.loads(arguments)
    except ValueError:
        value = None
    return value if isinstance(value, dict) else {"invalid_arguments": arguments}
