import asyncio
import threading
from datetime import timedelta

import pytest

from afterwit import ScriptedModel
from afterwit.models import ConfigurationError, TransientError
from afterwit.store import jobs, playbook
from afterwit.store.database import Database, StoreError
from afterwit.worker import steps
from afterwit.worker.duties import DUTIES, Duty
from afterwit.worker.pulse import Pulse
from afterwit.worker.schedule import Schedule
from afterwit.workflows.memory import reflect
from afterwit.workflows.team import requests
from tests.memory.scenes import NOTHING, advice, teacher, teaching


def contents(project):
    return [lesson.content for lesson in project.lessons()]


def meanwhile(action):
    thread = threading.Thread(target=action)
    thread.start()
    thread.join()


def test_a_worker_that_was_only_slow_publishes_nothing_but_its_spending_counts(site, new_database):
    url = new_database()
    quick = site(database_url=url, background_model=teaching("Use the quick answer."))

    def slowly(request):
        meanwhile(lambda: quick.take("reflect"))
        return advice("Use the slow answer.")

    slow = site(database_url=url, background_model=teacher(slowly))
    slow.report(3)
    assert slow.take("reflect").failures == 0
    assert (contents(slow.project()), slow.reflections()) == (["Use the quick answer."], {"done": 3})
    assert slow.project().usage().total.calls == 2


def test_no_write_of_any_duty_commits_after_a_takeover(site):
    here = site()

    async def nothing(workspace):
        pass

    async def late(workspace):
        here.project().add("Written in time.")
        meanwhile(lambda: here.take(Duty("chore", nothing, 0)))
        await asyncio.to_thread(here.project().add, "Written too late.")

    here.take(Duty("chore", late, 0))
    assert contents(here.project()) == ["Written in time."]


def test_a_process_whose_lease_lapsed_publishes_nothing(project, monkeypatch):
    monkeypatch.setattr(reflect, "LEASE", timedelta(0))

    def slowly(request):
        meanwhile(lambda: project.learn_pending(model=teaching("Use the quick answer.")))
        return advice("Use the slow answer.")

    project.learn("Ship it", success=True, model=teacher(slowly))
    assert contents(project) == ["Use the quick answer."]


def test_a_commit_that_only_seemed_to_fail_is_not_learned_again(site, monkeypatch):
    here = site(background_model=(model := teaching("Pin the lockfile.")))
    here.report(2)
    write, publish, published = Database.write, playbook.publish, []

    class Unheard:
        def __init__(self, database, **options):
            self.inner = write(database, **options)

        def __enter__(self):
            return self.inner.__enter__()

        def __exit__(self, *error):
            self.inner.__exit__(*error)
            if published and published.pop():
                raise StoreError("The connection dropped.")

    monkeypatch.setattr(playbook, "publish", lambda *given: published.append(True) or publish(*given))
    monkeypatch.setattr(Database, "write", lambda database, **options: Unheard(database, **options))
    assert here.take("reflect").problem == "The connection dropped."
    here.take("reflect")
    assert (here.reflections(), len(model.requests)) == ({"done": 2}, 1)


def test_a_turn_is_bounded(site, monkeypatch):
    monkeypatch.setattr(steps, "TURN_SECONDS", 0)
    here = site(background_model=teacher(lambda request: NOTHING))
    here.report(40)
    here.take("reflect")
    assert here.reflections() == {"done": 32, "pending": 8}


def test_a_trace_that_always_fails_is_set_aside_with_its_reason_after_ever_longer_rests(site):
    here = site(background_model=teacher(lambda request: TransientError("Refused.")), attempts=1)
    here.report(1)
    rests = [round(here.take("reflect").due_at - here.now) for _ in range(reflect.MOST_ATTEMPTS)]
    assert (rests[:4], max(rests)) == ([1, 2, 4, 8], 300)
    (failed,) = requests.listed(here.workspace(), "failed")
    assert "Refused." in failed.error

    mended = site(background_model=teaching("Pin the lockfile."))
    mended.now = here.now
    requests.retry(mended.workspace(), failed.id)
    mended.take("reflect")
    assert mended.reflections() == {"done": 1}


def test_a_wrong_key_counts_against_no_trace(site):
    here = site(background_model=teacher(lambda request: ConfigurationError("The key is wrong.")))
    here.report(2)
    assert [here.take("reflect").failures for _ in range(3)] == [1, 2, 3]
    assert {(job.status, job.attempts) for job in requests.listed(here.workspace())} == {("pending", 0)}


def test_a_job_that_kills_every_worker_is_set_aside(site):
    here = site()
    here.report(1)

    async def dying(workspace):
        with workspace.store.write() as tx:
            jobs.move(tx, claimed := jobs.of_kind(tx, "reflect", "pending"), "running")
        if claimed:
            raise SystemExit

    for _ in range(5):
        with pytest.raises(SystemExit):
            here.take(Duty("reflect", dying, 0, kind="reflect"))
    here.take(Duty("reflect", dying, 0, kind="reflect"))
    assert [(job.status, job.error) for job in requests.listed(here.workspace())] == [
        ("failed", "Its worker died or stalled.")
    ]


def test_stopping_puts_the_batch_back(site):
    stop = threading.Event()

    async def endless(request):
        stop.set()
        await asyncio.Event().wait()

    here = site(background_model=teacher(endless))
    here.report(2)
    ended = here.take("reflect", stop=stop)
    assert (ended.holder, ended.failures, here.reflections()) == (None, 0, {"pending": 2})


def test_only_projects_with_work_and_the_settings_for_it_are_due(site, new_database):
    here = site(database_url=new_database())
    for name in ("idle", "modelless", "learning", "forgetting", "testing"):
        here.workspace(name)
    here.report(1, "modelless")
    here.report(1, "learning")
    here.project("learning").tune(background_model="openai:any")
    here.project("forgetting").tune(episode_days=30)
    testing = here.project("testing")
    testing.tune(background_model="openai:any")
    testing.start_experiment(candidate=testing.draft(add=["Be brief."]), shadow=True)

    def due():
        return {(scope.project, duty.name) for scope, duty in Schedule(here.tenants, DUTIES, lambda: here.now).due()}

    always = {("learning", "reflect"), ("testing", "experiments"), ("testing", "shadows")}
    assert due() == always | {("forgetting", "retention")}
    here.take("retention", "forgetting")
    assert due() == always


def test_a_worker_is_dead_when_its_beats_stop_but_not_while_nobody_could_beat(site):
    database, now = site().database, [0.0]
    one, two = (Pulse(database, name, 8, lambda: now[0]) for name in ("one", "two"))

    def after(seconds, step=1):
        for _ in range(0, seconds, step):
            now[0] += step
            living = one.beat()
        return living

    two.beat()
    assert after(8) == after(60, step=60) == after(8) == ["one", "two"]
    assert after(1) == ["one"]
    two.beat()
    assert after(1) == ["one", "two"]


def test_shadow_experiments_are_scored_and_decided_unattended(site):
    model = ScriptedModel(
        {
            "generator": lambda request: "yes" if "New" in request.system else "no",
            "judge": lambda request: {"right": '"answer": "yes"' in request.text},
        }
    )
    here = site(background_model=model)
    desk = here.project()
    desk.create_prompt("desk", "Old")
    desk.edit_prompt("desk", "New")
    desk.start_experiment("desk", candidate=2, shadow=True, min_sample_size=10)
    for n in range(30):
        desk.resolve("desk", input=f"Question {n}", user=str(n))
    assert here.take("shadows").problem is None
    assert desk.prompt("desk").number == 2
