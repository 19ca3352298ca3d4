"""Reply bodies in each provider's own format, and a model of each provider on a loopback server."""

import json
from contextlib import asynccontextmanager

from afterwit.models import Message, Request, open_model
from afterwit.models.hosted import HostedModel
from afterwit.models.remote import Endpoint
from afterwit.models.vendors import VENDORS
from tests.loopback import Loopback, Response, completion

ASK = Request("The playbook.", (Message("user", "The question?"),), max_tokens=100)
KEY = "made-up-key-123"
MODELS = {
    "openai": "gpt-4o-mini",
    "anthropic": "claude-haiku-4-5",
    "openrouter": "openai/gpt-4o-mini",
    "groq": "qwen/qwen3.8-27b",
    "gemini": "gemini-3.5-flash-lite",
    "ollama": "llama3:8b",
    "compatible": "any",
}


@asynccontextmanager
async def serving(provider, *steps, name=None, **options):
    name = name or MODELS[provider]
    options = {"api_key": KEY, **options}
    with Loopback(*steps) as server:
        if provider == "openai":  # with a base URL, this prefix would mean a compatible server
            key = options.pop("api_key")
            model = HostedModel(Endpoint(f"openai:{name}", name, server.url, key, **options), VENDORS[provider])
        else:
            spec = name if provider == "compatible" else f"{provider}:{name}"
            model = open_model(spec, base_url=server.url, **options)
        try:
            yield model, server
        finally:
            await model.aclose()


def error(status, message="no", headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


def reply(provider, text="yes", *, cut=False, call=None):
    """Reports 100 prompt tokens, 60 of them cached where the format can say so, and 20 output tokens."""
    return _FORMATS.get(provider, _chat)(text, cut, call)


def thoughtful(provider, mark, call):
    """A call to a tool, with `mark` where the provider puts what it wants back."""
    body = reply(provider, "", call=call)
    if provider == "openai":
        body["output"].insert(0, {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": mark})
    elif provider == "anthropic":
        body["content"].insert(0, {"type": "thinking", "thinking": "", "signature": mark})
    elif provider == "gemini":
        body["candidates"][0]["content"]["parts"][0]["thoughtSignature"] = mark
    elif provider == "ollama":
        body["message"]["thinking"] = mark
    elif provider == "openrouter":
        detail = {"type": "reasoning.encrypted", "id": "rs_1", "format": "openai-responses-v1", "data": mark}
        body["choices"][0]["message"]["reasoning_details"] = [detail]
    else:
        body["choices"][0]["message"]["reasoning" if provider == "groq" else "reasoning_content"] = mark
    return body


def _chat(text, cut, call):
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    function = {"name": "look", "arguments": json.dumps(call)}
    return {"provider": "Any"} | completion(
        text,
        finish="length" if cut else "tool_calls" if call else "stop",
        usage=usage | {"prompt_tokens_details": {"cached_tokens": 60}},
        tool_calls=[{"id": "call_1", "type": "function", "function": function}] if call else None,
    )


def _responses(text, cut, call):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    said = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}
    called = {"type": "function_call", "call_id": "call_1", "name": "look", "arguments": json.dumps(call)}
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": MODELS["openai"],
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": [called if call else said],
        "usage": {
            "input_tokens": 100,
            "input_tokens_details": {"cached_tokens": 60},
            "output_tokens": 20,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 120,
        },
    }


def _anthropic(text, cut, call):
    called = {"type": "tool_use", "id": "call_1", "name": "look", "input": call}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": MODELS["anthropic"],
        "content": [called if call else {"type": "text", "text": text}],
        "stop_reason": "max_tokens" if cut else "tool_use" if call else "end_turn",
        "usage": {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 20},
    }


def _gemini(text, cut, call):
    part = {"functionCall": {"name": "look", "args": call}} if call else {"text": text}
    content = {"role": "model", "parts": [part]}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut else "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 20},
    }


def _ollama(text, cut, call):
    calls = [{"function": {"name": "look", "arguments": call}}] if call else []
    return {
        "message": {"role": "assistant", "content": text, "tool_calls": calls},
        "done": True,
        "done_reason": "length" if cut else "stop",
        "prompt_eval_count": 100,
        "eval_count": 20,
    }


_FORMATS = {"openai": _responses, "anthropic": _anthropic, "gemini": _gemini, "ollama": _ollama}
