import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.kernel import ACTKernel, DefinitionError


def echoing(*names):
    kernel = ACTKernel()
    for name in names:
        kernel.register(lambda params, /: dict(params), name, run="inline")
    return kernel


def test_the_order_is_name_then_rule_then_longest_prefix_then_regex():
    kernel = echoing("go", "rule", "short", "long", "regex")
    kernel.add_route(re.compile(".*"), "regex")
    kernel.add_route("go", "short")
    kernel.add_route("go far", "long")
    kernel.add_rule("go far away", "rule")
    kernel.add_rule("go", "rule")
    intents = ["go", "go far away", "go far now", "go home", "gone"]
    assert [kernel.dispatch(each)["intent"]["tool"] for each in intents] == [
        "go",
        "rule",
        "long",
        "short",
        "regex",
    ]


@pytest.mark.parametrize(
    "intent", ["user.delete_preview", "user.deleteXYZ", "user.delete.all", "User.Delete", "user.del"]
)
def test_a_near_miss_runs_nothing_and_gets_a_suggestion(intent):
    kernel = echoing("user.delete")
    kernel.add_route("user.delete", "user", "delete")
    envelope = kernel.dispatch(intent)
    assert (envelope.error.code, envelope.error.suggestion) == ("routing.not_found", "user.delete")
    assert envelope.outcome == "not_run"


@given(st.text(min_size=1))
def test_registering_a_tool_routes_its_exact_name_only(suffix):
    assert echoing("user.delete").dispatch("user.delete" + suffix).error.code == "routing.not_found"


def test_a_rule_takes_params_from_plain_language_and_the_callers_params_win():
    kernel = echoing("fly")
    kernel.add_rule("fly from {origin} to {destination}", "fly", {"seats": 1})
    assert kernel.dispatch("Fly  from New York to St. Louis?", {"seats": 2}).payload == {
        "origin": "New York",
        "destination": "St. Louis",
        "seats": 2,
    }
    assert not kernel.dispatch("do not fly from A to B").ok


def test_prefixes_and_regexes_give_params_too():
    kernel = echoing("a")
    kernel.add_route("search", "a", rest="query")
    kernel.add_route("天气", "a", rest="city")
    kernel.add_route(re.compile(r"order (?P<id>\d+)( for (?P<who>\w+))?"), "a")
    assert kernel.dispatch("search red shoes").payload == {"query": "red shoes"}
    assert kernel.dispatch("天气北京").payload == {"city": "北京"}
    assert kernel.dispatch("order 12").payload == {"id": "12"}
    assert not kernel.dispatch("order 12 and cancel it").ok


def test_a_repetitive_intent_ends_and_an_overlong_one_is_refused():
    kernel = echoing("a")
    kernel.add_rule("{a} x {b} x {c} x {d} x {e} x {f} end", "a")
    assert kernel.dispatch("x " * 1000).error.code == "routing.not_found"
    assert "limited to 2000" in kernel.dispatch("x" * 2001).error.message


def test_a_route_to_a_missing_tool_is_not_found():
    kernel = echoing("weather.get")
    kernel.add_route("forecast", "weather.gte")
    assert kernel.dispatch("forecast").error.suggestion == "weather.get"


def test_ambiguous_routes_are_refused():
    kernel = echoing("a", "b")
    kernel.add_route("x", "a")
    with pytest.raises(DefinitionError, match="already routes"):
        kernel.add_route("x", "b")
    with pytest.raises(DefinitionError, match="placeholder"):
        kernel.add_rule("{a} and {a}", "a")
