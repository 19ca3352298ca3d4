import asyncio
import time
from dataclasses import replace

import pytest
from pydantic import BaseModel

from afterwit.core.errors import InputError
from afterwit.models import (
    BillingError,
    Client,
    ConfigurationError,
    Limits,
    Message,
    Meter,
    Reply,
    Request,
    ScriptedModel,
    Tokens,
    TooLargeError,
    ToolCall,
    TransientError,
    UnusableReplyError,
)

pytestmark = pytest.mark.anyio
ASK = Request("system", (Message("user", "q"),), max_tokens=100)


class Notes(dict):
    put = dict.__setitem__


class Answer(BaseModel):
    value: int


def client(script, *, name="scripted", **options):
    return Client(ScriptedModel(script, name=name), Meter(), **{"backoff": 0, **options})


async def forever(request):
    await asyncio.Event().wait()


async def test_an_outage_is_retried_quietly(caplog):
    caller = client([TransientError("503"), TransientError("503"), "yes"])
    assert (await caller.complete(ASK)).text == "yes"
    assert (caller.meter.usage.calls, caller.meter.usage.failed_calls) == (3, 2)
    assert caplog.records == []


async def test_a_lasting_outage_is_an_error_and_is_not_remembered():
    notes = Notes()
    caller = client([TransientError("503")] * 2 + ["yes"], attempts=2, memo=notes)
    with pytest.raises(TransientError):
        await caller.complete(ASK)
    assert not notes
    assert (await caller.complete(ASK)).text == "yes"


@pytest.mark.parametrize(
    ("kind", "fatal"),
    [(BillingError, True), (ConfigurationError, True), (TooLargeError, False), (UnusableReplyError, False)],
)
async def test_other_failures_are_not_retried(kind, fatal):
    with pytest.raises(kind) as caught:
        await client([kind("no"), "yes"]).complete(ASK)
    assert caught.value.fatal is fatal


async def test_retry_after_replaces_the_back_off():
    start = time.monotonic()
    await client([TransientError("429", retry_after=0.05), "yes"], backoff=1000).complete(ASK)
    assert time.monotonic() - start >= 0.045


async def test_a_wait_beyond_the_deadline_fails_at_once():
    with pytest.raises(TransientError, match="429"):
        await client([TransientError("429", retry_after=3600), "yes"]).complete(ASK)


async def test_the_deadline_ends_a_call_that_hangs():
    caller = client(forever, deadline=0.02)
    with pytest.raises(TransientError, match="no answer within"):
        await caller.complete(ASK)
    assert caller.meter.usage.failed_calls == 1


async def test_cancelling_frees_the_slot_and_the_reservation_for_a_waiting_twin():
    model = ScriptedModel(lambda request: "yes" if len(model.requests) > 1 else forever(request))
    caller = Client(model, Meter(Limits(calls=2)), concurrency=1)
    first, twin = (asyncio.create_task(caller.complete(ASK)) for _ in range(2))
    while not model.requests:
        await asyncio.sleep(0)
    first.cancel()
    assert (await twin).text == "yes"
    assert first.cancelled()


async def test_a_cut_off_reply_is_retried_once_with_more_room_and_never_used():
    cut = UnusableReplyError("cut", tokens=Tokens(output=100), cut_off=True)
    caller = client([cut, "<think>still thinking", "late"])
    with pytest.raises(UnusableReplyError) as caught:
        await caller.complete(ASK)
    assert caught.value.cut_off
    assert [request.max_tokens for request in caller.model.requests] == [100, 400]
    assert caller.meter.usage.output_tokens > 100


async def test_clients_of_one_model_share_its_concurrency():
    running = peak = 0

    async def count(request):
        nonlocal running, peak
        running += 1
        peak = max(peak, running)
        await asyncio.sleep(0)
        running -= 1
        return "a"

    model, meter = ScriptedModel(count, concurrency=3), Meter()
    await asyncio.gather(*(Client(model, meter).complete(replace(ASK, system=str(n))) for n in range(12)))
    assert peak == 3


async def test_identical_requests_are_paid_once():
    async def answer(request):
        await asyncio.sleep(0)
        return "a"

    caller = client(answer)
    await asyncio.gather(*(caller.complete(ASK) for _ in range(5)))
    await caller.complete(ASK)
    assert (caller.meter.usage.calls, caller.meter.usage.replayed_calls) == (1, 5)


async def test_a_replay_is_whole_and_belongs_to_one_model_and_request():
    notes = Notes()
    reply = Reply("é", Tokens(1, 2, 3, 4), (ToolCall("1", "f", "{}"),), {"é": 0.9})
    await client([reply], memo=notes).complete(ASK)
    assert await client([], memo=notes).complete(ASK) == reply
    assert (await client(["new"], name="other", memo=notes).complete(ASK)).text == "new"
    assert (await client(["new"], memo=notes).complete(replace(ASK, choices=("new",)))).text == "new"


async def test_a_resumed_run_replays_cut_offs_and_repairs_for_free():
    notes = Notes()
    await client(["<think>cut", "no json", {"value": 7}], memo=notes).structured(ASK, Answer)
    resumed = Client(ScriptedModel([]), Meter(Limits(calls=0)), memo=notes)
    assert await resumed.structured(ASK, Answer) == Answer(value=7)
    assert resumed.meter.usage.replayed_calls == 2


@pytest.mark.parametrize("option", [{"concurrency": 0}, {"attempts": 0}, {"deadline": 0}, {"backoff": -1}])
async def test_bad_options_are_refused(option):
    with pytest.raises(InputError):
        client([], **option)
