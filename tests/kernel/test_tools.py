import datetime
import functools
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from afterwit.kernel import ACTKernel, DefinitionError, register_tools_from_module, samples, tool


class Address(BaseModel):
    city: str


def test_the_decorator_leaves_the_function_callable_and_takes_its_name_and_docstring(kernel):
    @tool
    def double(number: int):
        """Twice the number."""
        return number * 2

    assert kernel.register(double)(2) == 4
    assert kernel.tools["double"].description == "Twice the number."
    assert kernel.dispatch("double", {"number": "4"}).payload == 8


def test_typed_arguments_are_converted_and_described(kernel, send):
    def ship(to: Address, day: datetime.date, count: Annotated[int, Field(gt=0, description="Boxes")] = 1):
        return to.city, day.year, count

    kernel.register(ship, "post.ship")
    schema = kernel.tools["post.ship"].parameters
    assert schema["required"] == ["to", "day"]
    assert schema["properties"]["count"]["description"] == "Boxes"
    assert send(kernel, "post.ship", {"to": {"city": "Oslo"}, "day": "2031-01-02"}).payload == (
        "Oslo",
        2031,
        1,
    )

    wrong = send(kernel, "post.ship", {"to": {}, "count": 0, "colour": "red"})
    assert (wrong.error.code, wrong.outcome) == ("validation.invalid_params", "not_run")
    assert all(name in wrong.error.message for name in ("to.city", "day", "count", "colour"))


def test_argument_names_that_clash_with_pydantic_work(kernel):
    def query(schema: str, _hidden: int = 1, model_name: str = Field(default="m"), **more: int):
        return schema, _hidden, model_name, more

    kernel.register(query)
    assert kernel.dispatch("query", {"schema": "s", "x": "2"}).payload == ("s", 1, "m", {"x": 2})


def test_a_single_argument_takes_the_whole_dict_unless_it_is_typed_or_keyword_only(kernel):
    def annotated(args: "dict[str, NotImported]"):  # noqa: F821
        return args

    def keyword(*, record: dict):
        return record

    kernel.register(annotated)
    kernel.register(keyword)
    assert kernel.dispatch("annotated", {"record": {"a": 1}}).payload == {"record": {"a": 1}}
    assert kernel.dispatch("keyword", {"record": {"a": 1}}).payload == {"a": 1}


def test_methods_partials_and_callable_objects_register(kernel, send):
    class Scale:
        def times(self, factor: int, number: int):
            return factor * number

        async def __call__(self, number: int):
            return -number

    kernel.register(functools.partial(Scale().times, 3), "triple")
    kernel.register(Scale(), "negate")
    assert [send(kernel, name, {"number": 2}).payload for name in ("triple", "negate")] == [6, -2]


@pytest.mark.parametrize(
    ("params", "problem"),
    [
        ({}, "city: required"),
        ({"city": 3}, "city: must be of type string"),
        ({"city": "Oslo", "days": True}, "days: must be of type"),
        ({"city": "Oslo", "unit": "K"}, "unit: must be one of"),
    ],
)
def test_a_declared_schema_is_checked(kernel, params, problem):
    properties = {"city": {"type": "string"}, "days": {"type": ["integer", "null"]}, "unit": {"enum": ["C"]}}
    kernel.register(
        lambda params: 1, "a", parameters={"type": "object", "properties": properties, "required": ["city"]}
    )
    assert problem in kernel.dispatch("a", params).error.message
    assert kernel.dispatch("a", {"city": "Oslo", "days": None, "unit": "C"}).ok


def test_an_unknown_option_is_an_error_with_a_suggestion():
    with pytest.raises(DefinitionError, match="Did you mean 'timeout_ms'"):
        tool(name="a.b", timeout=5)


@pytest.mark.parametrize(
    "options",
    [
        {"timeout_ms": 0},
        {"timeout_ms": float("nan")},
        {"retries": -1},
        {"rate_limit": "5"},
        {"idempotent": "no"},
        {"capacity": 3},
        {"dangerous": True, "cache_ttl": 5},
        {"run": "inline", "attempt_timeout_ms": 5},
        {"run": "process"},
        {"fallback": "a"},
    ],
)
def test_impossible_options_are_refused_at_registration(kernel, options):
    with pytest.raises(DefinitionError, match="'a'"):
        kernel.register(lambda params: 1, "a", **options)


def test_a_name_is_registered_once(kernel):
    kernel.register(lambda params: 1, "text.count")
    with pytest.raises(DefinitionError, match="already registered"):
        kernel.register_module(samples)
    assert list(kernel.tools) == ["text.count"]


def test_act_kernels_own_spelling_works():
    with ACTKernel(default_timeout_ms=1000, default_retries=1, executor_max_workers=10) as kernel:
        metadata = {"rate_limit": 5, "capacity": 3, "parameters": {"city": {"type": "string"}}}
        kernel.register_tool("weather", "get", lambda p: p["city"], metadata)
        kernel.add_route("forecast", "weather", "get")
        register_tools_from_module(kernel, samples)
        result = kernel.dispatch("forecast please", {"city": "Oslo"}, context={"request_id": "r1"})
    assert (result["payload"], result["intent"]["request_id"]) == ("Oslo", "r1")
    assert result["execution"]["quota_remaining"] == 2
    assert kernel.dispatch("text.count", {"text": ""})["error"]["code"] == "tool.unavailable"


def test_files_with_one_name_load_apart_and_import_their_neighbours(kernel, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"beside_{name}.py").write_text(f"WORD = {name!r}")
        (tmp_path / name / "json.py").write_text(
            f"import beside_{name}\nfrom afterwit.kernel import tool\n"
            f"@tool\ndef {name}(): return beside_{name}.WORD\nalias = {name}"
        )
        kernel.register_module(tmp_path / name / "json.py")
        assert kernel.dispatch(name).payload == name


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("absent.py", "no Python file"),
        ("no_such_module", "Could not load"),
        ("json", "no functions"),
        ("bad.py", "1/0"),
    ],
)
def test_a_source_that_gives_no_tools_says_why(kernel, tmp_path, monkeypatch, source, problem):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "bad.py").write_text("raise RuntimeError('1/0')")
    with pytest.raises(DefinitionError, match=problem):
        kernel.register_module(source)


@pytest.mark.parametrize(
    ("name", "params", "payload"),
    [
        ("math.calculate", {"expression": "-(2 + 3) * 4"}, -20),
        ("length.convert", {"value": 2, "source": "km", "target": "m"}, 2000),
        ("date.days_between", {"start": "2024-02-28", "end": "2024-03-01"}, 2),
        ("text.count", {"text": "two words"}, {"words": 2, "characters": 9}),
        ("time.wait", {"seconds": 0}, "Waited 0 s."),
    ],
)
def test_the_samples_work(kernel, name, params, payload):
    kernel.register_module("afterwit.kernel.samples")
    assert kernel.dispatch(name, params).payload == payload


@pytest.mark.parametrize("expression", ["len('a')", "9 ** 9", "1 / 0", "1 +", "'a' * 3", "1+" * 200 + "1"])
def test_the_calculator_does_arithmetic_only(kernel, expression):
    kernel.register(samples.calculate)
    assert kernel.dispatch("math.calculate", {"expression": expression}).error.kind == "caller"
