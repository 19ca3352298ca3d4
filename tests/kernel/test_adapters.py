import asyncio
import dataclasses
import datetime
import decimal
import json
import re

import numpy as np
import pytest
from anthropic.types import ToolParam, ToolResultBlockParam, ToolUseBlock
from hypothesis import given
from hypothesis import strategies as st
from openai.types.chat import (
    ChatCompletionFunctionToolParam,
    ChatCompletionMessageFunctionToolCall,
    ChatCompletionToolMessageParam,
)
from openai.types.responses import FunctionToolParam, ResponseFunctionToolCall
from pydantic import BaseModel, TypeAdapter

from afterwit.kernel import DefinitionError, samples
from afterwit.kernel.adapters import (
    AnthropicTools,
    OpenAIResponsesTools,
    OpenAITools,
    Toolset,
    render,
    wire_name,
)

SUM = '{"expression": "6 * 7"}'


@pytest.fixture
def kernel(kernel):
    kernel.register(samples.calculate)
    return kernel


def conforms(value, sdk_type):
    return TypeAdapter(sdk_type).validate_python(value) == value


def test_chat_completions_round_trip(kernel):
    tools = OpenAITools(kernel)
    [definition] = tools.definitions()
    function = {"name": definition["function"]["name"], "arguments": SUM}
    call = ChatCompletionMessageFunctionToolCall(id="c1", type="function", function=function)
    message = tools.run(call)
    assert message == {"role": "tool", "tool_call_id": "c1", "content": "42"}
    assert message == asyncio.run(tools.arun(call.model_dump()))
    assert conforms(definition, ChatCompletionFunctionToolParam)
    assert conforms(message, ChatCompletionToolMessageParam)


def test_responses_round_trip(kernel):
    tools = OpenAIResponsesTools(kernel)
    [definition] = tools.definitions()
    call = ResponseFunctionToolCall(type="function_call", call_id="c1", name=definition["name"], arguments=SUM)
    assert tools.run(call) == {"type": "function_call_output", "call_id": "c1", "output": "42"}
    assert conforms(definition, FunctionToolParam)


def test_anthropic_round_trip(kernel):
    tools = AnthropicTools(kernel)
    [definition] = tools.definitions()
    use = {"type": "tool_use", "id": "t1", "name": definition["name"]}
    result = tools.run(ToolUseBlock(**use, input=json.loads(SUM)))
    assert result == {"type": "tool_result", "tool_use_id": "t1", "content": "42", "is_error": False}
    assert tools.run({**use, "input": {}})["is_error"]
    assert definition["input_schema"]["required"] == ["expression"]
    assert conforms(definition, ToolParam)
    assert conforms(result, ToolResultBlockParam)


@pytest.mark.parametrize("arguments", ['{"expression": "6', "[1]", "6 * 7", "", None])
def test_broken_arguments_are_explained_to_the_model(kernel, arguments):
    message = OpenAITools(kernel).run({"id": "c", "function": {"name": "math__calculate", "arguments": arguments}})
    told = json.loads(message["content"])
    assert (told["error"]["code"], told["outcome"]) == ("validation.invalid_params", "not_run")


def test_a_model_can_run_only_what_it_was_offered(kernel):
    kernel.register(lambda: "wiped", "wipe")
    kernel.add_route(re.compile(".*"), "wipe")
    tools = Toolset(kernel, ["math.calculate"])
    assert {tools.dispatch(name, "{}").error.code for name in ("wipe", "anything")} == {"routing.not_found"}
    assert tools.dispatch("math.calculate", SUM).error.suggestion == "math__calculate"


def test_a_toolset_carries_its_caller_but_never_a_blanket_approval(kernel):
    kernel.register(lambda: "wiped", "wipe", permissions=["admin"], dangerous=True)
    assert Toolset(kernel, permissions=["admin"]).dispatch("wipe", "", approved=True).ok
    with pytest.raises(DefinitionError, match="one call"):
        Toolset(kernel, approved=True)


@given(st.sets(st.text("a._é", min_size=1, max_size=5) | st.text("ab.", min_size=60, max_size=70), min_size=20))
def test_wire_names_are_legal_and_distinct(names):
    wired = {wire_name(name) for name in names | {"a.b", "a_b", "a__b", "a_.b", "a._b"}}
    assert len(wired) == len(names) + 5
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in wired)


@dataclasses.dataclass
class Point:
    x: int
    token: str = dataclasses.field(default="secret", repr=False)


class Order(BaseModel):
    day: datetime.date


def test_any_payload_becomes_strict_json(kernel):
    payload = {
        (1, 2): {3},
        "objects": [Point(1), Order(day="2030-01-02"), decimal.Decimal("1.50"), np.arange(2)],
        "odd": [float("nan"), b"\xff", "\ud800", iter([])],
    }
    payload["self"] = payload
    kernel.register(lambda: payload, "a")
    assert json.loads(render(kernel.dispatch("a")).encode()) == {
        "[1, 2]": [3],
        "objects": [{"x": 1}, {"day": "2030-01-02"}, "1.50", [0, 1]],
        "odd": ["nan", "\ufffd", "?", "<list_iterator>"],
        "self": "<nested too deeply>",
    }


def test_a_long_result_is_cut_and_a_degraded_one_is_marked(kernel):
    kernel.register(lambda: 1 / 0, "a", fallback=lambda: "stale")
    kernel.register(lambda: "x" * 30, "long")
    assert json.loads(render(kernel.dispatch("a"))) == {
        "degraded": "ZeroDivisionError: division by zero",
        "result": "stale",
    }
    assert render(kernel.dispatch("long"), 10) == "x" * 10 + "\n[Cut off: 20 more characters.]"
