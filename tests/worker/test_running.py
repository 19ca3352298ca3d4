import asyncio
import os
import signal
import socket
import threading
import time
from datetime import timedelta

import pytest

from afterwit import InputError
from afterwit.store import database as connecting
from afterwit.store import turns
from afterwit.worker import steps, working
from afterwit.workflows.tenants import Tenants
from tests.databases import Cluster, require_postgres
from tests.memory.scenes import NOTHING, teacher, teaching

pytest.importorskip("dbos")


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def stuck_worker(home, url, asked):
    async def endless(request):
        asked.set()
        await asyncio.Event().wait()

    with working(Tenants(home, {"database_url": url, "embedder": "words", "background_model": teacher(endless)})):
        threading.Event().wait()


def test_another_worker_takes_over_from_a_killed_one(site, new_database, processes, tmp_path):
    url, asked = new_database(), processes.Event()
    here = site(database_url=url, background_model=teaching("Pin the lockfile."))
    here.report(3)
    doomed = processes.Process(target=stuck_worker, args=(tmp_path / "doomed", url, asked))
    doomed.start()
    try:
        assert asked.wait(90)
    finally:
        os.kill(doomed.pid, signal.SIGKILL)
        doomed.join()
    assert here.reflections() == {"running": 3}
    with working(here.tenants, dead_after=1) as worker:
        until(lambda: here.reflections() == {"done": 3})
        with here.database.read() as connection:
            assert list(turns.last_seen(connection)) == [worker.id]
    assert len(here.project().lessons()) == 1


def test_a_turn_that_was_dequeued_but_never_started_is_queued_again_and_forgotten_once_done(site, monkeypatch):
    from dbos import DBOS, _queue

    execute, dropped = _queue.execute_dequeued_workflow, []
    monkeypatch.setattr(_queue, "execute_dequeued_workflow", lambda *a: execute(*a) if dropped else dropped.append(a))
    monkeypatch.setattr("afterwit.worker.engine.KEEP", timedelta(0))
    here = site(background_model=teaching("Pin the lockfile."))
    here.report(1)
    with working(here.tenants, dead_after=1):
        until(lambda: here.reflections() == {"done": 1})
        until(lambda: not DBOS.list_workflows())
    assert dropped


def test_a_busy_project_does_not_starve_a_quiet_one(site, monkeypatch):
    from afterwit.worker import engine

    monkeypatch.setitem(engine.PLACES, "quick", 1)
    monkeypatch.setattr(steps, "TURN_SECONDS", 0)
    here = site(background_model=(model := teacher(lambda request: NOTHING)))
    here.report(320, "busy")
    with working(here.tenants):
        until(lambda: model.requests)
        here.report(1, "quiet")
        until(lambda: here.reflections("quiet") == {"done": 1})
        assert here.reflections("busy")["pending"] > 0


def test_a_worker_keeps_its_id_opens_no_socket_and_signs_off(site, monkeypatch):
    used = []
    for name in ("connect", "connect_ex", "bind"):
        monkeypatch.setattr(socket.socket, name, lambda _, address: used.append(address))
    here, names = site(background_model=teaching("Pin the lockfile.")), set()
    for number in (1, 2):
        here.report(1, start=number)
        with working(here.tenants) as worker:
            names.add(worker.id)
            until(lambda number=number: here.reflections() == {"done": number})
    with here.database.read() as connection:
        assert (len(names), used, turns.last_seen(connection)) == (1, [], {})


def test_a_worker_refuses_to_report_to_a_cloud(site, monkeypatch):
    monkeypatch.setenv("DBOS__CLOUD", "true")
    with pytest.raises(InputError, match="DBOS__CLOUD"), working(site().tenants):
        pass


def test_the_pool_is_bounded_and_outlives_a_restart_of_the_database(site, monkeypatch):
    require_postgres()
    monkeypatch.setattr(connecting, "POOL_SIZE", 2)
    monkeypatch.setattr(connecting, "POOL_WAIT_SECONDS", 0.1)
    with Cluster() as cluster:
        here = site(database_url=cluster.create())
        here.project().add("Before.")
        with here.database.read(), here.database.read(), pytest.raises(connecting.StoreError):
            here.project().lessons()
        cluster.crash()
        cluster.start()
        assert len(here.project().lessons()) == 1
        cluster.crash()
        with pytest.raises(connecting.StoreError):
            here.project().lessons()


def test_status_shows_a_duty_that_fails(site, cli, home):
    here = site(home, background_model=teaching(), daily_tokens=1)
    here.report(1)
    here.take("reflect")
    assert "budget is spent" in cli("worker", "--status").out
    assert [row["duty"] for row in cli.json("worker", "--status")["failing"]] == ["reflect"]
