import asyncio
import contextvars
import json
import threading
import uuid
from pathlib import Path

import pytest

from afterwit.kernel import ACTKernel, ACTPermissionError, CallError, DefinitionError, ToolError

QUICKSTART = Path(__file__).parents[2] / "examples" / "kernel_quickstart.py"


def test_every_field_of_a_plain_call(frozen, fake, send):
    frozen.register(lambda params: fake.sleep(0.012) or "sunny", "weather.get", timeout_ms=1500, rate_limit=5)
    envelope = send(frozen, "weather.get", {"city": "Oslo"})
    assert json.loads(json.dumps(envelope)) == envelope.to_dict()
    assert uuid.UUID(envelope["intent"].pop("request_id")).version == 4
    assert envelope.to_dict() == {
        "version": "1.0",
        "intent": {
            "raw_intent": "weather.get",
            "params": {"city": "Oslo"},
            "tool": "weather",
            "action": "get",
        },
        "execution": {
            "status": "ok",
            "outcome": "completed",
            "latency_ms": 12,
            "queue_ms": 0,
            "retries": 0,
            "breaker_state": "closed",
            "timeout_ms": 1500,
            "cached": False,
            "replayed": False,
            "fallback": None,
            "quota_requested": 1,
            "quota_consumed": 1,
            "quota_remaining": 9,
            "node": "local",
        },
        "payload": "sunny",
        "error": None,
    }


class UnprintableError(Exception):
    def __str__(self):
        raise RuntimeError


@pytest.mark.parametrize("flavour", ["thread", "inline", "async"])
@pytest.mark.parametrize(
    ("error", "code", "kind", "outcome"),
    [
        (RuntimeError("bug"), "tool.error", "tool", "failed"),
        (ToolError("no such order"), "tool.error", "tool", "failed"),
        (KeyError("internal"), "tool.error", "tool", "failed"),
        (json.JSONDecodeError("upstream", "", 0), "tool.error", "tool", "failed"),
        (SystemExit(3), "tool.error", "tool", "failed"),
        (StopIteration(), "tool.error", "tool", "failed"),
        (UnprintableError(), "tool.error", "tool", "failed"),
        (ValueError("bad city"), "validation.invalid_params", "caller", "failed"),
        (PermissionError("no"), "permission.denied", "denied", "failed"),
        (ACTPermissionError("no"), "permission.denied", "denied", "failed"),
        (ConnectionError("reset"), "tool.unavailable", "outage", "unknown"),
        (TimeoutError(), "tool.unavailable", "outage", "unknown"),
        (asyncio.CancelledError(), "tool.unavailable", "outage", "unknown"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_no_failure_of_a_tool_escapes(kernel, send, flavour, error, code, kind, outcome):
    def blocking():
        raise error

    async def awaiting():
        await asyncio.sleep(0)
        raise error

    options = {"run": "inline"} if flavour == "inline" else {}
    kernel.register(awaiting if flavour == "async" else blocking, "a", **options)
    envelope = send(kernel, "a")
    assert (envelope.error.code, envelope.error.kind, envelope.outcome) == (code, kind, outcome)
    assert envelope.outage == (kind == "outage")
    with pytest.raises(CallError, match=code):
        envelope.unwrap()


def test_a_missing_or_mistyped_param_is_the_callers_mistake(kernel):
    kernel.register(lambda params: params["count"] + 1, "a")
    assert kernel.dispatch("a").error.message == "count: required, but missing"
    assert kernel.dispatch("a", {"count": "x"}).error.code == "validation.invalid_params"


@pytest.mark.parametrize(
    ("intent", "params", "context"),
    [
        (None, None, None),
        (["a"], None, None),
        ("a", [1], None),
        ("a", '{"cut": ', None),
        ("a", '{"n": NaN}', None),
        ("a", "[" * 100_000, None),
        ("a", {}, "context"),
        ("a", {}, {"timeout_ms": "soon"}),
        ("a", {}, {"idempotency_key": ""}),
        ("a", {}, {"caller": "x" * 300}),
        ("a", {}, {"permissions": 5}),
    ],
    ids=range(11),
)
def test_a_malformed_call_is_the_callers_mistake(kernel, intent, params, context):
    kernel.register(lambda params: 1, "a")
    envelope = kernel.dispatch(intent, params, context)
    assert (envelope.error.kind, envelope.outcome) == ("caller", "not_run")


def test_a_misspelt_call_option_is_not_ignored(kernel):
    with pytest.raises(TypeError, match="idempotence_key"):
        kernel.dispatch("a", idempotence_key="k")


@pytest.mark.parametrize("payload", [[{"row": 1}], threading.Lock(), (n for n in range(3))], ids=type)
def test_payloads_are_not_copied(kernel, send, payload):
    kernel.register(lambda: payload, "a")
    envelope = send(kernel, "a")
    assert envelope.to_dict()["payload"] is payload
    assert json.loads(envelope.to_json())["execution"]["status"] == "ok"


@pytest.mark.parametrize("options", [{}, {"run": "inline"}])
def test_ctrl_c_propagates(kernel, options):
    def interrupted():
        raise KeyboardInterrupt

    kernel.register(interrupted, failure_threshold=1, **options)
    with pytest.raises(KeyboardInterrupt):
        kernel.dispatch("interrupted")
    assert kernel.health()["interrupted"].breaker_state == "closed"


def test_context_variables_reach_the_tool_and_do_not_leak_back(kernel, send):
    tenant = contextvars.ContextVar("tenant")

    async def awaiting():
        tenant.set(tenant.get() + "!")
        await asyncio.sleep(0)
        return tenant.get()

    kernel.register(awaiting)
    kernel.register(lambda: tenant.set("x").old_value + "!", "thread")
    kernel.register(lambda: tenant.set("x").old_value + "!", "inline", run="inline")
    tenant.set("acme")
    assert [send(kernel, name).payload for name in kernel.tools] == ["acme!"] * 3
    assert tenant.get() == "acme"


def test_the_environment_sets_defaults_and_arguments_beat_it(monkeypatch, fake):
    def down():
        raise ConnectionError

    monkeypatch.setenv("ACT_DEFAULT_TIMEOUT_MS", "7000")
    monkeypatch.setenv("ACT_DEFAULT_RETRIES", "4")
    for arguments, expected in [((), (7000, 4)), ((900, 0), (900, 0))]:
        kernel = ACTKernel(*arguments, clock=fake.clock)
        kernel.register(down, idempotent=True)
        execution = kernel.dispatch("down")["execution"]
        assert (execution["timeout_ms"], execution["retries"]) == expected
    monkeypatch.setenv("ACT_DEFAULT_RETRIES", "many")
    with pytest.raises(DefinitionError, match="ACT_DEFAULT_RETRIES"):
        ACTKernel()


def test_act_debug_logs_each_call_without_its_params(python):
    log = python(QUICKSTART, ACT_DEBUG="1").stderr
    assert "weather.get_current ok" in log
    assert "Oslo" not in log


def test_the_quickstart_needs_no_dependency_and_writes_nothing(python, tmp_path):
    home = tmp_path / "read-only"
    home.mkdir(mode=0o555)
    done = python("-S", QUICKSTART, HOME=str(home), AFTERWIT_HOME=str(home / "afterwit"))
    assert json.loads(done.stdout)["payload"] == {"city": "Oslo", "temperature": 22, "condition": "sunny"}
    assert (done.stderr, list(home.iterdir())) == ("", [])
