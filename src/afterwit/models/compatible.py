"""Chat Completions on any compatible server: llama.cpp, vLLM, LM Studio, a gateway."""

import json
from typing import Any

from afterwit.models.protocol import Message, Request, Tokens, ToolCall
from afterwit.models.rejections import Rejection
from afterwit.models.remote import Completion, split_usage
from afterwit.models.served import ServedModel, tool_declarations

_THOUGHTS = ("reasoning", "reasoning_content", "reasoning_details")


class CompatibleModel(ServedModel):
    path = "/chat/completions"
    # Some servers silently ignore the newer name, while those that dislike this one say so.
    _cap_field = "max_tokens"

    def _write(self, request: Request, cap: int) -> dict[str, Any]:
        system = [{"role": "system", "content": request.system}] if request.system else []
        body: dict[str, Any] = {
            "model": self._endpoint.model,
            "messages": system + [_turn(message) for message in request.messages],
            self._cap_field: cap,
        }
        if self._endpoint.temperature is not None:
            body["temperature"] = self._endpoint.temperature
        if request.schema:
            schema = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.tools:
            body["tools"] = tool_declarations(request)
        return body

    def _read(self, body: Any) -> Completion:
        body = body[0] if isinstance(body, list) else body
        usage = body.get("usage") or {}
        tokens = _tokens(usage)
        if body.get("error"):
            raise Rejection(None, body, tokens)
        if not body["choices"]:
            raise Rejection(None, "the reply has no choices", tokens)
        choice = body["choices"][0]
        finish = choice.get("finish_reason")
        if choice.get("error") or finish in ("error", "abort"):
            raise Rejection(None, choice.get("error") or "generation ended in an error", tokens)
        message = choice["message"]
        content = message.get("content") or ""
        if not isinstance(content, str):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        hidden_thoughts = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        refusal = message.get("refusal") or (finish if finish == "content_filter" else None)
        written = message.get("tool_calls") or ()
        calls = tuple(_call(number, call) for number, call in enumerate(written))
        thought = {name: message[name] for name in _THOUGHTS if message.get(name) is not None}
        signed = {c.id: raw["extra_content"] for c, raw in zip(calls, written, strict=True) if raw.get("extra_content")}
        return Completion(
            content,
            tokens,
            calls,
            reasoned=bool(message.get("reasoning") or message.get("reasoning_content") or hidden_thoughts),
            cut_off=finish in ("length", "model_length", "max_tokens"),
            stopped=str(refusal) if refusal else None,
            thoughts=json.dumps([thought, signed]) if thought or signed else "",
        )

    def _adapt(self, rejection: Rejection, request: Request) -> bool:
        if rejection.status == 400 and rejection.mentions("use 'max_completion_tokens'"):
            self._cap_field = "max_completion_tokens"
            return True
        return super()._adapt(rejection, request)


def _turn(message: Message) -> dict[str, Any]:
    """Thoughts go back under the names that the server gave them. Gemini's are signatures on the calls."""
    thought, signed = json.loads(message.thoughts or "[{}, {}]")
    turn: dict[str, Any] = {"role": message.role, "content": message.content, **thought}
    if message.answers:
        turn["tool_call_id"] = message.answers.id
    if message.tool_calls:
        turn["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            | ({"extra_content": signed[call.id]} if call.id in signed else {})
            for call in message.tool_calls
        ]
    return turn


def _call(number: int, call: Any) -> ToolCall:
    arguments = call["function"].get("arguments") or "{}"
    return ToolCall(
        call.get("id") or f"call_{number}",
        call["function"]["name"],
        arguments if isinstance(arguments, str) else json.dumps(arguments),
    )


def _tokens(usage: Any) -> Tokens | None:
    if usage.get("prompt_tokens") is None or usage.get("completion_tokens") is None:
        return None
    prompt = int(usage["prompt_tokens"])
    cached = usage.get("prompt_tokens_details") or {}
    # Where thoughts are counted apart from the completion, only the total shows them.
    output = max(int(usage["completion_tokens"]), int(usage.get("total_tokens") or 0) - prompt)
    return split_usage(
        prompt, output, int(cached.get("cached_tokens") or 0), int(cached.get("cache_write_tokens") or 0)
    )
