import json

from afterwit.models import Message, Reply, Request, ToolDefinition, local_tools

ADD = ToolDefinition("math__add", "Add.", {"type": "object", "properties": {"a": {"type": "integer"}}})


def test_a_call_and_its_result_become_plain_turns_and_the_answer_comes_back_as_text():
    request = Request("Be brief.", (Message("user", "1 and 1?"),), tools=(ADD,))
    called = local_tools.with_tools(Reply('{"tool": "math__add", "arguments": {"a": 1}}'), request)
    (call,) = called.tool_calls
    turns = (*request.messages, Message("assistant", "", (call,)), Message("tool", "2", answers=call))

    plain = local_tools.without_tools(Request("Be brief.", turns, tools=(ADD,), choices=("1", "2")))

    assert (call.name, json.loads(call.arguments)) == ("math__add", {"a": 1})
    assert [message.role for message in plain.messages] == ["user", "assistant", "user"]
    assert "math__add(a): Add." in plain.system
    assert plain.schema["anyOf"][-1]["properties"]["answer"] == {"enum": ["1", "2"]}
    assert (plain.tools, plain.choices) == ((), ())
    assert local_tools.with_tools(Reply('{"answer": "2"}'), request) == Reply("2")
