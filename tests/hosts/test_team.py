"""Hooks on a project that lives on a team server."""

from afterwit import Project
from afterwit.hosts import background, launching
from tests.hosts.standins import ClaudeCode, troubles
from tests.server.harness import Served


def test_lessons_go_both_ways_and_guards_hold_through_an_outage(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(launching, "start", lambda home, place: background.work(home))
    (tmp_path / "server").mkdir()
    with Served(tmp_path / "server") as server:
        server.project()
        named = {"ORG": "acme", "PROJECT": "shop", "SERVER_URL": server.url, "TOKEN": server.person().token}
        for name, value in (named | {"SERVER_TIMEOUT": "30"}).items():
            monkeypatch.setenv(f"AFTERWIT_{name}", value)
        with Project.open(home=tmp_path / "teammate") as teammate:
            teammate.add("It is generated.", triggers={"paths": ["gen/"]}, guard=True)
            agent = ClaudeCode(repo)
            agent.start()
            agent.prompt("Use uv, not pip")
            agent.stop()
            assert "Use uv, not pip" in [lesson.content for lesson in teammate.lessons()]
    assert troubles() == []
    assert agent.denial(*agent.edit_call("gen/api.py"))
    assert "Use uv, not pip" in ClaudeCode(repo).prompt("Install it with pip or uv")
