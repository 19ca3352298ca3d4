import io
import json

import pytest

from tests.loopback import Loopback, Response, chat_endpoint, completion

SAMPLES = "afterwit.kernel.samples"
MODULE = """
from pathlib import Path
from afterwit.kernel import ACTKernel, tool

@tool(name="file.wipe", dangerous=True)
def wipe(path: str) -> str:
    "Empty a file."
    print("wiping")
    Path(path).write_text("")
    return "wiped"

@tool(name="greeting.say")
def say(name: str, loud: bool = False) -> str:
    return f"Hello, {name}"

kernel = ACTKernel()
kernel.register(wipe)
kernel.register(say)
kernel.add_rule("greet {name}", "greeting.say")
"""


@pytest.fixture
def module(folder):
    (folder / "mine.py").write_text(MODULE)
    (folder / "notes.txt").write_text("keep")
    return "mine.py"


def test_list_shows_each_tool_with_its_arguments(cli, module):
    assert "greeting.say(name, loud?)" in cli.text("tools", "list", module)
    assert [(tool["name"], tool["dangerous"]) for tool in cli.json("tools", "list", module)["tools"]] == [
        ("file.wipe", True),
        ("greeting.say", False),
    ]
    assert "math.calculate(expression)" in cli.text("tools", "list")


def test_call_prints_the_payload_or_the_whole_envelope(cli):
    arguments = ("tools", "call", SAMPLES, "math.calculate", '{"expression": "6 * 7"}')

    assert float(cli.text(*arguments)) == 42
    assert cli.json(*arguments)["execution"]["status"] == "ok"


def test_call_follows_the_routes_of_the_modules_own_kernel(cli, module):
    assert cli.text("tools", "call", module, "Greet Oslo") == "Hello, Oslo\n"


def test_a_failed_call_exits_with_one_line_and_still_gives_its_envelope_as_json(cli):
    assert "routing.not_found" in cli.error("tools", "call", SAMPLES, "math.calculat", code=1)
    ran = cli("tools", "call", SAMPLES, "math.calculate", "{broken", "--json")
    assert (ran.code, json.loads(ran.out)["error"]["code"]) == (1, "validation.invalid_params")
    assert "no Python file" in cli.error("tools", "list", "missing.py")


def test_a_dangerous_tool_runs_only_when_approved_and_its_prints_stay_out_of_the_json(cli, module, folder):
    arguments = ("tools", "call", module, "file.wipe", '{"path": "notes.txt"}')

    assert "permission.denied" in cli.error(*arguments, code=1)
    assert (folder / "notes.txt").read_text() == "keep"
    assert cli.json(*arguments, "--approve")["payload"] == "wiped"


def agent(name, arguments):
    def answer(body):
        last = body["messages"][-1]
        if last["role"] == "tool":
            return f"It said {last['content']}"
        call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        return Response(completion(None, finish="tool_calls", tool_calls=[call]))

    return Loopback(chat_endpoint(answer))


def test_chat_gives_the_agent_lessons_and_tools_and_records_each_turn(cli, module, monkeypatch):
    cli.text("add", "Greet every city by its name.")
    monkeypatch.setattr("sys.stdin", io.StringIO("greet the city Oslo\n\nand again\nexit\nnever read\n"))
    with agent("greeting__say", {"name": "Oslo"}) as server:
        turns = cli.json("tools", "chat", module, "--model", "any", "--base-url", server.url)["turns"]

    assert [turn["text"] for turn in turns] == ["It said Hello, Oslo"] * 2
    assert "Greet every city" in server.requests[0].body["messages"][-1]["content"]
    assert len(server.requests[-1].body["messages"]) == 8
    assert "Hello, Oslo" in json.dumps(cli.json("traces", "get", turns[0]["episode"])["trajectory"])


def test_chat_without_a_terminal_refuses_a_dangerous_tool(cli, module, folder, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("wipe my notes\n"))
    with agent("file__wipe", {"path": "notes.txt"}) as server:
        said = cli.text("tools", "chat", module, "--model", "any", "--base-url", server.url)

    assert "permission.denied" in said
    assert (folder / "notes.txt").read_text() == "keep"


def test_a_tools_exception_is_printed_without_its_secrets(cli, folder):
    lines = (
        "from afterwit.kernel import tool",
        "@tool",
        "def look():",
        "    raise OSError('postgres://app:hunter22@db/x')",
    )
    (folder / "leaky.py").write_text("\n".join(lines))
    for options in ((), ("--json",)):
        said = cli("tools", "call", "leaky.py", "look", *options)
        assert ("hunter22" in said.out + said.err, "app:[secret]@db" in said.out + said.err) == (False, True)
