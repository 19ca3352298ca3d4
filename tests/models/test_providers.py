"""What each provider does in its own way, simulated on a loopback server."""

import json
from dataclasses import replace
from email.utils import formatdate
from time import time

import pytest

from afterwit.models import (
    BillingError,
    BudgetError,
    Client,
    ConfigurationError,
    Limits,
    Message,
    Meter,
    ModelError,
    Tokens,
    TooLargeError,
    ToolDefinition,
    TransientError,
    UnusableReplyError,
    open_model,
)
from tests.loopback import Loopback, Response, completion
from tests.models.wire import ASK, error, reply, serving, thoughtful

pytestmark = pytest.mark.anyio

SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
SPEND_CODES = [f"{scope}_spend_limit_exceeded" for scope in ("organization", "project", "api_key")]
QUOTA = "You exceeded your current quota, please check your plan and billing details. Quota exceeded, limit: "
ADVISED_RETRY = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "12s"}]


def anthropic_error(status, kind, message="no", **fields):
    return Response({"type": "error", "error": {"type": kind, "message": message, **fields}}, status)


def anthropic_stream_error():
    start = {"type": "message_start", "message": reply("anthropic") | {"content": [], "stop_reason": None}}
    events = start, anthropic_error(529, "overloaded_error").body
    raw = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Response(raw.encode(), headers={"Content-Type": "text/event-stream"})


def gemini_quota(limit):
    return error(429, f"{QUOTA}{limit}", code=429, details=ADVISED_RETRY)


def gemini_finish(reason):
    return reply("gemini") | {"candidates": [{"content": {"role": "model"}, "finishReason": reason}]}


OPENAI_ERRORS = [
    *((error(429, code=code), BillingError) for code in ["credit_balance_exhausted", *SPEND_CODES]),
    (error(429, type="insufficient_quota"), BillingError),
    (error(429, type="billing_not_active"), BillingError),
    (
        error(429, "Limit: 500. Add a payment method under billing.", code="rate_limit_exceeded"),
        TransientError,
    ),
    (error(429, code="slow_down"), TransientError),
    (error(429, "Request too large for m on tokens per min", code="rate_limit_exceeded"), TooLargeError),
    (error(400, code="context_length_exceeded"), TooLargeError),
    (error(400, code="invalid_prompt"), UnusableReplyError),
    (error(400, "Unsupported value: 'temperature'"), ConfigurationError),
    (error(404, code="model_not_found"), ConfigurationError),
    (error(500, headers={"x-should-retry": "false"}), ModelError),
    (error(400, headers={"x-should-retry": "true"}), TransientError),
]
OPENROUTER_ERRORS = [
    (error(402, code=402), BillingError),
    (error(402, headers={"Retry-After": 3}, code=402), TransientError),
    (error(403, "Your input was flagged", code=403, metadata={"reasons": ["x"]}), UnusableReplyError),
    (error(403, "Not permitted", code=403), ConfigurationError),
    *((error(status, code=status), TransientError) for status in (408, 502, 503)),
    (error(200, code=502), TransientError),
    (error(200, code=402), BillingError),
    (completion("half", finish="error") | {"provider": "Any"}, TransientError),
    (completion("half", finish="content_filter") | {"provider": "Any"}, UnusableReplyError),
    (reply("openrouter") | {"choices": []}, TransientError),
]
REFUSAL = [{"type": "message", "id": "m", "role": "assistant", "content": [{"type": "refusal", "refusal": "No"}]}]
FAILURES = {
    "openai": [
        *OPENAI_ERRORS,
        (reply("openai") | {"output": REFUSAL}, UnusableReplyError),
        (
            reply("openai", cut=True) | {"incomplete_details": {"reason": "content_filter"}},
            UnusableReplyError,
        ),
        (
            reply("openai") | {"status": "failed", "error": {"code": "server_error", "message": "x"}},
            TransientError,
        ),
    ],
    "anthropic": [
        (anthropic_error(529, "overloaded_error"), TransientError),
        (anthropic_error(429, "rate_limit_error"), TransientError),
        (
            anthropic_error(400, "invalid_request_error", "You have reached your specified API usage limits"),
            BillingError,
        ),
        (
            anthropic_error(429, "rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
            BillingError,
        ),
        (anthropic_error(400, "invalid_request_error", "prompt is too long: 9 > 8"), TooLargeError),
        (anthropic_error(400, "invalid_request_error", "temperature is deprecated"), ConfigurationError),
        (reply("anthropic") | {"stop_reason": "model_context_window_exceeded"}, TooLargeError),
        *(
            (reply("anthropic") | {"stop_reason": reason}, UnusableReplyError)
            for reason in ("refusal", "pause_turn", "schema_enforcement_failed")
        ),
    ],
    "openrouter": OPENROUTER_ERRORS,
    "groq": [(error(498), TransientError), (error(413, code="rate_limit_exceeded"), TooLargeError)],
    "gemini": [
        (gemini_quota(0), BillingError),
        (gemini_quota(15), TransientError),
        (error(400, "API key not valid", code=400), ConfigurationError),
        ({"promptFeedback": {"blockReason": "SAFETY"}}, UnusableReplyError),
        *((gemini_finish(why), UnusableReplyError) for why in ("MAX_TOKENS", "RECITATION", "OTHER")),
    ],
    "ollama": [
        (Response({"error": "the input length exceeds the context length"}, 400), TooLargeError),
        (Response({"error": "model 'm' not found"}, 404), ConfigurationError),
        ({"error": "an error was encountered while running the model"}, TransientError),
        (reply("ollama") | {"done": False}, TransientError),
        (reply("ollama") | {"message": {"content": "", "thinking": "4"}}, UnusableReplyError),
    ],
    "compatible": [
        *OPENAI_ERRORS,
        *OPENROUTER_ERRORS,
        (Response([gemini_quota(0).body], 429), BillingError),
        ([error(400, "API key not valid", code=400).body], ConfigurationError),
        (error(400, type="exceed_context_size_error", n_prompt_tokens=9, n_ctx=8), TooLargeError),
        (Response({"message": "This model's maximum context length is 8 tokens"}, 400), TooLargeError),
        (completion(None, reasoning="4"), UnusableReplyError),
        (completion(None, reasoning_content="4"), UnusableReplyError),
        (completion(None, finish="length"), UnusableReplyError),
        (completion(None, refusal="No"), UnusableReplyError),
    ],
}


@pytest.mark.parametrize(
    ("provider", "step", "kind"), [(name, *case) for name, cases in FAILURES.items() for case in cases]
)
async def test_failures_are_sorted_by_body_as_well_as_status(provider, step, kind):
    async with serving(provider, step) as (model, server):
        with pytest.raises(ModelError) as caught:
            await model.complete(ASK)
    assert type(caught.value) is kind
    assert len(server.requests) == 1


async def test_openai_is_told_not_to_store_and_a_thinking_model_starts_with_headroom():
    async with serving("openai", reply("openai"), name="gpt-6-luna") as (model, server):
        with pytest.raises(BudgetError):
            await Client(model, Meter(Limits(tokens=4000))).complete(ASK)
        await model.complete(replace(ASK, schema=SCHEMA))
    body = server.requests[0].body
    assert (body["store"], body["max_output_tokens"], body["text"]["format"]["strict"]) == (False, 4196, True)
    assert "effort" not in json.dumps(body)


async def test_anthropic_caches_the_system_block_alone_and_counts_cache_writes():
    body = reply("anthropic")
    body["usage"]["cache_creation_input_tokens"] = 500
    async with serving("anthropic", body) as (model, server):
        assert (await model.complete(replace(ASK, schema=SCHEMA))).tokens == Tokens(40, 60, 500, 20)
    sent = server.requests[0].body
    assert sent["system"][0]["cache_control"]["type"] == "ephemeral"
    assert json.dumps(sent).count("cache_control") == 1
    assert sent["output_config"]["format"]["type"] == "json_schema"


async def test_an_anthropic_error_in_mid_stream_is_an_outage():
    async with serving("anthropic", anthropic_stream_error(), max_tokens=60_000) as (model, _):
        with pytest.raises(TransientError):
            await model.complete(ASK)


async def test_openrouter_must_honour_every_parameter_and_may_pad_its_reply():
    padded = Response(b"\n  \n" + json.dumps(reply("openrouter")).encode())
    async with serving("openrouter", padded) as (model, server):
        assert (await model.complete(ASK)).text == "yes"
    assert server.requests[0].body["provider"] == {"require_parameters": True}


async def test_groq_gets_no_schema_for_a_model_without_strict_mode():
    async with serving("groq", reply("groq"), name="llama-3.3-70b-versatile") as (model, server):
        await model.complete(replace(ASK, schema=SCHEMA))
    assert not {"response_format", "max_tokens"} & set(server.requests[0].body)


async def test_gemini_thoughts_count_as_output_and_earn_headroom():
    starved = gemini_finish("MAX_TOKENS")
    starved["usageMetadata"] = {"promptTokenCount": 9, "thoughtsTokenCount": 100}
    async with serving("gemini", starved, reply("gemini")) as (model, server):
        client = Client(model, Meter())
        assert (await client.complete(ASK)).text == "yes"
    assert client.meter.usage.output_tokens == 120
    assert server.requests[1].body["generationConfig"]["maxOutputTokens"] > 4096


async def test_gemini_gives_its_wait_in_the_body():
    async with serving("gemini", gemini_quota(15)) as (model, _):
        with pytest.raises(TransientError) as caught:
            await model.complete(ASK)
    assert caught.value.retry_after == 12


async def test_ollama_never_truncates_and_its_context_only_grows(monkeypatch):
    with Loopback(reply("ollama")) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url.removeprefix("http://"))
        model = open_model("ollama:llama3:8b")
        for request in (ASK, replace(ASK, system="word " * 10_000), ASK):
            await model.complete(request)
        await model.aclose()
    assert (model.paid, model.concurrency) == (False, 2)
    assert [seen.body["options"]["num_ctx"] for seen in server.requests] == [8192, 32768, 32768]
    for seen in server.requests:
        assert (seen.path, seen.body["truncate"], seen.body["shift"]) == ("/api/chat", False, False)


async def test_a_server_that_wants_the_newer_cap_name_gets_it_from_then_on():
    refusal = error(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
    async with serving("compatible", refusal, completion("yes")) as (model, server):
        await Client(model, Meter()).complete(replace(ASK, schema=SCHEMA))
    assert set(server.requests[1].body) == {"model", "messages", "max_completion_tokens", "response_format"}


async def test_a_thought_cut_off_without_any_mark_gets_headroom():
    steps = completion("Let me see", finish="length"), completion("Let me see.</think>4")
    async with serving("compatible", *steps) as (model, server):
        assert (await Client(model, Meter()).complete(ASK)).text == "4"
    assert [seen.body["max_tokens"] for seen in server.requests] == [100, 400 + 4096]


@pytest.mark.parametrize("form", ["date", "milliseconds"])
async def test_retry_after_in_its_other_forms(form):
    date = {"Retry-After": formatdate(time() + 3600, usegmt=True)}
    step = error(429, headers=date if form == "date" else {"retry-after-ms": 3_600_000})
    async with serving("compatible", step) as (model, _):
        with pytest.raises(TransientError) as caught:
            await model.complete(ASK)
    assert caught.value.retry_after == pytest.approx(3600, abs=100)


async def test_a_server_that_is_not_running_is_named():
    with Loopback() as server:
        model = open_model("m", base_url=server.url)
    with pytest.raises(TransientError, match=f"cannot connect to {server.url}"):
        await model.complete(ASK)


@pytest.mark.parametrize("provider", ["anthropic", "compatible"])
async def test_a_signature_goes_back_with_the_calls_that_were_kept(provider):
    body = thoughtful(provider, "c2lnbmVk", {"city": "Oslo"})
    calls = body["content"] if provider == "anthropic" else body["choices"][0]["message"]["tool_calls"]
    calls.append(calls[-1] | {"id": "call_2"})
    if provider == "compatible":  # as Gemini's compatible endpoint signs a call
        calls[0]["extra_content"] = {"google": {"thought_signature": "c2lnbmVk"}}
    request = replace(ASK, tools=(ToolDefinition("look", "Looks up.", {"type": "object"}),))
    async with serving(provider, body, reply(provider)) as (model, server):
        first = await model.complete(request)
        kept = first.tool_calls[0]
        turns = Message("assistant", "", (kept,), thoughts=first.thoughts), Message("tool", "Rain.", answers=kept)
        await model.complete(replace(request, messages=request.messages + turns))
    sent = json.dumps(server.requests[1].body)
    assert (sent.count("c2lnbmVk"), "call_2" in sent) == (1 if provider == "anthropic" else 2, False)
