"""What every provider must do, through its real SDK against a loopback server."""

import json
import traceback
from dataclasses import replace

import pytest
from pydantic import BaseModel

from afterwit.kernel import ACTKernel
from afterwit.kernel.adapters import Toolset
from afterwit.learning.acting import act
from afterwit.models import (
    Client,
    ConfigurationError,
    Message,
    Meter,
    Tokens,
    ToolDefinition,
    TransientError,
    UnusableReplyError,
)
from afterwit.redaction import Redactor
from tests.loopback import Response
from tests.models.wire import ASK, KEY, MODELS, error, reply, serving, thoughtful

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("provider", MODELS)]

CAPS = {
    "openai": "max_output_tokens",
    "groq": "max_completion_tokens",
    "gemini": "maxOutputTokens",
    "ollama": "num_predict",
}


class Verdict(BaseModel):
    holds_up: bool


def sent(server, number=-1):
    return json.dumps(server.requests[number].body)


async def test_a_reply_comes_with_normalised_usage(provider):
    async with serving(provider, reply(provider)) as (model, server):
        answer = await model.complete(ASK)
        await model.complete(ASK)
    assert answer.text == "yes"
    assert answer.tokens == (Tokens(100, 0, 0, 20) if provider == "ollama" else Tokens(40, 60, 0, 20))
    assert sent(server).count("The playbook.") == sent(server).count("The question?") == 1
    assert server.requests[0].port == server.requests[1].port


async def test_the_cap_has_the_providers_name_and_nothing_unasked_is_sent(provider):
    async with serving(provider, reply(provider)) as (model, server):
        await model.complete(ASK)
    assert f'"{CAPS.get(provider, "max_tokens")}": 100' in sent(server)
    for word in ("temperature", "top_p", "topP", "seed", "effort", '"reasoning', "hinking", '"stop"'):
        assert word not in sent(server)


@pytest.mark.filterwarnings("ignore:Sampling parameters")
async def test_the_users_settings_are_sent_and_their_cap_is_never_raised(provider):
    async with serving(provider, reply(provider, cut=True), temperature=0.25, max_tokens=77) as (
        model,
        server,
    ):
        with pytest.raises(UnusableReplyError):
            await Client(model, Meter()).complete(ASK)
    assert len(server.requests) == 1
    takes_temperature = provider not in ("anthropic", "gemini")
    assert ('"temperature": 0.25' in sent(server)) is takes_temperature
    assert f'"{CAPS.get(provider, "max_tokens")}": 77' in sent(server)


async def test_missing_usage_is_unknown(provider):
    body = {k: v for k, v in reply(provider).items() if "usage" not in k and "count" not in k}
    if provider == "anthropic":  # its format requires the field, so a gateway with nothing to say sends zeros
        body["usage"] = {"input_tokens": 0, "output_tokens": 0}
    async with serving(provider, body) as (model, _):
        assert (await model.complete(ASK)).tokens is None


async def test_cut_off_replies_are_paid_for_and_never_used(provider):
    steps = reply(provider, "The first 70% of a", cut=True), reply(provider, "<think>and so")
    meter = Meter()
    async with serving(provider, *steps) as (model, _):
        with pytest.raises(UnusableReplyError) as caught:
            await Client(model, meter).complete(ASK)
    assert caught.value.cut_off
    assert (meter.usage.failed_calls, meter.usage.output_tokens) == (2, 40)


async def test_thoughts_are_stripped_and_earn_headroom(provider):
    answer = "Use:\n```py\nx = 1\n```\nThen strip `</think>`."
    steps = reply(provider, f"<think>hm</think>\n{answer}"), reply(provider, f"hm\n</think>\n\n{answer}")
    async with serving(provider, *steps) as (model, server):
        assert [(await model.complete(ASK)).text for _ in steps] == [answer, answer]
    assert f": {100 + model.headroom}" in sent(server)


@pytest.mark.parametrize("text", ["", "<think>the answer is 4</think>"])
async def test_an_empty_or_reasoning_only_reply_is_unusable(provider, text):
    async with serving(provider, reply(provider, text)) as (model, _):
        with pytest.raises(UnusableReplyError) as caught:
            await model.complete(ASK)
    assert (caught.value.cut_off, caught.value.tokens.output) == (False, 20)


async def test_the_sdk_does_not_retry_and_retry_after_is_read(provider):
    async with serving(provider, error(429, headers={"Retry-After": 7}, code=429)) as (model, server):
        with pytest.raises(TransientError) as caught:
            await model.complete(ASK)
    assert (len(server.requests), caught.value.retry_after, caught.value.tokens) == (1, 7, Tokens())


@pytest.mark.parametrize(
    "step",
    [
        Response(b"<html>Bad gateway</html>", 502, {"Content-Type": "text/html"}),
        Response(b"<html>Sign in</html>", 200, {"Content-Type": "text/html"}),
        Response(b'{"choi'),
        Response(None),
    ],
)
async def test_a_broken_answer_is_an_outage(provider, step):
    async with serving(provider, step) as (model, server):
        with pytest.raises(TransientError):
            await model.complete(ASK)
    assert len(server.requests) == 1


async def test_a_bad_key_is_fatal_and_never_shown(provider):
    async with serving(provider, error(401, f"Incorrect API key:\n{KEY}", code=401)) as (model, _):
        with pytest.raises(ConfigurationError, match="Check the key") as caught:
            await model.complete(ASK)
    assert "\n" not in str(caught.value)
    assert KEY not in "".join(traceback.format_exception(caught.value))


async def test_a_redirect_is_not_followed(provider):
    async with serving(provider, Response({}, 307, {"Location": "/elsewhere"})) as (model, server):
        with pytest.raises(ConfigurationError):
            await model.complete(ASK)
    assert len(server.requests) == 1


async def test_keys_in_the_environment_stay_away_from_a_base_url(provider, monkeypatch):
    for vendor in ("OPENAI", "ANTHROPIC", "OPENROUTER", "GROQ", "GEMINI", "GOOGLE", "OLLAMA"):
        monkeypatch.setenv(f"{vendor}_API_KEY", "vendor-secret")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "vendor-secret")
    async with serving(provider, reply(provider), api_key=None) as (model, server):
        await model.complete(ASK)
    assert "vendor-secret" not in repr(server.requests)


async def test_every_path_keeps_the_address_key_and_headers(provider):
    steps = (
        error(503, code=503),
        reply(provider, cut=True),
        reply(provider, "not json"),
        error(400, "This schema is not supported", code=400),
        reply(provider, '{"holds_up": true}'),
    )
    async with serving(provider, *steps, headers={"X-Team": "blue"}) as (model, server):
        client = Client(model, Meter(), backoff=0)
        assert (await client.structured(ASK, Verdict)).holds_up
        await client.structured(replace(ASK, role="curator"), Verdict)
    assert client.meter.usage.calls == 6
    assert ["holds_up" in sent(server, n) for n in range(6)] == [True] * 4 + [False] * 2
    assert all(seen.headers["x-team"] == "blue" and KEY in repr(seen.headers) for seen in server.requests)


async def test_a_tool_is_called_and_answered(provider):
    tool = ToolDefinition("look", "Looks up.", {"type": "object", "properties": {"city": {"type": "string"}}})
    request = replace(ASK, tools=(tool,))
    async with serving(provider, reply(provider, "", call={"city": "Oslo"}), reply(provider)) as (
        model,
        server,
    ):
        (call,) = (await model.complete(request)).tool_calls
        turns = Message("assistant", "", (call,)), Message("tool", "It rains.", answers=call)
        assert (await model.complete(replace(request, messages=request.messages + turns))).text == "yes"
    assert (call.name, json.loads(call.arguments)) == ("look", {"city": "Oslo"})
    assert all(words in sent(server) for words in ("Looks up.", "Oslo", "It rains.", "The playbook."))
    assert sent(server).count(call.id) == 2


class Kept(dict):
    put = dict.__setitem__


async def test_thoughts_go_back_with_the_result_of_a_tool_even_in_a_resumed_run(provider):
    def look(city: str) -> str:
        return "It rains."

    mark, memo, name = "c2lnbmVkIHRob3VnaHQh", Kept(), "gpt-6-luna" if provider == "openai" else None
    steps = thoughtful(provider, mark, {"city": "Oslo"}), error(500), reply(provider)
    with ACTKernel() as kernel:
        kernel.register(look)
        toolset = Toolset(kernel)

        def acting():
            client = Client(model, Meter(), memo=memo, attempts=1)
            return act(client, toolset, lambda call: toolset.adispatch(call.name, call.arguments), ASK, Redactor())

        async with serving(provider, *steps, name=name) as (model, server):
            with pytest.raises(TransientError):
                await acting()
            assert (await acting()).reply.text == "yes"
    assert [sent(server, number).count(mark) for number in range(3)] == ([0] * 3 if provider == "groq" else [0, 1, 1])


async def test_headers_from_a_vendors_variable_go_only_where_its_key_would(provider, monkeypatch):
    for vendor in ("ANTHROPIC", "GROQ", "OPENAI"):
        monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", "X-Gateway-Key: private")
    async with serving(provider, reply(provider)) as (model, server):
        await model.complete(ASK)
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url)
        await model.complete(ASK)
    unnamed, named = ("private" in request.headers.values() for request in server.requests)
    assert not unnamed
    assert named or provider not in ("anthropic", "groq")
