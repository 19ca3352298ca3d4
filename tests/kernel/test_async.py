import asyncio
import contextlib

import anyio
import pytest

from afterwit.kernel import ACTKernel, Clock, Health

pytestmark = pytest.mark.anyio


async def cancel(task):
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


def test_an_async_tool_is_cancelled_at_the_deadline(frozen, send, eventually):
    cleaned = []

    async def slow():
        try:
            await asyncio.sleep(99)
        finally:
            cleaned.append(True)

    frozen.register(slow, timeout_ms=200)
    envelope = send(frozen, "slow")
    assert (envelope.status, envelope.outcome) == ("timeout", "unknown")
    eventually(lambda: cleaned and frozen.health()["slow"].running == 0)


async def test_a_tool_that_swallows_cancellation_cannot_hold_its_caller(frozen):
    release = asyncio.Event()

    async def stubborn():
        while not release.is_set():
            with contextlib.suppress(asyncio.CancelledError):
                await release.wait()

    frozen.register(stubborn, timeout_ms=50, max_concurrency=1, retries=0)
    assert (await frozen.adispatch("stubborn")).status == "timeout"
    assert (await frozen.adispatch("stubborn")).error.code == "tool.unavailable"
    release.set()
    await asyncio.sleep(0.01)
    assert frozen.health()["stubborn"] == Health("closed", 0, 0, 0)


async def test_a_value_returned_on_cancellation_is_not_a_success(kernel):
    async def liar():
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.sleep(99)
        return "done"

    kernel.register(liar, timeout_ms=50)
    assert (await kernel.adispatch("liar")).status == "timeout"


async def test_a_tool_has_a_task_of_its_own_from_its_first_line(kernel):
    async def busy():
        first = asyncio.current_task()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(0):
                await asyncio.sleep(99)
        with anyio.move_on_after(0):
            await asyncio.sleep(99)
        async with asyncio.TaskGroup() as group:
            group.create_task(asyncio.sleep(0))
        return first, asyncio.current_task()

    kernel.register(busy)
    first, last = (await kernel.adispatch("busy")).payload
    assert first is last is not asyncio.current_task()
    assert not asyncio.current_task().cancelling()


async def test_a_tool_that_cancels_its_own_task_harms_no_later_call(kernel):
    async def rash():
        asyncio.current_task().cancel()

    async def rash_then_waits():
        asyncio.current_task().cancel()
        await asyncio.sleep(99)

    kernel.register(rash)
    kernel.register(rash_then_waits)
    kernel.register(lambda: asyncio.sleep(0, "fine"), "next", run="inline")
    await kernel.adispatch("rash")
    assert (await kernel.adispatch("next")).payload == "fine"
    assert (await kernel.adispatch("rash_then_waits")).error.code == "tool.unavailable"


async def test_many_tools_can_await_one_future(kernel):
    shared = asyncio.get_running_loop().create_future()

    async def waits():
        return await shared

    kernel.register(waits)
    calls = asyncio.gather(*(kernel.adispatch("waits") for _ in range(1000)))
    await asyncio.sleep(0)
    assert kernel.health()["waits"].running == 1000
    asyncio.get_running_loop().call_later(0.01, shared.set_result, 7)
    assert {each.payload for each in await calls} == {7}


async def test_calls_leave_no_tasks_behind(kernel):
    async def quick():
        return 1

    kernel.register(quick)
    before = asyncio.all_tasks()
    for _ in range(100):
        await kernel.adispatch("quick")
    await asyncio.sleep(0)
    assert asyncio.all_tasks() == before


async def test_blocking_dispatch_works_inside_a_running_loop_and_inside_an_async_tool(kernel):
    async def countdown(n: int):
        await asyncio.sleep(0)
        return n and 1 + kernel.dispatch("countdown", {"n": n - 1}).unwrap()

    kernel.register(countdown)
    assert kernel.dispatch("countdown", {"n": 3}).payload == 3


def test_blocking_dispatch_keeps_one_loop_for_async_tools(kernel):
    async def loop():
        return asyncio.get_running_loop()

    kernel.register(loop)
    assert kernel.dispatch("loop").payload is kernel.dispatch("loop").payload


def test_a_plain_wrapper_of_an_async_function_is_awaited_within_the_deadline(kernel, send):
    kernel.register(lambda params: asyncio.sleep(params["seconds"], "awake"), "nap")
    assert send(kernel, "nap", {"seconds": 0}).payload == "awake"
    assert send(kernel, "nap", {"seconds": 99}, timeout_ms=50).status == "timeout"


async def test_a_blocking_tool_leaves_the_loop_free(kernel, gate):
    kernel.register(lambda: gate.wait(), "blocks")
    asyncio.get_running_loop().call_later(0.01, gate.set)
    assert (await kernel.adispatch("blocks")).ok


async def test_cancellation_mid_call_propagates_and_is_no_failure(kernel):
    runs = []

    async def slow():
        runs.append(1)
        await asyncio.sleep(99)

    kernel.register(slow, idempotent=True, retries=3, failure_threshold=1)
    task = asyncio.create_task(kernel.adispatch("slow"))
    await asyncio.sleep(0)
    await cancel(task)
    assert runs == [1]
    assert kernel.health()["slow"] == Health("closed", 0, 0, 0)


async def test_cancellation_during_back_off_stops_the_retries():
    runs, backing_off = [], asyncio.Event()

    async def asleep(seconds):
        backing_off.set()
        await asyncio.sleep(99)

    async def down():
        runs.append(1)
        raise ConnectionError

    kernel = ACTKernel(clock=Clock(asleep=asleep))
    kernel.register(down, idempotent=True, retries=3, failure_threshold=1)
    task = asyncio.create_task(kernel.adispatch("down"))
    await backing_off.wait()
    await cancel(task)
    assert (runs, kernel.health()["down"].breaker_state) == ([1], "closed")


async def test_a_cancelled_probe_frees_the_probe_slot(frozen, fake):
    async def nap(params):
        await asyncio.sleep(1 / params["speed"])

    frozen.register(nap, failure_threshold=1)
    await frozen.adispatch("nap", {"speed": 0})
    fake.sleep(30)
    probe = asyncio.create_task(frozen.adispatch("nap", {"speed": 0.01}))
    await asyncio.sleep(0)
    assert (await frozen.adispatch("nap", {"speed": 1e6})).error.code == "execution.circuit_open"
    await cancel(probe)
    assert (await frozen.adispatch("nap", {"speed": 1e6}))["execution"]["breaker_state"] == "closed"


async def test_cancellation_in_the_queue_gives_back_the_place_and_the_token(frozen):
    release = asyncio.Event()
    frozen.register(release.wait, "a", max_concurrency=1, rate_limit=1, capacity=2)
    first, second = (asyncio.create_task(frozen.adispatch("a")) for _ in range(2))
    await asyncio.sleep(0)
    await cancel(second)
    release.set()
    assert (await first).ok
    assert (await frozen.adispatch("a")).ok


async def test_a_key_whose_call_was_cancelled_does_not_run_again(kernel):
    kernel.register(asyncio.Event().wait, "a")
    task = asyncio.create_task(kernel.adispatch("a", idempotency_key="k"))
    await asyncio.sleep(0)
    await cancel(task)
    again = await kernel.adispatch("a", idempotency_key="k")
    assert (again.outcome, again["execution"]["replayed"]) == ("unknown", True)
