"""Two servers and two workers on PostgreSQL, while one of each is killed and the database crashes.

    python -m benchmarks.failover [--traces 10000]

The model is scripted. It gives every group of traces a rule that it never gave before, so a trace that was learned
from twice is named by two lessons, and one that was lost by none.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path

import httpx2
from sqlalchemy import text

from afterwit import Project
from afterwit.core.scope import Scope
from afterwit.server.accounts import Accounts
from afterwit.server.callers import Org
from afterwit.store import jobs, lessons
from afterwit.workflows.team import backups
from afterwit.workflows.tenants import Tenants
from tests.databases import Cluster
from tests.loopback import Loopback, completion

PROJECTS = ("north", "east", "south", "west")
CLIENTS = 8


class Scene:
    def __init__(self, stack, traces):
        self.traces, self.acknowledged, self.resent, self.asked = traces, {}, 0, Counter()
        self.killed = self.takeover = None
        self.ended, self._lock = threading.Event(), threading.Lock()
        self._stack, self._processes = stack, []
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.log = self.folder / "log"
        self.cluster = stack.enter_context(Cluster(durable=True))
        self.settings = {"database_url": self.cluster.create(), "embedder": "words"}
        self.tenants = stack.enter_context(closing(Tenants(self.folder / "operator", self.settings)))
        self.workspaces = {name: self.tenants.workspace(Scope("team", name)) for name in PROJECTS}
        self.seeds = {name: Project(each).add("Check the address.").id for name, each in self.workspaces.items()}
        self.token = Accounts(self.tenants.database).issue_token(Org.of_operator("team"), None, "writer").secret
        model = stack.enter_context(Loopback(self._answer))
        self.workers = {name: self._start(name, f"{model.url}/{name}", "worker") for name in ("worker1", "worker2")}
        self.ports = [_free_port() for _ in range(2)]
        serve = ("serve", "--no-workers", "--rate", "100000", "--log-level", "warning", "--port")
        self.servers = [self._start(f"server{port}", model.url, *serve, str(port)) for port in self.ports]
        self.http = stack.enter_context(httpx2.Client(timeout=60, trust_env=False))
        self.wait(lambda: all(map(self._ready, self.ports)) and self._workers_seen() == 2)

    def _start(self, name, base_url, *arguments):
        """Each has a home of its own, as on another machine."""
        given = self.settings | {"home": self.folder / name, "background_model": "scripted", "base_url": base_url}
        given |= {"daily_tokens": 10**9, "daily_cost": 10**6, "max_cost": 10**6}
        variables = {key: value for key, value in os.environ.items() if not key.startswith("AFTERWIT_")}
        variables |= {f"AFTERWIT_{key.upper()}": str(value) for key, value in given.items()}
        command = [sys.executable, "-m", "afterwit", *arguments]
        with self.log.open("a") as log:
            process = subprocess.Popen(command, env=variables, cwd=self.folder, stdout=log, stderr=log)
        self._processes.append(process)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def _ready(self, port):
        with suppress(httpx2.TransportError):
            return self.http.get(f"http://127.0.0.1:{port}/ready").is_success

    def _workers_seen(self):
        with self.tenants.database.read() as connection:
            return connection.scalar(text("SELECT count(*) FROM workers"))

    def _answer(self, request):
        """A quarter of the way in, the worker that asks is killed with its batch in hand."""
        worker, prompt = request.path.split("/")[1], json.dumps(request.body["messages"])
        if not (tasks := re.findall(r"Task: Ship parcel (\d+) to the (\w+)", prompt)):
            return completion(json.dumps({"edits": []}))
        with self._lock:
            self.asked.update(number for number, _ in tasks)
            if self.killed is None and len(self.acknowledged) >= self.traces // 4:
                self.workers[worker].kill()
                self.killed = (worker, tasks[0][1], time.monotonic())
            elif self.killed and not self.takeover and worker != self.killed[0] and tasks[0][1] == self.killed[1]:
                self.takeover = time.monotonic() - self.killed[2]
        return completion(json.dumps({"rules": [{"then": f"Use gate {uuid.uuid4().hex[:12]}."}]}))

    def send(self, number):
        """Until a server acknowledges it, as a client with a queue would."""
        project = PROJECTS[number % len(PROJECTS)]
        used = [self.seeds[project]]
        body = {"task": f"Ship parcel {number} to the {project}", "success": True, "playbook_used": used}
        headers = {"Authorization": f"Bearer {self.token}", "X-ACE-Project": project, "Idempotency-Key": f"t-{number}"}
        for attempt in count(number // len(PROJECTS)):
            if self.ended.is_set():
                return
            with suppress(httpx2.TransportError):
                url = f"http://127.0.0.1:{self.ports[attempt % len(self.ports)]}/traces"
                reply = self.http.post(url, json=body | {"applied": used}, headers=headers)
                if reply.status_code != 503:
                    self.acknowledged[number] = reply.raise_for_status().json()["trace_id"]
                    return
            with self._lock:
                self.resent += 1
            time.sleep(0.05)

    def wait(self, condition, sending=()):
        deadline = time.monotonic() + 120 + self.traces / 10
        while not condition():
            for future in sending[: len(self.acknowledged) + CLIENTS][-4 * CLIENTS :]:
                if future.done():
                    future.result()
            if time.monotonic() > deadline or any(process.poll() not in (None, -9) for process in self._processes):
                raise RuntimeError(f"Stuck, with the jobs {self.jobs()}. The log ends:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.02 if sending else 0.25)

    def jobs(self):
        found = Counter()
        for workspace in self.workspaces.values():
            with workspace.store.read() as tx:
                found.update({status: n for (kind, status), n in jobs.counts(tx).items() if kind == "reflect"})
        return dict(found)

    def outcome(self):
        taught, credit = Counter(), 0
        for name, workspace in self.workspaces.items():
            with workspace.store.read() as tx:
                taught.update(episode for lesson in lessons.current(tx) for episode in lesson.episodes)
            (seed,) = (lesson for lesson in Project(workspace).lessons() if lesson.id == self.seeds[name])
            credit += seed.credit.n_hot_pos + seed.credit.n_warm_pos
        times = Counter(min(taught[episode], 2) for episode in self.acknowledged.values())
        return {
            "acknowledged": len(set(self.acknowledged.values())),
            "learned once": times[1],
            "never learned": times[0],
            "learned twice": times[2],
            "credits": credit,
            "jobs": self.jobs(),
        }

    def storage(self):
        """The size of the store, and its way through a backup into a new database."""
        with self.tenants.database.read() as connection:
            size = connection.scalar(text("SELECT pg_database_size(current_database())"))
        path, started = self.folder / "backup.gz", time.monotonic()
        backups.backup(self.tenants, path)
        written = time.monotonic()
        with closing(Tenants(self.folder / "copy", {"database_url": self.cluster.create()})) as copy:
            rows = backups.restore(copy, path).total()
        seconds = {"backup seconds": written - started, "restore seconds": time.monotonic() - written}
        return {"store MB": size / 1e6, "backup MB": path.stat().st_size / 1e6, "rows": rows} | seconds


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _stopped(process):
    """Its exit code, seconds of CPU and peak MB."""
    peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    process.terminate()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return {
        "exit": process.returncode,
        "CPU seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "MB": int(peak[1]) // 1000,
    }


def run(traces):
    with ExitStack() as stack:
        scene, started = Scene(stack, traces), time.monotonic()
        clients = stack.enter_context(ThreadPoolExecutor(CLIENTS))
        stack.callback(scene.ended.set)
        sending = [clients.submit(scene.send, number) for number in range(traces)]
        scene.wait(lambda: len(scene.acknowledged) >= traces // 2, sending)
        scene.servers[0].kill()
        scene.wait(lambda: len(scene.acknowledged) >= traces * 3 // 4, sending)
        scene.cluster.crash()
        scene.ports.pop(0)  # as a load balancer would, by now
        time.sleep(2)
        scene.cluster.start()
        for future in sending:
            future.result()
        sent = time.monotonic()
        scene.wait(lambda: not {"pending", "running"} & scene.jobs().keys())
        (survivor,) = (process for name, process in scene.workers.items() if name != scene.killed[0])
        return scene.outcome() | {
            "requests sent again": scene.resent,
            "traces shown to the model again": sum(times > 1 for times in scene.asked.values()),
            "tracebacks logged": scene.log.read_text().count("Traceback"),
            "takeover seconds": scene.takeover,
            "sending seconds": sent - started,
            "total seconds": time.monotonic() - started,
            "surviving worker": _stopped(survivor),
            "surviving server": _stopped(scene.servers[1]),
            **scene.storage(),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=int, default=10_000)
    wanted = parser.parse_args().traces
    result = run(wanted)
    for name, value in result.items():
        print(f"{name:34}{round(value, 1) if isinstance(value, float) else value}")
    sys.exit({result[name] for name in ("acknowledged", "learned once", "credits")} != {wanted})
