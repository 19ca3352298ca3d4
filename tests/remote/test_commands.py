"""Signing in, connecting and pushing, as a teammate types them."""

import io
import json
import stat
import sys

import pytest

from afterwit import Project
from afterwit.client import credentials, signing
from afterwit.client.server import AccessError, RefusedError, Server
from afterwit.project.remote import pushing
from afterwit.server import devices, people
from afterwit.server.callers import Org


@pytest.fixture
def login(cli, served, monkeypatch):
    def with_token(token):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{token}\n".encode())))
        return cli("login", served.url, "--with-token")

    return with_token


def by_device(home, served, person, approved=True):
    codes, waits = [], []

    def wait(seconds):
        served.skip(seconds)
        waits.append(seconds)
        if len(waits) == 2:
            served.approve(codes[0], person.id, approved)

    with Server(home, served.url) as server:
        tokens = signing.by_device(home, server, lambda page, code: codes.append(code), wait)
    signing.keep(home, served.url, *tokens, allow_http=False)


def test_the_device_flow_signs_in_and_uploads_nothing(cli, served, home, folder, monkeypatch):
    person = served.person("writer")
    invite = people.invite(served.accounts, Org.of_operator("other"), "writer@example.com", "reader")
    people.accept(served.accounts, invite.secret, user_id=person.id)
    cli.text("add", "A local rule.")
    monkeypatch.setattr(devices, "POLL_SECONDS", 0.01)
    start = devices.start

    def approved_at_once(*arguments):
        issued = start(*arguments)
        served.approve(issued.credential.name, person.id)
        return issued

    monkeypatch.setattr(devices, "start", approved_at_once)
    ran = cli("login", served.url, "--no-browser")
    assert (f"{served.url}/device?code=" in ran.err, "writer@example.com" in ran.out) == (True, True)
    assert stat.S_IMODE(credentials.path(home).stat().st_mode) == 0o600
    assert (cli.json("projects")["count"], cli.json("remote")) == (0, {"connected": False})
    assert "A local rule." in cli.text("patterns")
    assert (cli.json("orgs")["count"], list(folder.iterdir())) == (2, [])
    assert cli.json("switch-org", "other")["role"] == "reader"
    assert cli.json("whoami")["org"] == "other"
    assert "not in the org" in cli.error("switch-org", "nowhere")
    assert cli.text("login", "--browser-link").startswith(served.url)

    other, this = sorted(cli.json("devices")["devices"], key=lambda device: device["is_current"])[-2:]
    assert "laptop" in cli.text("devices", "rename", this["device_id"], "laptop")
    cli.text("devices", "remove", other["device_id"], "--yes")
    assert cli.json("devices", "limit")["current_devices"] == 1
    token = credentials.read(home).servers[served.url].token
    assert cli.json("logout")["revoked"]
    assert served.client(token).get("/api/v1/auth/me").status_code == 401
    assert (token in credentials.path(home).read_text(), "not signed in" in cli.error("whoami")) == (False, True)


def test_a_denied_code_or_a_wrong_token_keeps_nothing(served, home, login):
    with pytest.raises(RefusedError, match="denied"):
        by_device(home, served, served.person(), approved=False)
    assert (login("ace_user_wrong").code, login("").code, credentials.read(home).servers) == (2, 2, {})


def test_an_expired_token_is_renewed_once_for_all_processes(served, home):
    by_device(home, served, served.person())
    with Server(home, served.url) as first, Server(home, served.url) as second:
        served.skip(devices.ACCESS_SECONDS + 1)
        assert signing.ask(first, "GET", "/me")["email"]
        renewed = credentials.read(home).servers[served.url]
        served.skip(devices.REUSE_SECONDS + 1)
        assert signing.ask(second, "GET", "/me")["email"]
        assert credentials.read(home).servers[served.url] == renewed
        served.skip(devices.REFRESH_SECONDS)
        with pytest.raises(AccessError, match="login"):
            signing.ask(first, "GET", "/me")


def test_login_refuses_to_send_a_token_in_clear(cli):
    assert "--allow-http" in cli.error("login", "http://team.invalid")
    assert "looks like" in cli.error("login", "team.invalid")


def test_connecting_asks_first_and_then_the_same_commands_use_the_server(cli, served, login, folder, home, holding):
    login(served.person().token)
    refused = cli("remote", "connect", "shop")
    assert (refused.code, "leaves the machine" in refused.err, cli.json("projects")["count"]) == (2, True, 0)
    assert cli.json("remote", "connect", "shop", "--yes")["created"]
    assert list(folder.iterdir()) == []

    rule = cli.json("add", "Refund by the original card.")["id"]
    cli.text("prompt", "create", "reply", "Be kind.")
    found = cli.json("search", "refund card", "--top-k", "1", "--pin-session", "one")
    cli.text("learn", "--task", "Refund", "--success", "--pin-session", "one", "--applied", rule)
    assert (found["offline"], served.project().top()[0].credit.reward) == (False, 0.7)
    cli.text("tune", "--top-k", "2")
    assert cli.json("tune")["settings"]["top_k"] == 2
    for command in ("status", "history", "traces list", "cache clear", "review list", "impact", "insights", "usage"):
        assert cli.text(*command.split())
    assert served.url in cli.text("context")
    assert served.url in cli("doctor").out

    served.stop()
    ran = cli("search", "refund card", "--pin-session", "two")
    assert (rule in ran.out, "from this machine's copy" in ran.err) == (True, True)
    assert cli.json("prompt", "resolve", "reply")["offline"]
    assert "Queued 1 trace" in cli.text("learn", "--task", "Refund", "--failure", "--pin-session", "two")
    cli.text("feedback", "no-such-episode", "--success")
    assert "out of reach" in cli.error("patterns", code=1)
    assert (cli("remote", "sync").code, cli.json("remote", "status")["waiting"]) == (1, 4)
    served.start()
    assert cli.json("remote", "sync") == {"sent": 3, "waiting": 0, "refused": 1, "problem": None}
    assert "no episode 'no-such-episode'" in cli.text("remote")
    assert cli.json("remote", "sync", "--refused", "discard")["refused"] == 0

    cli.text("remote", "disconnect")
    assert (cli.json("patterns")["count"], holding(home, "original card")) == (0, [])


def test_logging_out_deletes_the_copy(cli, served, login, home, holding):
    login(served.token())
    served.project().add("Refund by the original card.")
    cli.text("remote", "connect", "shop", "--yes")
    assert holding(home, "original card")
    cli.text("logout")
    assert (holding(home, "original card"), "not signed in" in cli.error("search", "refund")) == ([], True)


def test_a_project_is_pushed_whole_and_once(cli, served, login, monkeypatch):
    with Project.open() as local:
        rule = local.add("Refund by the original card.")
        local.update(rule.id, "Refund by card.")
        local.record(local.recall("refund card").id, success=True, applied=[rule.id])
        local.create_prompt("reply", "One.")
        local.start_experiment("reply", candidate=local.edit_prompt("reply", "Two.").number)
        local.tune(top_k=3, model="openai:mine", base_url="http://127.0.0.1:9/v1", daily_cost=99)
        held = (local.lessons(), local.history(), local.traces(), local.prompt_history("reply"), local.experiments())
    login(served.person().token)
    assert "remote push" in cli.text("remote", "connect", "shop", "--yes")
    assert cli("remote", "push").code == 2
    monkeypatch.setattr(pushing, "PART_CHARACTERS", 2_000)
    assert "2 versions, 1 episode, 1 prompt, 1 experiment" in cli.text("remote", "push", "--yes")
    there = served.project()
    assert (
        there.lessons(),
        there.history(),
        there.traces(),
        there.prompt_history("reply"),
        there.experiments(),
    ) == held
    assert there.tuned() == {"top_k": 3}
    assert rule.id in cli.text("search", "refund card")
    assert not cli.json("remote", "push", "--yes")["pushed"]
    assert "finish_push" in json.dumps([it.action for it in served.accounts.audit(Org.of_operator("acme"), None, 9)[0]])

    cli.text("remote", "disconnect")
    cli.text("add", "A later rule.")
    cli.text("remote", "connect", "shop", "--yes")
    assert "not empty" in cli("remote", "push", "--yes").err
    assert len(there.lessons()) == 1
