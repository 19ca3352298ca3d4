"""`afterwit serve` as a process, with its workers, and `afterwit admin` beside it."""

import json
import os
import signal
import subprocess
import sys
import time

import httpx2
import pytest

from tests.databases import Cluster, require_postgres
from tests.loopback import Loopback, chat_endpoint
from tests.server.test_protocol import events, trace

RULE = {"when": "a refresh token is used", "then": "rotate it", "section": "troubleshooting_and_pitfalls"}
CODE = "def charge(card):\n    return gateway.charge(card, idempotency_key=order.id)\n"
GUIDE = "# Contributing\n\n- Never commit generated files under `dist/`.\n"


def answer(body):
    if "[e1]" not in json.dumps(body["messages"]):
        return {"diagnosis": "It worked.", "rules": [RULE], "wrong_rules": []}
    lesson = {"quote": "idempotency_key=order.id", "text": "Give `gateway.charge` the order as its idempotency key."}
    return {"lessons": [lesson | {"excerpt": name} for name in ("e1", "e2")]}


def test_a_server_learns_from_what_it_is_sent_and_stops_cleanly(cli, tmp_path):
    log = tmp_path / "log"
    with Loopback(chat_endpoint(answer)) as model, log.open("w") as errors:
        variables = os.environ | {"AFTERWIT_BACKGROUND_MODEL": "any", "AFTERWIT_BASE_URL": model.url}
        command = [sys.executable, "-m", "afterwit", "serve", "--port", "0", "--json"]
        with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=errors) as process:
            try:
                started = json.loads(process.stdout.readline())
                issued = cli.json("admin", "token", "--org", "acme", "--project", "shop", "--role", "writer")
                headers = {"Authorization": f"Bearer {issued['token']}"}
                with httpx2.Client(base_url=started["url"], headers=headers, timeout=60) as client:
                    assert "Join team" in client.get(started["admin_link"]).text
                    learned = events(client.post("/traces/stream", json=trace()))[-1]
                    blocks = {"mode": "hybrid", "code_blocks": [CODE, GUIDE], "metadata": {"files": 2}}
                    built = events(client.post("/bootstrap/stream", json=blocks))[-1]
                    again = client.post("/bootstrap", json=blocks | {"code_blocks": [GUIDE, CODE]}).json()
                    live = client.get("/patterns/top").json()["top_patterns"]
            finally:
                process.send_signal(signal.SIGTERM)

    assert started["url"].startswith("http://127.0.0.1:")
    assert (learned["stage"], learned["data"]["learning_statistics"]["patterns_created"]) == ("done", 1)
    assert learned["data"]["pending"] == learned["data"]["created"]
    assert (built["stage"], built["data"]["blocks_received"], built["data"]["patterns_extracted"]) == ("done", 2, 2)
    assert (again["success"], again["patterns_after_dedup"], again["usage"]["calls"]) == (True, 0, 0)
    assert sorted(each["content"][:4] for each in live) == ["Give", "Neve"]
    assert process.returncode == 0
    assert [json.loads(line)["event"] for line in log.read_text().splitlines()][-1] == "stopping"
    assert issued["token"] not in log.read_text()


def test_a_port_in_use_is_one_clear_line(cli, served):
    result = cli("serve", "--port", served.url.rpartition(":")[2])
    assert (result.code, "Choose another --port" in result.err) == (1, True)


def test_the_operator_manages_tokens_and_members(cli, home):
    from tests.server.harness import Served

    issued = cli.json("admin", "token", "--org", "acme", "--project", "shop", "--role", "reader", "--days", "1")
    with Served(home) as served:
        served.person()
        browser = served.client()
        browser.headers["Origin"] = "http://testserver"
        browser.post(
            cli.json("admin", "invite", "bo@example.com", "--org", "acme", "--url", "http://testserver")["url"]
        )
        cli.json("admin", "role", "bo@example.com", "reader", "--org", "acme")
        link = cli.json("admin", "link", "bo@example.com", "--org", "acme", "--url", "http://testserver")["url"]
        assert "bo@example.com" in served.client().get(link).text
        assert [each["role"] for each in cli.json("admin", "members", "--org", "acme")["members"]] == [
            "admin",
            "reader",
        ]

        for what in ("bo@example.com", issued["id"]):
            cli.json("admin", "revoke", what, "--org", "acme")

        assert served.client(issued["token"]).get("/playbook").status_code == 401
    assert "revoked" in cli("admin", "tokens", "--org", "acme").out
    audit = cli.json("admin", "audit", "--org", "acme", "--project", "shop")["entries"]
    assert [entry["action"] for entry in audit] == ["token.revoke", "token.issue", "project.create"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("admin", "token"), "--project NAME or --all-projects"),
        (("admin", "token", "--project", "shop", "--days", "nan"), "more than 0 days"),
        (("admin", "members", "--org", "typo"), "no org typo"),
        (("admin", "invite", "nobody"), "email address"),
        (("serve", "--url", "example.com/memory"), "a scheme and a host"),
    ],
)
def test_a_mistake_is_named(cli, arguments, said):
    result = cli(*arguments)
    assert (result.code, said in result.err) == (2, True)


def test_a_server_stops_cleanly_while_its_database_is_down(home, tmp_path):
    require_postgres()
    with Cluster() as cluster, (tmp_path / "log").open("w") as errors:
        variables = os.environ | {"AFTERWIT_DATABASE_URL": cluster.create()}
        command = [sys.executable, "-m", "afterwit", "serve", "--port", "0", "--json"]
        with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=errors) as process:
            try:
                with httpx2.Client(base_url=json.loads(process.stdout.readline())["url"], timeout=60) as client:
                    assert client.get("/ready").status_code == 200
                    cluster.crash()
                    while "tries again" not in (tmp_path / "log").read_text():
                        assert [client.get(path).status_code for path in ("/ready", "/health")] == [503, 200]
                    assert "afterwit_jobs{" not in client.get("/metrics").raise_for_status().text
                    time.sleep(1)  # so that each of the worker's threads has met the outage
                process.send_signal(signal.SIGTERM)
                assert process.wait(60) == 0
            finally:
                process.kill()
