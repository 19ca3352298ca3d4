import asyncio
import json
import time

import pytest

from afterwit import InputError
from afterwit.store import webhooks as stored
from afterwit.worker import delivering
from afterwit.workflows.team import webhooks
from tests.loopback import Loopback, Response
from tests.memory.scenes import teaching


def deliver(here, name="shop", later=0):
    asyncio.run(delivering.deliver(here.workspace(name), lambda: time.time() + later))


def announce(here, name="shop", event="budget.spent"):
    with here.workspace(name).store.write() as tx:
        stored.announce(tx, event)


def heard(receiver):
    return [request.body for request in sorted(receiver.requests, key=lambda request: request.body["timestamp"])]


def test_the_signature_is_that_of_standard_webhooks():
    secret, body = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", b'{"test": 2432232314}'
    signed = delivering.signature(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, body)
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_every_cause_is_announced_once_signed_and_without_users_text(site, new_database):
    url = new_database()
    here = site(database_url=url, background_model=teaching("Mention zebras."))
    shop = here.project()
    with Loopback({}) as receiver:
        secret = webhooks.add(here.database, receiver.url).secret
        shop.add("Count the zebras.")
        shop.rollback()
        shop.learn("Feed my zebras", success=True, user="zebra-keeper", reflect=False)
        here.take("reflect")
        shop.create_prompt("desk", "Old zebras")
        shop.edit_prompt("desk", "New zebras")
        for wins in (False, True):
            trial = shop.start_experiment(
                "desk", candidate=2, canary_weight=50, min_sample_size=5, approval=True, seed=1
            )
            users = iter(range(200))
            while (served := shop.resolve("desk", user=str(next(users)))).experiment:
                shop.feedback(served.id, success=(served.version == 2) == wins, comment="zebras")
        shop.approve_experiment(trial.id)
        shop.rollback_prompt("desk")
        poor = site(database_url=url, background_model=teaching(), daily_tokens=1)
        poor.report(1)
        poor.now = here.now
        assert [poor.take("reflect").failures for _ in range(2)] == [1, 2]
        here.take("webhooks")
        here.take("webhooks")
    events = heard(receiver)
    assert [event["type"] for event in events] == [
        "playbook.rolled_back",
        "lessons.awaiting_approval",
        "experiment.rolled_back",
        "experiment.awaiting_approval",
        "prompt.rolled_back",
        "budget.spent",
    ]
    assert {event["type"] for event in events} == set(webhooks.EVENTS)
    assert (events[3]["data"]["experiment"], events[3]["data"]["project"]) == (trial.id, "shop")
    assert "zebra" not in json.dumps(events)
    for request in receiver.requests:
        key, sent, signed = (request.headers[f"webhook-{name}"] for name in ("id", "timestamp", "signature"))
        assert signed == delivering.signature(secret, key, int(sent), json.dumps(request.body).encode())


def test_an_event_is_lost_with_its_cause(site):
    here = site()
    webhooks.add(here.database, "https://example.invalid/hook")

    def failing():
        with here.workspace().store.write() as tx:
            stored.announce(tx, "budget.spent")
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        failing()
    assert webhooks.listed(here.database)[0].waiting == 0


def test_a_failure_is_retried_later_under_the_same_id_and_no_redirect_is_followed(site):
    here = site()
    with Loopback({}) as elsewhere:
        moved = Response({}, 307, {"Location": elsewhere.url})
        with Loopback(Response({}, 500), Response(None), moved, {}) as receiver:
            webhooks.add(here.database, receiver.url)
            announce(here)
            tries = [deliver(here, later=later) or len(receiver.requests) for later in (0, 0, 10, 100, 1_000, 10_000)]
    assert (tries, elsewhere.requests) == ([1, 1, 2, 3, 4, 4], [])
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1


def test_a_silent_receiver_times_out_and_holds_up_no_other(site, monkeypatch):
    monkeypatch.setattr(delivering, "TIMEOUT_SECONDS", 0.5)
    here = site()
    with Loopback(lambda _: time.sleep(1)) as silent, Loopback({}) as sound:
        for receiver in (silent, sound):
            webhooks.add(here.database, receiver.url)
        announce(here)
        deliver(here)
    assert [(hook.waiting, hook.problem) for hook in webhooks.listed(here.database)] == [
        (1, "It did not answer in 0.5 seconds."),
        (0, None),
    ]


def test_an_event_that_never_arrives_is_set_aside_until_the_operator_retries(site, monkeypatch):
    monkeypatch.setattr(delivering, "RETRY_SECONDS", (0,))
    here = site()
    with Loopback(Response({}, 503), Response({}, 503), {}) as receiver:
        hook = webhooks.add(here.database, receiver.url)
        announce(here)
        for _ in range(3):
            deliver(here)
        (standing,) = webhooks.listed(here.database)
        assert (standing.waiting, standing.set_aside, standing.problem) == (0, 1, "It answered 503.")
        assert webhooks.retry(here.database, hook.id) == 1
        deliver(here)
    assert (len(receiver.requests), webhooks.listed(here.database)[0].set_aside) == (3, 0)


def test_a_webhook_hears_only_its_org_project_and_events(site):
    here = site()
    places = [("shop", "acme"), ("blog", "acme"), ("shop", "rival")]
    workspaces = [here.workspace(*place) for place in places]
    for narrowed in ({}, {"org": "acme"}, {"org": "acme", "project": "shop"}, {"events": ["prompt.rolled_back"]}):
        webhooks.add(here.database, "https://example.invalid/hook", **narrowed)
    for workspace in workspaces:
        with workspace.store.write() as tx:
            stored.announce(tx, "budget.spent")
    assert [hook.waiting for hook in webhooks.listed(here.database)] == [3, 2, 1, 0]
    for wrong in ({"org": "nobody"}, {"project": "shop"}, {"events": ["all"]}):
        with pytest.raises(InputError):
            webhooks.add(here.database, "https://example.invalid/hook", **wrong)


@pytest.mark.parametrize(
    "address",
    ["example.invalid", "file:///hook", "https://", "http://example.invalid", "https://a:99999", "https://a\nb"],
)
def test_an_unusable_or_unencrypted_address_is_refused(address):
    with pytest.raises(InputError):
        webhooks.checked_address(address)


def test_the_commands_show_the_secret_once_and_never_the_path(cli):
    made = cli.json("admin", "webhook", "add", "http://example.invalid/private-path", "--allow-http")
    listed = cli("admin", "webhook", "list").out + json.dumps(cli.json("admin", "webhook", "list"))
    assert (made["id"] in listed, made["secret"] in listed, "private-path" in listed) == (True, False, False)
    assert [cli("admin", "webhook", "remove", made["id"]).code for _ in range(2)] == [0, 2]
