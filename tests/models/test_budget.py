import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.core.errors import InputError
from afterwit.models import (
    BudgetError,
    Client,
    Limits,
    Message,
    Meter,
    Reply,
    Request,
    ScriptedModel,
    Tokens,
    TransientError,
    Usage,
)


def ask(text="q", **options):
    return Request("system", (Message("user", str(text)),), **options)


async def slowly(request):
    await asyncio.sleep(0)
    return "word " * 20


async def many(client, count, **options):
    return await asyncio.gather(*(client.complete(ask(n, **options)) for n in range(count)), return_exceptions=True)


class Unpriced(ScriptedModel):
    def price(self, tokens):
        return None


@pytest.mark.parametrize(
    "limit", [{"calls": -1}, {"calls": 1.5}, {"tokens": True}, {"cost": float("nan")}, {"cost": "2"}]
)
def test_a_bad_limit_names_its_flag(limit):
    with pytest.raises(InputError, match=f"--max-{next(iter(limit))}"):
        Limits(**limit)


@pytest.mark.anyio
@pytest.mark.parametrize("limit", [{"calls": 0}, {"tokens": 1000}, {"cost": 0.001}])
async def test_a_call_that_could_pass_a_limit_is_not_made(limit):
    model = ScriptedModel(["a"], price=(1, 5))
    with pytest.raises(BudgetError, match=f"--max-{next(iter(limit))}"):
        await Client(model, Meter(Limits(**limit))).complete(ask())
    assert model.requests == []


@given(st.integers(0, 30), st.integers(0, 1500), st.floats(0, 0.005), st.integers(1, 16))
def test_concurrent_calls_never_overshoot(calls, tokens, cost, concurrency):
    meter = Meter(Limits(calls, tokens, cost))
    client = Client(ScriptedModel(slowly, price=(1, 5)), meter, concurrency=concurrency)
    results = asyncio.run(many(client, 25, max_tokens=50))
    assert meter.usage.calls == sum(not isinstance(result, BudgetError) for result in results) <= calls
    assert meter.usage.tokens <= tokens
    assert meter.usage.cost <= cost


@pytest.mark.anyio
async def test_a_call_waits_for_reservations_instead_of_being_refused():
    results = await many(Client(ScriptedModel(slowly), Meter(Limits(tokens=1500))), 10, max_tokens=1000)
    assert all(isinstance(result, Reply) for result in results)


@pytest.mark.anyio
async def test_missing_usage_is_unknown_yet_counts_against_the_limit():
    meter = Meter(Limits(tokens=1000))
    model = ScriptedModel(lambda request: Reply("x" * 350), price=(1, 1))
    await many(Client(model, meter), 30, max_tokens=100)
    assert meter.usage.calls == meter.usage.calls_without_usage == 9
    assert (meter.usage.tokens, meter.usage.cost) == (0, None)


@pytest.mark.anyio
async def test_an_unknown_price_is_reported_as_unknown_and_bounded_at_the_assumed_one():
    meter = Meter()
    model = Unpriced(lambda request: Reply("a", Tokens(output=10_000)), price=(0, 0))
    results = await many(Client(model, meter), 10, max_tokens=9_000)
    assert (meter.usage.calls, meter.usage.cost) == (4, None)
    assert "$50 out" in str(results[-1])


@pytest.mark.anyio
async def test_a_free_model_runs_under_a_cost_limit_of_zero():
    meter = Meter(Limits(cost=0))
    await Client(ScriptedModel([Reply("a")]), meter).complete(ask())
    assert (meter.usage.calls, meter.usage.cost) == (1, 0)


@pytest.mark.anyio
async def test_failed_attempts_are_counted_and_priced():
    meter = Meter()
    script = [TransientError("down", tokens=Tokens(input=1000)), Reply("a", Tokens(1000, 200, 300, 100))]
    await Client(ScriptedModel(script, price=(1, 10)), meter, backoff=0).complete(ask(role="judge"))
    assert meter.usage == Usage(
        calls=2,
        failed_calls=1,
        input_tokens=2000,
        cache_read_tokens=200,
        cache_write_tokens=300,
        output_tokens=100,
        cost=pytest.approx(0.0035),
        calls_by_role={"judge": 2},
        prompt_chars=2 * len(ask().text),
    )


def test_usage_adds_up_and_survives_json():
    total = Usage(calls=1, cost=0.5, calls_by_role={"a": 1}) + Usage(calls=2, calls_by_role={"a": 1, "b": 1})
    assert total == Usage(calls=3, cost=0.5, calls_by_role={"a": 2, "b": 1})
    assert Usage.from_dict(json.loads(json.dumps(total.to_dict()))) == total
    assert (total + Usage(cost=None)).cost is None
