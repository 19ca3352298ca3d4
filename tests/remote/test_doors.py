"""Hooks and the MCP server, on a project that lives on a team server."""

import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from afterwit.client import signing
from afterwit.hosts import background, launching
from afterwit.models import BudgetError, Reply, ScriptedModel, Tokens
from afterwit.workflows.runs import within_daily_budget
from tests.hosts.conftest import git, repo, user  # noqa: F401 - fixtures
from tests.hosts.standins import ClaudeCode, troubles


def test_one_developers_correction_reaches_anothers_agent(cli, served, repo, tmp_path, monkeypatch):  # noqa: F811
    def as_developer(name):
        monkeypatch.setenv("AFTERWIT_HOME", str(home := tmp_path / name))
        signing.keep(
            home, served.url, served.person("writer", email=f"{name}@example.com").token, None, allow_http=False
        )
        cli.text("remote", "connect", "shop", "--yes")

    monkeypatch.setattr(launching, "start", lambda home, place: background.work(home))
    there = served.project()
    there.add("gen/ is generated: edit api.yaml.", triggers={"paths": ["gen/"]}, guard=True)
    as_developer("ada")
    agent = ClaudeCode(repo)
    agent.start()
    served.stop()
    agent.prompt("Add the requests library")
    assert "edit api.yaml" in agent.denial(*agent.edit_call("gen/client.py"))
    agent.shell("pip install requests")
    agent.prompt("No, use uv, not pip.")
    agent.shell("uv add requests")
    agent.stop()
    assert len(there.lessons()) == 1
    served.start()
    assert cli.json("remote", "sync")["refused"] == 0
    assert "use uv, not pip" in there.lessons()[-1].content

    as_developer("bo")
    agent = ClaudeCode(repo)
    agent.start()
    assert "use uv, not pip" in agent.prompt("Should I use pip or uv for rich?")
    agent.shell("uv add rich")
    agent.stop()
    assert (there.insights().with_hooks.tasks, troubles()) == (3, [])


@pytest.mark.anyio
async def test_an_mcp_client_searches_and_reports_through_an_outage(served, folder):
    there = served.project()
    rule = there.add("Refunds above $50 need approval.")
    variables = {"AFTERWIT_SERVER_URL": served.url, "AFTERWIT_TOKEN": served.token("writer")}
    command = ["-m", "afterwit", "mcp", "--project", "shop", "--org", "acme"]
    program = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ) | variables, cwd=folder)
    async with Client(program) as client:

        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.content
            return json.loads(result.content[0].text)

        async def work(task):
            found = await call("ace_search", query=task)
            assert [hit["id"] for hit in found["similar_patterns"]] == [rule.id]
            await call("ace_learn", task=task, success=True, playbook_used=[rule.id], session_id=found["session_id"])
            return found

        assert not (await work("refunds of $80")).get("offline")
        served.stop()
        assert (await work("refunds of $90"))["offline"]
        served.start()
        await call("ace_status")
    assert there.top()[0].credit.reward == 1.4


def test_the_daily_budget_outlasts_the_fresh_copy_of_each_run(connect):
    project = connect(model=ScriptedModel(lambda request: Reply("Paris", Tokens(output=4_000))), daily_tokens=5_000)
    with within_daily_budget():
        project.adapt("Capital of France?", "Paris")
        with pytest.raises(BudgetError, match="daily_tokens"):
            project.adapt("And its largest city?", "Paris")
