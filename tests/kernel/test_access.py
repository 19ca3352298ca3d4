"""Permissions, approval, the cache and fallbacks."""

import itertools

import pytest

from afterwit.kernel import ACTKernel, current_call


def counting():
    counter = itertools.count(1)
    return lambda params: next(counter)


def down(params):
    raise ConnectionError("reset")


def test_a_tool_needs_all_of_its_permissions(kernel, send):
    kernel.register(counting(), "refund", permissions=["billing", "write"])
    denied = send(kernel, "refund", {"permissions": ["billing", "write"]}, permissions="write")
    assert (denied.status, denied.error.kind, denied.outcome) == ("rejected", "denied", "not_run")
    assert "billing" in denied.error.message
    assert send(kernel, "refund", permissions=["billing", "write"]).payload == 1


def test_a_dangerous_tool_is_refused_unless_someone_approves(kernel):
    kernel.register(counting(), "wipe", dangerous=True)
    kernel.register(lambda: kernel.dispatch("wipe").status, "outer")
    assert "no approver" in kernel.dispatch("wipe", {"approved": True}).error.message
    assert kernel.dispatch("outer", approved=True).payload == "rejected"
    assert kernel.dispatch("wipe", approved=True).payload == 1


@pytest.mark.parametrize("is_async", [False, True])
def test_the_approver_sees_the_call_and_only_true_approves(send, is_async):
    def decide(call):
        return call.params["answer"]

    async def decide_later(call):
        return decide(call)

    kernel = ACTKernel(20_000, approver=decide_later if is_async else decide)
    kernel.register(counting(), "wipe", dangerous=True)
    assert [send(kernel, "wipe", {"answer": each}).payload for each in (False, "no", True)] == [None, None, 1]
    broken = send(kernel, "wipe")
    assert (broken.error.code, broken.outcome) == ("internal.error", "not_run")


def test_an_approval_that_comes_after_the_deadline_runs_nothing(send, gate):
    kernel = ACTKernel(approver=lambda call: gate.wait())
    kernel.register(counting(), "wipe", dangerous=True)
    late = send(kernel, "wipe", timeout_ms=20)
    gate.set()
    assert (late.status, late.outcome) == ("timeout", "not_run")
    assert send(kernel, "wipe").payload == 1


def test_the_cache_is_opt_in_and_expires(frozen, fake, send):
    frozen.register(counting(), "fresh")
    frozen.register(counting(), "kept", cache_ttl=60)
    assert [send(frozen, name).payload for name in ("fresh", "fresh", "kept", "kept")] == [1, 2, 1, 1]
    hit = send(frozen, "kept")["execution"]
    assert (hit["cached"], hit["quota_consumed"], hit["outcome"]) == (True, 0, "not_run")
    fake.sleep(60)
    assert send(frozen, "kept").payload == 2


def test_the_cache_and_keys_serve_no_one_who_lacks_permission(kernel):
    kernel.register(counting(), "a", cache_ttl=60, permissions=["read"])
    assert kernel.dispatch("a", caller="ann", permissions=["read"], idempotency_key="k").payload == 1
    assert kernel.dispatch("a", caller="ann").status == "rejected"
    assert kernel.dispatch("a", caller="ann", idempotency_key="k").status == "rejected"
    assert kernel.dispatch("a", caller="bob", permissions=["read"]).payload == 2
    assert kernel.dispatch("a", caller="ann", permissions=["read", "admin"]).payload == 3


def test_the_cache_is_bounded_and_keeps_neither_failures_nor_iterators():
    kernel = ACTKernel(cache_size=2)
    kernel.register(counting(), "a", cache_ttl=60)
    kernel.register(down, cache_ttl=60)
    kernel.register(lambda: iter("ab"), "stream", cache_ttl=60)
    assert [kernel.dispatch("a", {"n": n}).payload for n in (1, 2, 1, 3, 1, 2)] == [1, 2, 1, 3, 1, 4]
    assert not any(kernel.dispatch(name)["execution"]["cached"] for name in ("down", "stream") * 2)


def test_a_fallback_gives_degraded_and_says_why(frozen, send):
    frozen.register(down, idempotent=True, retries=0, failure_threshold=1, fallback="spare")
    frozen.register(lambda params: params["city"], "spare")
    for code in ("tool.unavailable", "execution.circuit_open"):
        envelope = send(frozen, "down", {"city": "Oslo"})
        assert (envelope.status, envelope.unwrap(), envelope.error.code) == ("degraded", "Oslo", code)
        assert envelope["execution"]["fallback"] == "spare"


def test_a_fallback_has_the_last_fifth_of_the_deadline(frozen, fake, send):
    def slow():
        fake.sleep(0.8)
        raise ConnectionError

    frozen.register(slow, idempotent=True, timeout_ms=1000, fallback=lambda: current_call().remaining)
    assert send(frozen, "slow").payload == pytest.approx(0.2)


def test_a_hung_tool_leaves_time_for_its_fallback(frozen, gate):
    frozen.register(lambda: gate.wait(), "a", idempotent=True, retries=0, timeout_ms=300, fallback=lambda: "stale")
    envelope = frozen.dispatch("a")
    assert (envelope.payload, envelope.error.code) == ("stale", "execution.timeout")


def test_a_fallback_does_not_repeat_a_side_effect_or_hide_a_mistake(frozen):
    frozen.register(down, fallback=counting())
    frozen.register(lambda params: params["city"], "picky", idempotent=True, fallback=counting())
    assert (frozen.dispatch("down").status, frozen.dispatch("picky").status) == ("error", "error")


def test_a_fallback_keeps_its_own_policy_and_has_no_fallback(frozen):
    frozen.register(down, "a", idempotent=True, retries=0, fallback="b")
    frozen.register(down, "b", idempotent=True, retries=0, fallback="a", permissions=["b"])
    assert "lacks permission" in frozen.dispatch("a").error.message
    assert frozen.dispatch("a", permissions=["b"]).error.message.count("fallback failed") == 1
