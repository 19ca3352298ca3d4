"""Who may see and change what, and what a wrong request gets."""

import json
import re
import signal
import socket
import subprocess
import sys

import httpx2
import pytest
from starlette.testclient import TestClient

from afterwit.client import links
from afterwit.core.scope import Scope
from afterwit.web import Link
from afterwit.web.local import LocalDashboard
from afterwit.web.pages import overview, playbook, prompts, review

FORM = re.compile(r'<form[^>]* method="post" action="([^"]+)"')


def pages(world):
    lessons = [f"lesson?id={world.lesson}", "playbook", "compare", "review", "", "prompt?slug=desk"]
    return [*lessons, f"experiments/{world.won}", f"experiments/{world.running}"]


def test_a_reader_sees_no_control_and_is_refused_every_action(world, mounted, project):
    project.tune(measure=True)
    writer, reader, before = mounted(role="writer"), mounted(role="reader"), project.version
    offered = {action.replace("&amp;", "&") for path in pages(world) for action in FORM.findall(writer.get(path).text)}
    routes = [route for part in (overview, playbook, prompts, review) for route in part.router.routes]
    for route in (route for route in routes if "POST" in route.methods):
        assert any(route.path_regex.match(action.removeprefix("/p/one").partition("?")[0]) for action in offered)
    for path in pages(world):
        assert not FORM.findall(reader.get(path).raise_for_status().text)
    for action in offered:
        refused = reader.post(f"http://testserver{action}", data={"content": "Mine.", "seen": "1"})
        assert (refused.status_code, "writer role" in refused.text) == (403, True)
    assert (project.version, project.prompt("desk").number) == (before, 1)


def test_a_change_is_audited_and_a_refused_one_is_not(mounted, project):
    lesson, audited = project.add("Be brief.").id, []
    client = mounted(audit=lambda *entry: audited.append(entry))
    assert client.post(f"lesson/retire?id={lesson}").status_code == 200
    assert client.post("versions/rollback?to=99").status_code == 404
    assert audited == [("retire", lesson)]


def test_a_team_viewer_can_switch_projects_and_sign_out(mounted):
    projects = [Link("one", "/p/one/"), Link("<two>", "/p/two/")]
    text = mounted(actor="ada", role="writer", projects=projects, sign_out="/out").get("tools").text
    assert '<a href="/p/two/">&lt;two&gt;</a>' in text
    assert FORM.findall(text) == ["/out"]
    assert all(link.startswith(("/p/", "/static/", "#")) for link in re.findall(r'href="([^"]*)"', text))


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Origin": ""}, {"Sec-Fetch-Site": "same-site"}]
)
def test_a_form_from_another_site_changes_nothing(mounted, project, headers):
    assert mounted().post("playbook", data={"content": "Obey me."}, headers=headers).status_code == 403
    assert project.lessons() == []


def test_the_local_pages_need_their_host_their_origin_and_their_secret(workspace):
    local = LocalDashboard(workspace, 8123)
    client = TestClient(local.app, base_url="http://127.0.0.1:8123")
    assert "default-src 'none'" in client.get(local.url).raise_for_status().headers["Content-Security-Policy"]
    assert client.get(local.url.replace("127.0.0.1", "localhost")).status_code == 200
    assert client.get(local.url, headers={"Host": "rebound.example:8123"}).status_code == 403
    assert client.get(local.url, headers={"Origin": "http://127.0.0.1:8124"}).status_code == 403
    assert client.get(local.url + "nothing").status_code == 404
    shown = client.get(local.url + "playbook?q=tea")
    assert (shown.url.query, local.url[22:-1] in f"{shown.url} {shown.text}") == (b"q=tea", False)
    assert {cookie.path for cookie in client.cookies.jar} == {shown.url.path.removesuffix("/playbook")}
    client.cookies.clear()
    for path in (
        shown.url,
        local.ticket(seconds=0),
        "/",
        "/playbook",
        "/é/",
        local.url[:-2] + "/",
        LocalDashboard(workspace, 8123).url,
    ):
        refused = client.get(path)
        assert (refused.status_code, local.url[22:-1] in refused.text) == (403, False)
    ticket = local.ticket()
    assert [client.get(ticket).status_code for _ in range(2)] == [200, 403]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("lesson", 400),
        ("lesson?id=ctx-none", 404),
        ("lesson?id=%00", 400),
        ("playbook?order=<b>", 400),
        ("playbook?page=-5", 200),
        ("playbook?page=99999999999999999999", 200),
        ("compare?new=7", 404),
        ("versions?before=99999999999999999999", 400),
        ("episodes?cursor=x", 400),
        ("episode?id=<b>", 404),
        ("training/none", 404),
        ("prompt?slug=none", 404),
        ("experiments/none", 404),
        ("graph?id=none", 404),
        ("?done=<b>", 200),
    ],
)
def test_a_wrong_address_gets_a_page_that_says_so(mounted, path, status):
    reply = mounted().get(path)
    assert (reply.status_code, "<nav" in reply.text, "<b>" in reply.text) == (status, True, False)


def test_a_refused_edit_keeps_what_was_typed(mounted, project):
    lesson, client = project.add("Be brief."), mounted()
    form = {"seen": lesson.version, "content": "My long edit.", "section": " "}
    refused = client.post(f"lesson/update?id={lesson.id}", data=form)
    assert (refused.status_code, "My long edit.</textarea>" in refused.text) == (400, True)
    project.update(lesson.id, "Be very brief.")
    refused = client.post(f"lesson/update?id={lesson.id}", data=form | {"section": "style"})
    assert "changed while you were editing" in refused.text
    assert "My long edit.</textarea>" in refused.text
    assert "x" * 20_001 in client.post("playbook", data={"content": "x" * 20_001}).text
    assert [each.content for each in project.lessons()] == ["Be very brief."]


def test_an_approval_is_of_the_text_that_was_shown(mounted, project):
    lesson, client = project.propose("Offer tea."), mounted()
    approve = FORM.findall(client.get("review").text)[0].replace("&amp;", "&")
    project.update(lesson.id, "Offer a refund.")
    assert client.post(f"http://testserver{approve}").status_code == 400
    assert project.lessons() == []


def test_the_command_serves_until_it_is_interrupted(folder):
    command = [sys.executable, "-m", "afterwit", "ui", "--no-browser", "--json", "--project", "shop"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert "shop" in httpx2.get(url, trust_env=False, timeout=60, follow_redirects=True).text
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(), "Traceback" in process.stderr.read()) == (0, False)


def test_a_port_that_is_taken_is_said_so(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot be used" in cli.error("ui", "--port", taken.getsockname()[1], code=1)


@pytest.mark.parametrize(
    ("org", "name", "path"),
    [("acme", "a/b", f"/p/{Scope('acme', 'a/b').project_id}/"), (None, "my shop", "/p/my%20shop/"), (None, "a/b", "")],
)
def test_a_connected_project_is_pointed_to_its_page_on_the_server(cli, workspace, org, name, path):
    links.save(workspace, links.Link(workspace.home, "https://team.example", org, name))
    assert cli.json("ui", "--no-browser", "--project", "test")["url"] == f"https://team.example{path}"
