"""The official client against the real command."""

import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.loopback import Loopback, completion

NOISY_TOOLS = '''
import atexit, os
from afterwit.kernel import tool

print("loading")
os.write(1, b"loading, below Python\\n")
atexit.register(print, "leaving")

@tool(name="shop.price", idempotent=True)
def price(item: str) -> dict:
    """What an item costs."""
    print("looking it up")
    return {"cents": 250}
'''
COMMAND = [sys.executable, "-m", "afterwit", "mcp", "--project", "test"]


@pytest.mark.anyio
async def test_the_official_client_lists_and_calls_every_tool(project, folder):
    rule = project.add("Refunds above $50 need approval.", domain="billing")
    (folder / "tools.py").write_text(NOISY_TOOLS)
    (folder / "CONTRIBUTING.md").write_text("# Rules\n\nAlways run `make check` before you push a branch.\n")
    project.create_prompt("long", "word " * 3000)
    called = set()

    with Loopback(completion('{"right": true}')) as model:
        variables = {"AFTERWIT_MODEL": "any", "AFTERWIT_BASE_URL": model.url}
        options = ["--allow", "edit", "--allow", "spend", "--folder", str(folder), "--tools", "tools.py"]
        server = StdioServerParameters(
            command=COMMAND[0], args=COMMAND[1:] + options, env=dict(os.environ) | variables, cwd=folder.parent
        )
        async with Client(server) as client:

            async def call(name, **arguments):
                called.add(name)
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                return json.loads(result.content[0].text)

            listed = {tool.name for tool in (await client.list_tools()).tools}
            found = await call("ace_search", query="refunds of $80", allowed_domains=["billing"])
            assert [hit["id"] for hit in found["similar_patterns"]] == [rule.id]
            learned = await call(
                "ace_learn", task="Refund $80", success=True, playbook_used=[rule.id], session_id=found["session_id"]
            )
            assert learned["learning_statistics"]["reward_tier"] == "warm"
            assert model.requests
            assert not (await call("ace_feedback", episode_id=found["retrieval_id"], helpful=[rule.id]))["duplicate"]
            assert (await call("ace_top_patterns", min_helpful=1))["patterns"][0]["reward"] == 1
            assert (await call("ace_get_playbook"))["count"] == 1
            assert (await call("ace_batch_get", pattern_ids=[rule.id, "ctx-no"]))["not_found"] == ["ctx-no"]
            assert await call("ace_list_domains") == {"domains": [{"name": "billing", "count": 1}]}
            assert (await call("ace_status"))["playbook"]["total_patterns"] == 1
            assert (await call("ace_get_config"))["allowed"] == ["edit", "spend"]
            added = await call("ace_delta", operation="add", bullets=[{"content": "Quote prices with tax."}])
            assert added["patterns"][0]["status"] == "live"
            assert (await call("ace_bootstrap", mode="docs-only"))["added"] == 1

            assert (await call("create_prompt", slug="greet", content="Hi {{name}}"))["template_vars"] == ["name"]
            assert (await call("create_version", slug="greet", content="Hello {{name}}"))["live"] == 1
            assert [item["slug"] for item in (await call("list_prompts"))["prompts"]] == ["greet", "long"]
            assert (await call("get_prompt", slug="greet", version=2))["body"] == "Hello {{name}}"
            resolved = await call("resolve_prompt", slug="greet", variables={"name": "Ada"}, session_id="u1")
            assert resolved["body"] == "Hi Ada"
            await call("report_metric", episode_id=resolved["episode_id"], metric_name="outcome", value=1)
            assert project.prompt_scores("greet")[0].mean == 1
            for number in range(24):
                episode = project.resolve("greet", {"name": f"Guest {number}"}).id
                project.feedback(episode, success=True, output='{"right": true}')
            assert (await call("optimize_prompt", slug="greet"))["live"] == 1
            started = project.start_experiment("greet", candidate=2)
            assert (await call("get_experiment", prompt_slug="greet"))["experiment"]["id"] == started.id

            first = await call("get_prompt", slug="long")
            assert (await call("ace_next_page", cursor=first["next_cursor"]))["slug"] == "long"
            assert await call("shop__price", item="tea") == {"cents": 250}

    assert called == listed


def test_stdout_holds_only_the_protocol_and_an_older_client_is_served(folder):
    (folder / "tools.py").write_text(NOISY_TOOLS)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--json", "--tools", "tools.py"], text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        assert send(id=1, method="initialize", params=hello)["protocolVersion"] == "2025-06-18"
        send(method="notifications/initialized")
        print("not JSON", file=server.stdin)
        called = send(id=2, method="tools/call", params={"name": "shop__price", "arguments": {"item": "tea"}})
        rest, log = server.communicate()
    assert called["content"][0]["text"] == '{"cents": 250}'
    assert (rest, server.returncode) == ("", 0)
    assert all(noise in log for noise in ("loading\n", "below Python", "looking it up", "leaving"))


def test_options_for_tools_need_tools(cli):
    assert cli("mcp", "--approve", "shop.close").code == 2
