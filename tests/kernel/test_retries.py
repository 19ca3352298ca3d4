import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from afterwit.kernel import ACTKernel, ToolUnavailableError


def failing(*errors):
    """A tool that raises each error in turn, then counts its runs."""
    runs = []

    def flaky(params):
        runs.append(1)
        if len(runs) <= len(errors):
            raise errors[len(runs) - 1]
        return len(runs)

    return flaky


def test_an_idempotent_tool_is_retried_with_doubling_back_off(frozen, fake, send):
    frozen.register(failing(ConnectionError(), TimeoutError()), idempotent=True, backoff_ms=100)
    envelope = send(frozen, "flaky")
    assert (envelope.payload, envelope["execution"]["retries"], fake.sleeps) == (3, 2, [0.1, 0.2])


def test_jitter_can_halve_the_wait_but_not_the_wait_that_the_tool_asked_for(fake):
    kernel = ACTKernel(clock=fake.clock, random=lambda: 0.0)
    kernel.register(failing(ConnectionError(), ToolUnavailableError(retry_after=2)), idempotent=True)
    assert kernel.dispatch("flaky").ok
    assert fake.sleeps == [0.025, 2]


def test_exhausted_retries_keep_the_count_and_the_cause(frozen, send):
    frozen.register(failing(*[ConnectionError("reset")] * 9), idempotent=True, retries=3)
    envelope = send(frozen, "flaky")
    assert (envelope.error.code, envelope["execution"]["retries"]) == ("execution.retry_exhausted", 3)
    assert "ConnectionError: reset" in envelope.error.message


@pytest.mark.parametrize(
    ("error", "options", "retried"),
    [
        (ConnectionError(), {}, False),
        (ToolUnavailableError(), {}, False),
        (ToolUnavailableError(started=False), {}, True),
        (RuntimeError(), {"idempotent": True}, False),
        (ValueError(), {"idempotent": True}, False),
        (RuntimeError(), {"idempotent": True, "transient": (RuntimeError,)}, True),
        (ConnectionError(), {"idempotent": True, "rate_limit": 0.1}, False),
    ],
)
def test_a_retry_happens_only_where_it_is_safe_useful_and_allowed(frozen, error, options, retried):
    frozen.register(failing(error), **options)
    assert frozen.dispatch("flaky").ok == retried


def test_back_off_never_passes_the_deadline(frozen, fake, send):
    frozen.register(failing(*[ConnectionError()] * 9), idempotent=True, retries=9, backoff_ms=400, timeout_ms=1000)
    assert send(frozen, "flaky").error.code == "tool.unavailable"
    assert fake.sleeps == [0.4]


def test_an_attempt_timeout_leaves_time_to_retry_and_stays_a_timeout(kernel, send, gate):
    kernel.register(lambda: gate.wait(), "a", idempotent=True, attempt_timeout_ms=20, backoff_ms=0)
    envelope = send(kernel, "a")
    assert (envelope.error.code, envelope["execution"]["retries"]) == ("execution.timeout", 2)


def test_a_side_effect_that_overruns_happens_once(kernel, send, gate, tmp_path, eventually):
    ledger = tmp_path / "ledger"

    def charge():
        with ledger.open("a") as file:
            file.write("charged\n")
        gate.wait()

    kernel.register(charge, attempt_timeout_ms=50, retries=2)
    first, second = (send(kernel, "charge", idempotency_key="k") for _ in range(2))
    gate.set()
    eventually(lambda: kernel.health()["charge"].running == 0)
    assert ledger.read_text() == "charged\n"
    assert (first.outcome, second.outcome, second.error) == ("unknown", "unknown", first.error)
    assert (second["execution"]["replayed"], second["execution"]["quota_consumed"]) == (True, 0)


def test_a_resent_request_id_does_not_repeat_a_side_effect(kernel):
    kernel.register(failing(), "write")
    kernel.register(failing(), "read", idempotent=True)
    context = {"request_id": "r1"}
    assert [kernel.dispatch("write", {}, context).payload for _ in range(3)] == [1, 1, 1]
    assert kernel.dispatch("write", {"other": 1}, context).payload == 2
    assert [kernel.dispatch("read", {}, context).payload for _ in range(2)] == [1, 2]


def test_concurrent_callers_with_one_key_share_one_run(kernel, send):
    runs, barrier = [], threading.Barrier(16)
    kernel.register(lambda: runs.append(1) or threading.Event().wait(0.05) or "receipt", "pay")

    def pay(_):
        barrier.wait()
        return send(kernel, "pay", idempotency_key="k")

    with ThreadPoolExecutor(16) as pool:
        envelopes = list(pool.map(pay, range(16)))
    assert (runs, {each.payload for each in envelopes}) == ([1], {"receipt"})
    assert sum(each["execution"]["replayed"] for each in envelopes) == 15


def test_waiting_for_a_key_ends_at_the_waiters_own_deadline(kernel, send, gate, eventually):
    kernel.register(lambda: gate.wait(), "pay")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(kernel.dispatch, "pay", idempotency_key="k")
        eventually(lambda: kernel.health()["pay"].running)
        second = send(kernel, "pay", idempotency_key="k", timeout_ms=20)
        gate.set()
    assert (second.status, second.outcome, first.result().ok) == ("timeout", "unknown", True)


def test_a_key_belongs_to_its_arguments_and_its_caller(kernel):
    kernel.register(failing(), "pay")
    assert kernel.dispatch("pay", {"a": 1, "b": 2}, idempotency_key="k", caller="ann").payload == 1
    assert kernel.dispatch("pay", {"b": 2, "a": 1}, {"idempotency_key": "k", "caller": "ann"}).payload == 1
    assert "different arguments" in kernel.dispatch("pay", {"a": 9}, idempotency_key="k", caller="ann").error.message
    assert kernel.dispatch("pay", {"a": 1, "b": 2}, idempotency_key="k", caller="bob").payload == 2


def test_a_call_that_never_ran_leaves_its_key_free(frozen, fake):
    frozen.register(failing(), "pay", rate_limit=0.5)
    frozen.dispatch("pay")
    assert frozen.dispatch("pay", idempotency_key="k").status == "rejected"
    fake.sleep(2)
    assert frozen.dispatch("pay", idempotency_key="k").payload == 2


def test_keys_are_bounded_in_number_and_age(fake):
    kernel = ACTKernel(clock=fake.clock, max_keys=2, key_ttl=60)
    kernel.register(failing(), "pay")
    assert [kernel.dispatch("pay", idempotency_key=key).payload for key in "abcca"] == [1, 2, 3, 3, 4]
    fake.sleep(60)
    assert kernel.dispatch("pay", idempotency_key="a").payload == 5
