"""Signing a browser in, and the pages around the dashboard."""

import re

import pytest

from afterwit.core.scope import Scope
from afterwit.server import people
from afterwit.server.callers import Org
from afterwit.server.sessions import COOKIE

SHOP = Scope("acme", "shop")
ORG_PAGE, DASHBOARD = f"/org/{SHOP.org_id}", f"/p/{SHOP.project_id}/"


def browser(served, person=None):
    client = served.client()
    client.headers["Origin"] = "http://testserver"
    if person:
        client.cookies.set(COOKIE, person.cookie, "testserver.local")
    return client


def secret_on(reply):
    return re.search(r'id="secret">([^<]+)<', reply.text)[1]


def test_the_first_link_survives_being_opened_and_works_once(served):
    links = [f"/join/{people.first_link(served.accounts, Org.of_operator('acme')).secret}" for _ in range(2)]
    client = browser(served)
    assert ["Join acme" in client.get(links[0]).text for _ in range(2)] == [True, True]
    assert client.post(links[0], data={"email": "no address"}).status_code == 400

    joined = client.post(links[0], data={"email": "Ada@Example.com"})

    cookie = joined.history[0].headers["set-cookie"].lower()
    assert ("httponly" in cookie, "samesite=lax" in cookie) == (True, True)
    assert "ada@example.com" in joined.text
    assert [browser(served).post(link, data={"email": "eve@example.com"}).status_code for link in links] == [410, 410]
    assert people.first_link(served.accounts, Org.of_operator("acme")) is None


def test_every_page_turns_a_stranger_away_and_a_cookie_is_no_token(served):
    served.token()
    for path in ("/", "/device?code=X", ORG_PAGE, DASHBOARD):
        assert browser(served).get(path).url.path == "/signin"
    rival = browser(served, served.person(org="rival"))
    assert [rival.get(path).status_code for path in (ORG_PAGE, DASHBOARD)] == [403, 404]
    writer = browser(served, served.person("writer"))
    assert [writer.get(path).status_code for path in (ORG_PAGE, DASHBOARD, "/api/v1/auth/me")] == [403, 200, 401]
    assert writer.post(f"{ORG_PAGE}/invite", data={"email": "a@example.com", "role": "admin"}).status_code == 403


@pytest.mark.parametrize("headers", [{"Origin": "http://other.test"}, {"Sec-Fetch-Site": "same-site"}])
def test_a_form_from_another_site_does_nothing(served, headers):
    client = browser(served, served.person())
    code = served.client().post("/api/v1/auth/device", json={}).json()
    assert client.post("/device", data={"code": code["user_code"], "answer": "yes"}, headers=headers).status_code == 403
    assert served.client().post("/api/v1/auth/device/token", json=code).json()["error"] == "authorization_pending"


def test_a_device_is_approved_on_the_page_that_its_terminal_names(served):
    client = browser(served, served.person("reader"))
    code = served.client().post("/api/v1/auth/device", json={"device_name": "<b>laptop</b>"}).json()

    shown = client.get(code["verification_uri_complete"]).text
    client.post("/device", data={"code": code["user_code"], "answer": "yes"})

    assert code["user_code"] in shown
    assert "&lt;b&gt;laptop" in shown
    assert served.client().post("/api/v1/auth/device/token", json=code).json()["email"] == "reader@example.com"
    assert client.get(code["verification_uri_complete"]).status_code == 404


def test_an_admin_invites_makes_a_token_and_takes_both_back(served):
    admin, guest = browser(served, served.person()), browser(served)
    link = secret_on(admin.post(f"{ORG_PAGE}/invite", data={"email": "bo@example.com", "role": "reader"}))
    form = {"name": "bot", "project": "shop", "role": "writer", "days": ""}
    bot = served.client(secret_on(admin.post(f"{ORG_PAGE}/token", data=form)))
    guest.post(link)
    assert (guest.get(DASHBOARD).status_code, bot.get("/playbook").status_code) == (200, 200)

    admin.post(f"{ORG_PAGE}/member", data={"member": "bo@example.com"})
    after = admin.post(f"{ORG_PAGE}/revoke", data={"token": re.search(r"tok_\w+", admin.get(ORG_PAGE).text)[0]})

    assert (guest.get(DASHBOARD).status_code, bot.get("/playbook").status_code) == (403, 401)
    assert "token.revoke" in after.text


def test_an_invite_never_opens_the_account_that_has_its_address(served):
    served.token()
    victim = served.person(email="ada@example.com")
    rival = served.client(served.person(org="rival").token)
    link = rival.post("/api/v1/org/invites", json={"email": "ada@example.com", "role": "admin"}).json()["url"]

    (thief := browser(served)).post(link)

    assert thief.get(DASHBOARD).status_code == 404
    assert [org["name"] for org in served.client(victim.token).get("/api/v1/auth/me").json()["organizations"]] == [
        "acme"
    ]


def test_a_signed_in_browser_joins_a_second_org_with_its_account(served):
    person = served.person()
    link = people.invite(served.accounts, Org.of_operator("other"), "work@example.com", "reader").secret
    browser(served, person).post(f"/join/{link}")
    me = served.client(person.token).get("/api/v1/auth/me").json()
    assert {(org["name"], org["role"]) for org in me["organizations"]} == {("acme", "admin"), ("other", "reader")}


@pytest.mark.parametrize(("wanted", "reached"), [("/device", "/device"), ("//other.test/device", "/")])
def test_a_link_signs_a_new_browser_in_and_leads_nowhere_else(served, wanted, reached):
    person, new = served.person(), browser(served)
    link = served.client(person.token).post("/api/v1/auth/link").json()["url"]
    assert "admin@example.com" in new.post("/signin", data={"link": link, "next": wanted}).text
    assert new.post(link, data={"next": wanted}, follow_redirects=False).headers["location"] == reached

    new.post("/signout", data={"everywhere": "true"})

    assert browser(served, person).get("/").url.path == "/signin"
    assert served.client(served.token()).post("/api/v1/auth/link").status_code == 403


def test_the_api_page_lists_every_route_and_loads_nothing_from_elsewhere(served):
    reply = served.client().get("/docs")
    assert all(f" {path}</code>" in reply.text for path in served.app.openapi()["paths"])
    assert not re.search(r'(src|href)="(?![/#]\w|/")', reply.text)
    assert "default-src 'none'" in reply.headers["content-security-policy"]
