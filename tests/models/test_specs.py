import asyncio
import subprocess
import sys

import pytest

from afterwit.core.errors import InputError, MissingExtraError
from afterwit.models import Message, Request, Tokens, open_model
from afterwit.models.vendors import VENDORS
from tests.loopback import Loopback, completion


def headers_sent(model, server):
    async def call():
        await model.complete(Request("s", (Message("user", "q"),)))
        await model.aclose()

    asyncio.run(call())
    return server.requests[-1].headers


def test_no_provider_library_is_loaded_by_the_import():
    code = "import sys, afterwit.models; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "afterwit.models" in loaded
    heavy = {"pydantic_ai", "openai", "anthropic", "groq", "httpx2", "genai_prices", "mistralrs"}
    assert not heavy & set(loaded.split())


def test_with_no_model_and_no_key_the_local_model_is_suggested():
    with pytest.raises(InputError, match="local:HuggingFaceTB/SmolLM2-360M-Instruct"):
        open_model(None)


@pytest.mark.parametrize("provider", VENDORS)
def test_the_model_suggested_for_a_key_opens_and_has_a_price(provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "made-up-key")
    with pytest.raises(InputError, match=f"--model {provider}:") as caught:
        open_model(None)
    model = open_model(str(caught.value).split()[-1])
    assert (model.paid, model.concurrency) == (True, 32)
    assert 0 < model.price(Tokens(cache_read=1000)) <= model.price(Tokens(input=1000))


def test_prices_count_cached_tokens_once_and_admit_ignorance():
    model = open_model("openai:gpt-4o-mini", api_key="made-up-key")
    assert model.price(Tokens(input=1000, cache_read=1000, output=1000)) == pytest.approx(0.000825)
    assert open_model("openai:unheard-of", api_key="made-up-key").price(Tokens(input=1)) is None
    gateway = open_model("openai:gpt-4o-mini", base_url="https://gateway.example/v1")
    assert (gateway.paid, gateway.price(Tokens(input=1))) == (True, None)


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]"])
def test_loopback_is_free(host):
    assert not open_model("llama3:8b", base_url=f"http://{host}:8000/v1").paid


@pytest.mark.parametrize(
    ("spec", "options", "advice"),
    [
        ("gpt-4o", {}, "PROVIDER:NAME"),
        ("openai:", {}, "openai:NAME"),
        ("anthropic:claude", {}, "ANTHROPIC_API_KEY"),
        ("m", {"base_url": "localhost:8000"}, "http://"),
        ("m", {"base_url": "http://localhost:port"}, "http://"),
        ("local:m", {"base_url": "http://localhost"}, "no base URL"),
        ("ollama:m", {"temperature": float("nan")}, "temperature"),
        ("ollama:m", {"max_tokens": 0}, "output cap"),
        ("ollama:m", {"api_key": "secret\nvalue"}, "api_key"),
        ("ollama:m", {"headers": {"X-Team": "secret\r\nX: y"}}, "X-Team"),
    ],
)
def test_a_bad_spec_or_setting_says_what_to_do(spec, options, advice):
    with pytest.raises(InputError, match=advice) as caught:
        open_model(spec, **options)
    assert "secret" not in str(caught.value)


def test_a_missing_sdk_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "google.genai", None)
    with pytest.raises(MissingExtraError, match=r"\[gemini\]"):
        open_model("gemini:any", api_key="made-up-key")


def test_a_base_url_gets_only_a_key_that_is_meant_for_it(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "vendor-key")
    with Loopback(completion("a")) as server:
        assert "authorization" not in headers_sent(open_model("openai:m", base_url=server.url), server)
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert headers_sent(open_model("openai:m"), server)["authorization"] == "Bearer vendor-key"
        monkeypatch.setenv("AFTERWIT_API_KEY", "own-key")
        assert headers_sent(open_model("m", base_url=server.url), server)["authorization"] == "Bearer own-key"
        assert headers_sent(open_model("openai:m"), server)["authorization"] == "Bearer vendor-key"


def test_a_model_serves_one_event_loop_after_another():
    with Loopback(completion("a")) as server:
        model = open_model("m", base_url=server.url)
        assert server.requests == []
        headers_sent(model, server)
        headers_sent(model, server)
    assert len(server.requests) == 2
