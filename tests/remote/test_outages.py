"""A project on a server that is down, slow, or no longer lets it in."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from afterwit import Project, ScriptedModel
from afterwit.client import outbox
from afterwit.client.server import AccessError, OutageError
from afterwit.core import ids
from afterwit.core.errors import NotFoundError, RunError
from afterwit.project.opening import Synced
from afterwit.project.remote import keeping, line
from afterwit.project.remote.operations import Operation
from afterwit.server.callers import Org
from afterwit.workflows.memory import outcomes
from tests.memory.scenes import advice

RULE = "Refund by the original card."


def age(project, seconds):
    os.utime(project.keeper.copy.folder / "confirmed", (then := time.time() - seconds, then))


def test_the_copy_serves_and_says_so_and_every_report_arrives_once(served, connect, caplog):
    there, first = served.project(), connect()
    rule, _ = there.add(RULE), there.create_prompt("reply", "Greet {{name}}.")
    assert not first.recall("refund card").offline
    served.stop()

    remote = connect()  # a program that starts during the outage
    found = remote.recall("refund card", session="t1", user="ada")
    prompt = remote.resolve("reply", {"name": "Ada"}, key="t1")
    assert (found.offline, prompt.offline, remote.offline) == (True, True, True)
    assert ([hit.id for hit in found.lessons], prompt.text) == ([rule.id], "Greet Ada.")
    assert remote.search("refund card")[0].id == rule.id
    assert remote.feedback(key="t1", success=False).queued
    assert remote.feedback(key="t1", success=True, applied=[rule.id]).queued
    assert remote.learn("Another task", success=True).recorded[0].queued
    assert caplog.text.count("from this machine's copy") == 1
    with pytest.raises(OutageError):
        remote.add("This needs the server.")
    assert remote.sync().problem

    served.start()
    assert first.sync() == Synced(sent=4)
    assert remote.sync() == Synced()
    assert (remote.offline, there.lessons()[0].credit.reward) == (False, 0.7)
    assert [(each.version, each.count, each.mean) for each in there.prompt_scores("reply")] == [(1, 1, 1)]
    assert there.status().episodes == {"prompt": 1, "recall": 2, "trace": 1}
    assert there.erase(user="ada").episodes == 1


def test_the_first_search_that_gets_through_sends_what_waits(served, remote, no_rest):
    episode = remote.recall("anything").id
    served.stop()
    remote.record(episode, success=True, output="Done.")
    served.start()
    assert not remote.recall("anything").offline
    assert served.project().trace(episode).output == "Done."


def test_a_write_whose_reply_was_lost_does_not_undo_a_later_one(served, remote, monkeypatch):
    episode, send = remote.recall("anything").id, httpx2.Client.request

    def lose_the_reply(*arguments, **options):
        send(*arguments, **options)
        raise httpx2.ReadError("reset")

    with monkeypatch.context() as patched:
        patched.setattr(httpx2.Client, "request", lose_the_reply)
        assert remote.record(episode, success=True).queued
    served.project().record(episode, success=False)
    assert remote.sync().sent == 1
    assert served.project().trace(episode).feedback[0].score == 0


def test_a_slow_server_costs_one_timeout(served, connect, monkeypatch):
    served.project().add(RULE)
    connect().sync()
    release = threading.Event()
    monkeypatch.setattr(Operation, "run", lambda *_: release.wait(20) and [])
    hasty, sent = connect(server_timeout=0.05), []
    hasty.line.server._http.event_hooks["request"].append(sent.append)
    try:
        assert all(hasty.search("refund card") for _ in range(3))
        assert hasty.recall("refund card").offline
        assert len(sent) == 1
    finally:
        release.set()


def test_without_a_copy_an_outage_is_an_error(served, remote):
    served.stop()
    with pytest.raises(RunError, match="no copy"):
        remote.recall("anything")


def test_a_withdrawn_prompt_has_a_bounded_life(served, remote, no_rest):
    there = served.project()
    there.create_prompt("reply", "One.")
    there.edit_prompt("reply", "Two.", promote=True)
    assert remote.resolve("reply").text == "Two."
    there.rollback_prompt("reply")
    assert remote.resolve("reply").text == "One."
    there.start_experiment("reply", candidate=2, canary_weight=99, seed=1)
    assert remote.resolve("reply", user="ada").text == "Two."
    remote.sync()

    served.stop()
    offline = remote.resolve("reply", user="ada")
    assert (offline.text, offline.experiment) == ("One.", None)
    age(remote, keeping.PROMPT_HOURS * 3_600 + 1)
    with pytest.raises(OutageError, match="may have been withdrawn"):
        remote.resolve("reply")
    assert remote.recall("anything").offline


def test_a_revoked_token_is_not_an_outage_and_loses_the_copy(served, remote, home, holding):
    served.project().add(RULE)
    remote.recall("refund card")
    org = Org.of_operator("acme")
    served.accounts.revoke_token(org, served.accounts.tokens(org)[0]["id"])
    served.skip(5)
    with pytest.raises(AccessError, match="revoked"):
        remote.recall("refund card")
    assert holding(home, RULE) == []
    served.stop()
    with pytest.raises(OutageError):
        remote.recall("refund card")


def test_a_refused_write_is_set_aside_and_holds_up_no_other(served, remote):
    episode = remote.recall("anything").id
    served.stop()
    remote.record(ids.uuid(), success=True)
    remote.record(episode, success=True)
    served.start()
    assert remote.sync() == Synced(sent=1, refused=1)
    assert "no episode" in remote.line.outbox.refused()[0].refusal
    with pytest.raises(NotFoundError):
        remote.record(ids.uuid(), success=True)
    assert remote.sync() == Synced(refused=1)


def test_a_write_that_always_fails_the_server_is_set_aside(served, remote, monkeypatch):
    episode = remote.recall("anything").id

    def broken(*_):
        raise RunError("Broken.")

    monkeypatch.setattr(outcomes, "record", broken)
    assert remote.record(episode, success=True).queued
    remote.learn("Another task", success=True)
    tries = [remote.sync() for _ in range(line.MOST_FAILURES + 1)]
    assert (tries[0].waiting, tries[-1]) == (2, Synced(sent=1, refused=1))


def test_a_full_outbox_refuses_and_loses_nothing(served, remote, monkeypatch):
    served.stop()
    remote.learn("Kept", success=True)
    monkeypatch.setattr(outbox, "MOST_BYTES", 1)
    with pytest.raises(RunError, match="was not kept"):
        remote.learn("Too much", success=True)
    assert remote.line.outbox.waiting() == 1


def test_many_senders_keep_each_ones_order(served, connect, no_rest):
    clients = [connect() for _ in range(3)]
    episodes = [client.recall(f"Task {number}").id for number, client in enumerate(clients)]
    served.stop()
    for client, episode in zip(clients, episodes, strict=True):
        client.record(episode, score=0.1)
    served.start()

    def revise(client, episode):
        for score in (0.2, 0.3, 0.4):
            client.record(episode, score=score)

    with ThreadPoolExecutor() as pool:
        list(pool.map(revise, clients, episodes))
    assert clients[0].sync().waiting == 0
    assert [served.project().trace(episode).feedback[0].score for episode in episodes] == [0.4] * 3


def test_the_copy_follows_by_changes_alone(served, remote):
    there = served.project()
    kept, dropped = there.delta("add", [RULE, "Refund in cash."]).lessons
    remote.sync()
    there.retire(dropped.id)
    there.record(there.recall("refund card").id, helpful=[kept.id])
    there.tune(top_k=3, model="openai:elsewhere", base_url="http://127.0.0.1:9/v1")
    with remote.keeper.copy.store.read() as tx:
        changed = remote.line.call("changes", {"since": keeping.replicating.stamp(tx)})
    assert (changed.whole, "elsewhere" in str(changed)) == (False, False)
    remote.sync()
    assert remote._copy.lessons() == there.lessons()
    chosen = remote.keeper.copy.settings()
    assert (chosen.top_k, chosen.model, chosen.base_url) == (3, None, None)


def test_erasing_reaches_every_copy_and_cache(served, connect, tmp_path, holding):
    lesson = served.project().add("Ada Quixley's refunds go by cheque.")
    clients = [connect(home=tmp_path / name) for name in ("mine", "theirs")]
    for client in clients:
        assert client.search("refunds cheque")
        client.import_text("## OTHERS\n[misc-00001] helpful=0 harmful=0 :: Check the units.\n")
        client.sync()
    assert {"graph.db-wal", "lessons.snapshot"} <= set(holding(tmp_path / "theirs", "Quixley"))
    clients[0].erase(lesson=lesson.id)
    assert holding(tmp_path / "mine", "Quixley") == []
    clients[1].sync()
    assert holding(tmp_path / "theirs", "Quixley") == []


def test_a_run_that_ends_in_an_outage_is_published_later(served, remote):
    def answer(request):
        served.stop()
        return "billing"

    with pytest.raises(OutageError, match="kept on this machine"):
        remote.adapt("Charged twice", "billing", model=ScriptedModel(answer, small=True))
    served.start()
    remote.sync()
    remote.sync()
    there = served.project()
    assert ([each.answer for each in there.lessons()], there.usage().total.calls) == (["billing"], 1)


def test_a_run_keeps_what_others_published_meanwhile(served, remote, caplog):
    there = served.project()
    rule = there.add(RULE)
    with remote.workbench() as workspace:
        Project(workspace).add("Quote the order number.")
        Project(workspace).update(rule.id, "Refund in cash.")
        there.update(rule.id, "Refund by voucher.")
    assert [each.content for each in there.lessons()] == ["Refund by voucher.", "Quote the order number."]
    assert "1 edits were left out" in caplog.text


def test_another_machines_training_rows_are_unfit_to_test_on(connect, tmp_path):
    rows = [(f"Question {n}", "yes" if n % 2 else "no") for n in range(30)]
    model = ScriptedModel({"generator": lambda _: "yes", "reflector": lambda _: advice()})
    connect(home=tmp_path / "first").train(rows, test=[("Another", "yes")], model=model, learn="rules")
    assert connect(home=tmp_path / "second").train(rows, model=model, learn="rules").rows["test"] == 0


def test_an_outages_episodes_go_in_one_write_ahead_of_their_reports(served, remote):
    remote.create_prompt("reply", "Hello.")
    served.stop()
    for _ in range(5):
        remote.feedback(remote.resolve("reply").id, success=True)
    served.start()
    assert (remote.sync().sent, [each.count for each in served.project().prompt_scores("reply")]) == (6, [5])


def test_a_write_that_arrived_and_was_then_erased_is_not_stored_again(served, remote, monkeypatch):
    served.stop()
    remote.learn("Quixley wants a refund.", success=False, user="ada")
    served.start()
    with monkeypatch.context() as killed:
        killed.setattr(remote.line.outbox, "delivered", lambda keys: None)
        remote.line.drain()
    served.project().erase(user="ada")
    done = remote.sync()
    assert (done.waiting, done.refused, served.project().traces().to_dict()["traces"]) == (0, 0, [])
