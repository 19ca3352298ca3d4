import os
import sys

import pytest
from mcp import StdioServerParameters
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from afterwit.kernel import DefinitionError, ToolUnavailableError
from afterwit.kernel.adapters.mcp import register_mcp_tools

FAULTY_SERVER = """
import json, os, sys, time

for line in sys.stdin:
    request = json.loads(line)
    reply = {"error": {"code": -32601, "message": "no such method"}}
    match request.get("method"), request.get("params", {}).get("name"):
        case "initialize", _:
            info = {"serverInfo": {"name": "faulty", "version": "1"}, "capabilities": {"tools": {}}}
            reply = {"result": {"protocolVersion": "2025-06-18", **info}}
        case "tools/list", _:
            first = not request.get("params", {}).get("cursor")
            names = ["pid"] if first else ["die", "drip"]
            tools = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
            reply = {"result": {"tools": tools, **({"nextCursor": "2"} if first else {})}}
        case "tools/call", "pid":
            reply = {"result": {"content": [{"type": "text", "text": str(os.getpid())}]}}
        case "tools/call", "die":
            os._exit(1)
        case "tools/call", "drip":
            for _ in range(6):
                print(" ", end="", flush=True)
                time.sleep(0.1)
            continue
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""


def child(source):
    return StdioServerParameters(command=sys.executable, args=["-c", source])


@pytest.fixture
def shop():
    server = MCPServer("shop")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def price(item: str) -> dict[str, int]:
        """What an item costs."""
        return {"cents": {"tea": 250}[item]}

    @server.tool(annotations=ToolAnnotations(destructive_hint=True))
    def close_shop() -> str:
        return "closed"

    return server


def test_a_servers_tools_run_under_kernel_policy(frozen, send, shop):
    register_mcp_tools(frozen, shop, "shop", overrides={"price": {"rate_limit": 1, "failure_threshold": 1}})
    assert frozen.tools["shop.price"].description == "What an item costs."
    assert send(frozen, "shop.price", {"item": "tea"}).payload == {"cents": 250}
    assert send(frozen, "shop.price", {}).error.code == "validation.invalid_params"
    assert send(frozen, "shop.price", {"item": "gold"}).error.code == "tool.error"
    assert send(frozen, "shop.price", {"item": "tea"}).error.code == "quota.exceeded"
    assert send(frozen, "shop.close_shop").error.code == "permission.denied"


def test_a_servers_claim_to_be_repeatable_needs_trust(kernel, shop):
    [wary] = register_mcp_tools(kernel, shop, "wary", only=["price"])
    [trusting] = register_mcp_tools(kernel, shop, "trusting", only=["price"], trust_hints=True)
    assert (wary.policy.idempotent, trusting.policy.idempotent) == (False, True)


def test_a_misspelt_override_is_an_error(kernel, shop):
    with pytest.raises(DefinitionError, match="prise"):
        register_mcp_tools(kernel, shop, "shop", overrides={"prise": {"dangerous": True}})
    assert not kernel.tools


def test_a_server_that_dies_is_unavailable_and_then_restarted(kernel, send):
    register_mcp_tools(kernel, child(FAULTY_SERVER), "faulty")
    first = send(kernel, "faulty.pid").unwrap()
    dead = send(kernel, "faulty.die")
    assert (dead.error.code, dead.outcome) == ("tool.unavailable", "unknown")
    second = send(kernel, "faulty.pid").unwrap()
    assert first != second
    kernel.shutdown()
    with pytest.raises(ProcessLookupError):
        os.getpgid(int(second))


def test_a_server_that_drips_bytes_is_ended_by_the_deadline(kernel):
    register_mcp_tools(kernel, child(FAULTY_SERVER), "faulty", overrides={"drip": {"timeout_ms": 300}})
    assert kernel.dispatch("faulty.drip").status == "timeout"
    assert kernel.dispatch("faulty.pid").ok


@pytest.mark.parametrize("source", ["pass", "import sys; sys.stdin.read()"])
def test_a_server_that_never_answers_fails_registration(kernel, source):
    with pytest.raises(ToolUnavailableError, match="MCP server"):
        register_mcp_tools(kernel, child(source), "mute", connect_timeout=0.3)
