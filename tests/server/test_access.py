"""Tokens, members, devices, and the routes that each may use."""

import re

import pytest

from afterwit import identity
from afterwit.server.accounts import DAY
from afterwit.server.limits import Limits
from tests.server.harness import Served

AUTH = "/api/v1/auth"
PUBLIC = {"/health", "/ready", "/metrics", f"{AUTH}/device", f"{AUTH}/device/token", f"{AUTH}/refresh"}
WEAKER = {"writer": "reader", "admin": "writer"}
POSTED_READS = re.compile(
    r".*/(search|find|recall|resolve|batch|embeddings|waiting|experiment-plans|copy/(changes|served))"
)
OWN_ACCOUNT = re.compile(rf"{AUTH}/(me|logout|link|devices.*|device-limit)")


def operations(served):
    """Each route of the OpenAPI document, with the least role that it states."""
    for path, methods in served.app.openapi()["paths"].items():
        for method, operation in methods.items():
            if path in PUBLIC:
                continue
            assert operation.get("security"), f"{method} {path} needs no token"
            roles = operation["security"][0]["token"]
            yield method.upper(), re.sub(r"\{\w+\}", "1", path), roles[-1] if roles else None


def test_every_route_refuses_no_token_a_revoked_one_another_orgs_and_too_weak_a_role(served):
    admin = served.client(served.token(project=None))
    names = admin.post("/api/v1/projects", json={"name": "shop"}).json()
    ours = {"org": names["org_id"], "project": names["project_id"]}
    revoked = admin.post("/api/v1/org/tokens", json={"role": "admin", "project": None}).json()
    admin.delete(f"/api/v1/org/tokens/{revoked['id']}")
    served.token(org="rival")
    rivals = [served.token(org="rival", project=None), served.token(org="rival"), served.person(org="rival").token]
    weak = {role: [served.token(role, project=None), served.person(role).token] for role in WEAKER.values()}
    sibling = served.token(project="other")
    before, walked = admin.get("/api/v1/org/audit").json(), list(operations(served))

    client = served.client()
    for method, path, role in walked:
        tries = [(None, ours, {401}), ("ace_user_made_up", ours, {401}), (revoked["token"], ours, {401})]
        if not OWN_ACCOUNT.fullmatch(path):
            assert method == "GET" or role in WEAKER or POSTED_READS.fullmatch(path), f"a reader may {method} {path}"
            tries += [(token, ours, {403}) for token in rivals]
        if role:
            tries += [(token, ours, {403}) for token in (sibling, *weak.get(WEAKER.get(role), ()))]
        if role and "/org/" not in path and path != "/api/v1/projects":
            tries += [(token, {"project": ours["project"]}, {403, 404}) for token in rivals]
        for token, named, expected in tries:
            reply = client.request(method, path, json={}, headers=served.client(token, **named).headers)
            assert reply.status_code in expected, (method, path, token, reply.text)
            assert reply.json()["code"] in ("not_logged_in", "no_access", "project_not_found")

    assert len(walked) > 40
    assert admin.get("/api/v1/org/audit").json() == before


def test_a_project_of_the_same_name_in_another_org_is_another_project(served):
    ours, theirs = served.client(served.token()), served.client(served.token(org="rival"), project="shop")
    lesson = ours.post("/delta", json={"type": "ADD", "content": "Our secret sauce."}).json()["bullet_id"]
    sent = ours.post("/traces", json={"task": "Cook"}).json()

    assert theirs.get("/playbook").json()["total_bullets"] == 0
    assert theirs.post("/patterns/batch", json={"pattern_ids": [lesson]}).json()["found_count"] == 0
    assert theirs.get(f"/traces/{sent['trace_id']}").status_code == 404
    assert theirs.get(f"/api/v1/jobs/{sent['job_id']}").status_code == 404
    token_id = served.client(served.token(project=None)).get("/api/v1/org/tokens").json()["tokens"][0]["id"]
    rival_admin = served.client(served.token(org="rival", project=None))
    assert rival_admin.delete(f"/api/v1/org/tokens/{token_id}").status_code == 404


def test_a_token_for_many_projects_must_name_one_and_makes_none_by_naming_it(served):
    served.token()
    token = served.token("reader", project=None)
    assert served.client(token).get("/playbook").json()["code"] == "project_required"
    assert served.client(token, project="typo").get("/playbook").json()["code"] == "project_not_found"
    assert served.client(token).get("/traces?project_id=shop").is_success
    assert served.client(token).get(f"{AUTH}/projects").json()["count"] == 1


def test_revoking_holds_at_once_here_and_within_two_seconds_elsewhere(new_database, tmp_path):
    url = new_database()
    with Served(tmp_path / "a", database_url=url) as here, Served(tmp_path / "b", database_url=url) as there:
        admin = here.client(here.person().token)
        issued = admin.post("/api/v1/org/tokens", json={"role": "reader", "project": "shop"}).json()
        tokens = (issued["token"], here.person("writer").token)

        def statuses(server):
            return [server.client(token, project="shop").get("/playbook").status_code for token in tokens]

        assert statuses(here) == statuses(there) == [200, 200]
        admin.delete(f"/api/v1/org/tokens/{issued['id']}")
        admin.delete("/api/v1/org/members/writer@example.com")
        assert statuses(here) == [401, 403]
        there.skip(2)
        assert statuses(there) == [401, 403]


def test_a_token_expires_and_the_store_holds_no_secret(served):
    token, person = served.token(days=1), served.person()
    assert served.client(token).get("/playbook").is_success
    served.skip(DAY)

    reply = served.client(token).get("/playbook")

    assert (reply.status_code, reply.json()["code"], reply.headers["X-ACE-Token-Expired"]) == (
        401,
        "token_expired",
        "true",
    )
    stored = b"".join(path.read_bytes() for path in served.tenants.home.glob("afterwit.db*"))
    assert b"admin@example.com" in stored
    assert not any(each[-40:].encode() in stored for each in (token, person.token, person.refresh_token, person.cookie))


def test_one_kind_of_secret_does_not_pass_for_another(served):
    person = served.person()
    for secret in (person.refresh_token, person.cookie):
        assert served.client(secret).get(f"{AUTH}/me").status_code == 401
    assert served.client().post(f"{AUTH}/refresh", json={"refresh_token": person.token}).status_code == 401


def test_the_device_flow_waits_for_approval_and_gives_its_token_once(served):
    person, client = served.person(), served.client()
    code = client.post(f"{AUTH}/device", json={"client_type": "cli", "device_id": "laptop"}).json()

    def poll():
        return client.post(f"{AUTH}/device/token", json={"device_code": code["device_code"]}).json()

    assert [poll()["error"], poll()["error"]] == ["authorization_pending", "slow_down"]
    served.approve(code["user_code"].lower().replace("-", " "), person.id)
    signed = poll()

    assert (signed["email"], signed["organizations"][0]["role"]) == ("admin@example.com", "admin")
    assert poll()["error"] == "expired_token"
    laptop = served.client(signed["access_token"])
    assert laptop.patch(f"{AUTH}/devices/laptop", json={"device_name": "Mine"}).json()["is_current"]
    assert [each["device_name"] for each in laptop.get(f"{AUTH}/devices").json()] == ["cli", "Mine"]
    assert laptop.post(f"{AUTH}/logout").json() == {"revoked_count": 2}
    assert laptop.get(f"{AUTH}/me").status_code == 401
    assert served.client(person.token).get(f"{AUTH}/device-limit").json()["current_devices"] == 1


@pytest.mark.parametrize("error", ["access_denied", "expired_token"])
def test_a_denied_or_old_code_gives_no_token(served, error):
    person, client = served.person(), served.client()
    code = client.post(f"{AUTH}/device", json={}).json()
    served.approve(code["user_code"], person.id, approved=error != "access_denied")
    served.skip(code["expires_in"] * (error == "expired_token"))
    assert client.post(f"{AUTH}/device/token", json=code).json()["error"] == error


def test_a_refresh_token_that_is_used_again_late_signs_its_device_out(served):
    person = served.person()

    def refresh(token):
        return served.client().post(f"{AUTH}/refresh", json={"refresh_token": token})

    served.skip(3 * DAY)
    assert served.client(person.token).get(f"{AUTH}/me").json()["code"] == "token_expired"
    renewed = refresh(person.refresh_token).json()
    assert refresh(person.refresh_token).is_success
    assert served.client(renewed["access_token"]).get(f"{AUTH}/me").is_success
    served.skip(61)

    assert refresh(person.refresh_token).status_code == 401
    assert refresh(renewed["refresh_token"]).status_code == 401
    served.skip(2)
    assert served.client(renewed["access_token"]).get(f"{AUTH}/me").status_code == 401


def test_an_org_keeps_an_admin_and_a_former_admins_invites_lapse(served):
    first = served.client(served.person().token)
    assert first.patch("/api/v1/org/members/admin@example.com", json={"role": "reader"}).status_code == 409
    link = first.post("/api/v1/org/invites", json={"email": "friend@example.com", "role": "admin"}).json()["url"]
    second = served.client(served.person(email="second@example.com").token)

    assert second.patch("/api/v1/org/members/admin@example.com", json={"role": "reader"}).json()["role"] == "reader"

    assert first.get("/api/v1/org/members").status_code == 403
    assert served.client().get(link).status_code == 410


def test_the_audit_log_names_who_did_it_and_comes_in_pages(served):
    admin = served.client(served.person().token)
    admin.post("/api/v1/org/tokens", json={"role": "writer", "project": "shop"})
    first = admin.get("/api/v1/org/audit?limit=3").json()
    second = admin.get("/api/v1/org/audit", params={"limit": 3, "cursor": first["next_cursor"]}).json()

    assert [(entry["actor"], entry["action"]) for entry in first["entries"] + second["entries"]] == [
        ("admin@example.com", "token.issue"),
        ("admin@example.com", "project.create"),
        ("admin@example.com", "member.join"),
        ("operator", "member.invite"),
    ]


def test_an_org_cannot_multiply_its_budget_by_making_projects(tmp_path):
    with Served(tmp_path, limits=Limits(projects=1)) as served:
        admin = served.client(served.token(project=None))
        assert [admin.post("/api/v1/projects", json={"name": name}).status_code for name in "aab"] == [200, 200, 409]
        assert admin.post("/api/v1/org/tokens", json={"role": "reader", "project": "c"}).status_code == 409


def test_a_project_named_after_the_servers_folder_learns_nothing_of_its_files(served, folder):
    (folder / "keys.toml").touch()
    client = served.client(served.token(project=identity.default_project(folder)))
    added = client.post("/delta", json={"type": "ADD", "content": "Read `keys.toml` first."}).json()
    assert "files" not in added["pattern"]["details"]
