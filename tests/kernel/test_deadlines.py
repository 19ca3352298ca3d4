"""A held tool is let go only after its caller has returned, so these need no stopwatch."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from afterwit.kernel import ACTKernel, Health, current_call


def test_a_timeout_is_reported_as_one_with_an_unknown_outcome(frozen, send, gate, eventually):
    frozen.register(lambda: gate.wait(), "slow", timeout_ms=100)
    envelope = send(frozen, "slow")
    assert (envelope.status, envelope.error.code, envelope.outcome) == (
        "timeout",
        "execution.timeout",
        "unknown",
    )
    assert frozen.health()["slow"] == Health("closed", running=1, queued=0, overrun=1)
    gate.set()
    eventually(lambda: frozen.health()["slow"] == Health("closed", 0, 0, 0))


def test_overrun_threads_are_capped_and_reported(gate, fake, caplog):
    kernel, runs = ACTKernel(executor_max_workers=4, default_retries=0, clock=fake.clock), []
    kernel.register(lambda: runs.append(1) or gate.wait(), "hung", timeout_ms=50, failure_threshold=99)
    kernel.register(lambda: "fine", "fast")
    codes = [kernel.dispatch("hung").error.code for _ in range(20)]
    assert codes == ["execution.timeout"] * 4 + ["tool.unavailable"] * 16
    assert len(runs) == kernel.health()["hung"].overrun == 4
    assert "hung is still running" in caplog.text
    assert kernel.dispatch("fast").ok


def test_a_healthy_tool_answers_every_call_while_another_hangs_under_100_callers(kernel, gate, eventually):
    kernel.register(lambda: gate.wait(), "hung")
    kernel.register(lambda: "fine", "healthy")
    with ThreadPoolExecutor(100) as pool:
        for _ in range(100):
            pool.submit(kernel.dispatch, "hung")
        eventually(lambda: kernel.health()["hung"] == Health("closed", running=10, queued=90, overrun=0))
        answers = [kernel.dispatch("healthy").payload for _ in range(200)]
        gate.set()
    assert answers == ["fine"] * 200


def test_a_call_that_times_out_in_the_queue_never_runs(kernel, send, gate, eventually):
    runs = []
    kernel.register(lambda p: runs.append(p["n"]) or gate.wait(), "a", max_concurrency=1, failure_threshold=1)
    with ThreadPoolExecutor() as pool:
        pool.submit(kernel.dispatch, "a", {"n": 1})
        eventually(lambda: runs)
        late = send(kernel, "a", {"n": 2}, timeout_ms=100)
        gate.set()
    assert (late.status, late.outcome, late["execution"]["quota_consumed"]) == ("timeout", "not_run", 0)
    assert late["execution"]["queue_ms"] > 0
    assert kernel.dispatch("a", {"n": 3}).ok
    assert runs == [1, 3]


def test_under_overload_the_envelopes_account_for_every_run(kernel, eventually):
    runs = []
    kernel.register(lambda: runs.append(1) or threading.Event().wait(0.1), "a", timeout_ms=250, failure_threshold=99)
    with ThreadPoolExecutor(50) as pool:
        envelopes = list(pool.map(kernel.dispatch, ["a"] * 50))
    eventually(lambda: kernel.health()["a"].running == 0)
    assert len(runs) == sum(each.outcome != "not_run" for each in envelopes) < 50
    assert any(each["execution"]["queue_ms"] for each in envelopes)


def test_a_caller_can_shorten_the_deadline_but_not_lengthen_it(frozen):
    frozen.register(lambda: current_call().remaining, "a", timeout_ms=2000)
    assert [frozen.dispatch("a", timeout_ms=ms).payload for ms in (500, 9000)] == [0.5, 2]
    assert frozen.dispatch("a", timeout_ms=0).outcome == "not_run"


def test_an_impatient_caller_does_not_trip_the_breaker(kernel, gate):
    kernel.register(lambda: gate.wait(), "a", failure_threshold=1)
    assert kernel.dispatch("a", timeout_ms=20)["execution"]["breaker_state"] == "closed"


def test_an_inline_tool_runs_on_the_callers_thread_and_keeps_a_late_result(frozen, fake):
    frozen.register(lambda: fake.sleep(9) or threading.get_ident(), "a", run="inline", timeout_ms=10)
    assert frozen.dispatch("a").payload == threading.get_ident()


def test_a_tool_that_calls_another_hands_down_its_deadline_caller_and_permissions(frozen, fake, send):
    def outer():
        fake.sleep(0.75)
        return frozen.dispatch("inner").unwrap()

    frozen.register(outer, timeout_ms=1000)
    frozen.register(lambda: (current_call().caller, current_call().remaining), "inner", permissions=["read"])
    assert send(frozen, "outer", caller="ann", permissions=["read"]).payload == ("ann", 0.25)
    assert send(frozen, "outer").error.code == "tool.error"


def test_a_tool_that_has_overrun_can_start_nothing_more(kernel, gate, eventually):
    later = []
    kernel.register(lambda: gate.wait() and later.append(kernel.dispatch("inner")), "outer", timeout_ms=100)
    kernel.register(lambda: 1, "inner")
    kernel.dispatch("outer")
    gate.set()
    eventually(lambda: later)
    assert (later[0].status, later[0].outcome) == ("timeout", "not_run")


def test_background_work_of_a_finished_tool_has_its_own_deadline(frozen, fake):
    async def scenario():
        async def later():
            await asyncio.sleep(0)
            fake.sleep(60)
            return await frozen.adispatch("inner")

        async def outer():
            return [asyncio.create_task(later())]

        frozen.register(outer)
        frozen.register(lambda: 1, "inner")
        return await (await frozen.adispatch("outer")).payload[0]

    assert asyncio.run(scenario()).ok


def test_runaway_recursion_is_stopped(kernel):
    kernel.register(lambda: kernel.dispatch("again").unwrap(), "again", run="inline")
    assert "more than 16 deep" in kernel.dispatch("again").error.message


HUNG = """
import asyncio, threading
from afterwit.kernel import ACTKernel

async def stubborn():
    while True:
        try:
            await asyncio.sleep(999)
        except asyncio.CancelledError:
            pass

with ACTKernel(default_timeout_ms=50) as kernel:
    kernel.register(lambda: threading.Event().wait(), "hung")
    kernel.register(stubborn)
    print(kernel.dispatch("hung").status, kernel.dispatch("stubborn").status)
"""


def test_hung_tools_do_not_block_exit(python):
    assert python("-c", HUNG).stdout == "timeout timeout\n"


FORKING = """
import os, threading
from afterwit.kernel import ACTKernel

async def awaiting():
    return 1

kernel, started = ACTKernel(default_timeout_ms=20_000), threading.Event()
kernel.register(awaiting)
kernel.register(lambda: 1, "blocking")
kernel.register(lambda p: p and (started.set() or threading.Event().wait()), "single", max_concurrency=1)
held = lambda: kernel.dispatch("single", {"hold": 1}, idempotency_key="k")
threading.Thread(target=held, daemon=True).start()
started.wait()
kernel.dispatch("awaiting"), kernel.dispatch("blocking")
if os.fork() == 0:
    print(*(kernel.dispatch(name).status for name in kernel.tools), held().outcome)
    print(kernel.dispatch("blocking")["intent"]["request_id"][:24], flush=True)
    os._exit(0)
os.wait()
print(kernel.dispatch("blocking")["intent"]["request_id"][:24])
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_gets_its_own_threads_slots_and_request_ids(python):
    statuses, child_id, parent_id = python("-c", FORKING).stdout.splitlines()
    assert statuses == "ok ok ok unknown"
    assert child_id != parent_id
