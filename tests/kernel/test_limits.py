import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from afterwit.kernel import ACTKernel, DefinitionError, MemoryQuotas, Quota, ToolError, ToolUnavailableError


def obedient(params):
    """Does what its caller says."""
    return params.get("do", lambda: "fine")()


def bug():
    raise RuntimeError("bug")


class Elsewhere(MemoryQuotas):
    """A store of the user's own, which the kernel must assume can block."""


def test_calls_overlap_and_half_open_admits_one_probe(frozen, fake, gate, eventually):
    frozen.register(obedient, failure_threshold=2, timeout_ms=20_000)
    barrier = threading.Barrier(10, timeout=20)
    with ThreadPoolExecutor(10) as pool:
        assert all(each.ok for each in pool.map(frozen.dispatch, ["obedient"] * 10, [{"do": barrier.wait}] * 10))
        for _ in range(2):
            frozen.dispatch("obedient", {"do": bug})
        assert frozen.dispatch("obedient").error.retry_after_ms == 30_000
        fake.sleep(30)
        calls = [pool.submit(frozen.dispatch, "obedient", {"do": gate.wait}) for _ in range(10)]
        eventually(lambda: sum(call.done() for call in calls) == 9)
        gate.set()
    assert sorted(call.result().status for call in calls) == ["ok"] + ["rejected"] * 9
    assert frozen.health()["obedient"].breaker_state == "closed"


def test_a_success_from_before_the_trip_does_not_close_the_breaker(frozen, fake, gate, eventually):
    frozen.register(obedient, failure_threshold=1, timeout_ms=60_000)
    early = threading.Event()
    with ThreadPoolExecutor() as pool:
        stale = pool.submit(frozen.dispatch, "obedient", {"do": early.wait})
        eventually(lambda: frozen.health()["obedient"].running == 1)
        frozen.dispatch("obedient", {"do": bug})
        fake.sleep(30)
        pool.submit(frozen.dispatch, "obedient", {"do": gate.wait})
        eventually(lambda: frozen.health()["obedient"].running == 2)
        early.set()
        state = stale.result()["execution"]["breaker_state"]
        gate.set()
    assert state == "half-open"


@pytest.mark.parametrize("error", [ValueError("bad"), PermissionError(), ToolError("no such order")])
def test_mistakes_and_refusals_do_not_trip_the_breaker(kernel, error):
    def refuse():
        raise error

    kernel.register(obedient)
    for _ in range(10):
        assert not kernel.dispatch("obedient", {"do": refuse}).ok
    assert kernel.dispatch("obedient").ok


def test_an_open_breaker_costs_no_quota(frozen):
    frozen.register(bug, failure_threshold=1, rate_limit=5)
    executions = [frozen.dispatch("bug")["execution"] for _ in range(3)]
    assert [(each["quota_consumed"], each["quota_remaining"]) for each in executions] == [
        (1, 9),
        (0, 9),
        (0, 9),
    ]


def test_there_is_no_limit_unless_one_is_asked_for(frozen):
    frozen.register(obedient)
    assert all(frozen.dispatch("obedient").ok for _ in range(100))
    assert frozen.dispatch("obedient")["execution"]["quota_remaining"] is None


def test_a_fractional_rate_admits_calls(frozen, fake):
    frozen.register(obedient, rate_limit=0.4)
    assert frozen.dispatch("obedient").ok
    refused = frozen.dispatch("obedient")
    assert (refused.error.code, refused.error.retry_after_ms, refused.outage) == (
        "quota.exceeded",
        2500,
        True,
    )
    fake.sleep(2.5)
    assert frozen.dispatch("obedient").ok


def test_a_tools_actions_share_its_limit(frozen, fake):
    frozen.register(obedient, "mail.send", rate_limit=0.001)
    frozen.limit("mail", rate=1, capacity=2)
    frozen.register(obedient, "mail.read")
    assert [frozen.dispatch(f"mail.{action}").ok for action in ("read", "read", "send")] == [
        True,
        True,
        False,
    ]
    fake.sleep(1)
    assert frozen.dispatch("mail.send").ok  # The refused call did not use up the action's only token.
    with pytest.raises(DefinitionError, match="No registered tool"):
        frozen.limit("mial", rate=1)


def test_quotas_are_per_caller_across_tools_and_start_afresh(fake, send):
    kernel = ACTKernel(clock=fake.clock, quota=Quota(3, period=60, callers={"vip": 9}))
    kernel.register(obedient, "cheap")
    kernel.register(obedient, "dear", cost=2)
    kernel.register(obedient, "apart", quota=Quota(1))
    assert [send(kernel, name, caller="ann").ok for name in ("dear", "dear", "cheap", "apart")] == [
        1,
        0,
        1,
        1,
    ]
    fake.sleep(45)
    assert send(kernel, "cheap", caller="ann").error.retry_after_ms == 15_000
    assert send(kernel, "dear", caller="vip")["execution"]["quota_remaining"] == 7
    fake.sleep(15)
    assert send(kernel, "cheap", caller="ann").ok


def test_kernels_that_share_a_store_admit_exactly_the_quota(fake):
    store = Elsewhere(wall=fake.now)
    kernels = [ACTKernel(20_000, clock=fake.clock, quota=Quota(100), quota_store=store) for _ in range(2)]
    for kernel in kernels:
        kernel.register(obedient)
    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(lambda n: kernels[n % 2].dispatch("obedient").ok, range(320))) == 100


def test_a_call_that_never_started_is_refunded(fake, send):
    def closed():
        raise ToolUnavailableError(started=False)

    kernel = ACTKernel(clock=fake.clock, quota=Quota(1), quota_store=Elsewhere(wall=fake.now))
    kernel.register(obedient)
    execution = send(kernel, "obedient", {"do": closed})["execution"]
    assert (execution["quota_consumed"], execution["quota_remaining"]) == (0, 1)
    assert send(kernel, "obedient").ok


@pytest.mark.parametrize(("hangs", "code"), [(True, "execution.timeout"), (False, "internal.error")])
def test_a_broken_store_refuses_the_call_on_time(send, gate, hangs, code):
    class Broken:
        def reserve(self, account, amount, limit):
            return gate.wait() if hangs else bug()

    kernel = ACTKernel(50 if hangs else 20_000, quota=Quota(1), quota_store=Broken())
    kernel.register(obedient)
    envelope = send(kernel, "obedient")
    assert (envelope.error.code, envelope.outcome, envelope.outage) == (code, "not_run", True)


def test_a_full_memory_store_refuses_new_callers_and_forgets_no_one(fake):
    kernel = ACTKernel(clock=fake.clock, quota=Quota(1, 60), quota_store=MemoryQuotas(2, fake.now))
    kernel.register(obedient)
    assert [kernel.dispatch("obedient", caller=name).status for name in "abca"] == [
        "ok",
        "ok",
        "error",
        "rejected",
    ]
    fake.sleep(60)
    assert kernel.dispatch("obedient", caller="c").ok
