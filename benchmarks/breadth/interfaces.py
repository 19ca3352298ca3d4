"""The five ways in. Each turns a case into a function that makes one call, and says what that call used. Linux only."""

import json
import os
import resource
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple

import httpx2

from afterwit import Project
from afterwit.kernel import open_kernel
from afterwit.project.remote.operations import LARGEST_PAGE, OPERATIONS
from benchmarks.breadth.cases import TOOLS
from benchmarks.breadth.inputs import Draws
from benchmarks.memory.timing import environment, process
from benchmarks.server import processes

PROGRAM = Path(sys.executable).with_name("afterwit")


class Used(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float


def variables(inputs, **settings):
    """None of the user's settings or transcripts."""
    places = {"CLAUDE_CONFIG_DIR": inputs.folder / "claude", "CODEX_HOME": inputs.folder / "codex"}
    named = places | {f"AFTERWIT_{name.upper()}": value for name, value in settings.items()}
    return environment(inputs.folder.parent, **{name: str(value) for name, value in named.items()})


def within(pid, work):
    """For a process that lives on. Its peak is reset first, though what earlier cases left in it still counts."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    clock = (~pid << 3) | 2  # the kernel's name for that process's CPU clock
    cpu, start = time.clock_gettime(clock), time.perf_counter()
    work()
    took, cpu = time.perf_counter() - start, time.clock_gettime(clock) - cpu
    return Used(took, cpu, int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024)


def whole(command, environ, stdin=None, expected=""):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    took, peak, said = process(command, environ, stdin)
    assert expected in said, said
    return Used(took, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, peak)


class Interface(ExitStack):
    """It works on a copy of the store, which is gone afterwards."""

    warms = True
    """A first call may load a model or an index for the later ones."""

    def __init__(self, inputs, scratch):
        super().__init__()
        self.inputs, self.draws = inputs, Draws(inputs, scratch)
        self.settings = inputs.settings | {"home": shutil.copytree(inputs.folder / "home", scratch / "home")}
        self.draws.server = cache(self.server)

    def server(self, kind):
        """Starts `afterwit serve` on a store that is full or empty, and gives the settings that reach it."""
        home = Path(self.draws.path())
        shutil.copytree(self.inputs.folder / "home", home) if kind == "full" else home.mkdir()
        (home / "bytecode").symlink_to(self.inputs.folder.parent / "bytecode")
        scope = ["--org", self.settings["org"], "--project", self.settings["project"]]
        command = [PROGRAM, "admin", "token", "--role", "admin", "--json", *scope]
        token = json.loads(subprocess.check_output(command, env=variables(self.inputs, home=home)))["token"]
        self.process, port = self.enter_context(processes.afterwit(home, embedder=self.inputs.embedder))
        return {"server_url": f"http://127.0.0.1:{port}", "token": token}

    def settings_for(self, case):
        return self.settings | (case.settings(self.draws) if case.settings else {})


class Library(Interface):
    def __init__(self, inputs, scratch):
        super().__init__(inputs, scratch)
        self.opened = cache(lambda **settings: self.enter_context(Project.open(**settings)))
        self.kernel = self.enter_context(open_kernel(TOOLS))

    def call(self, case):
        name, arguments = case.library(self.draws)
        target = self.kernel if name == "dispatch" else self.opened(**self.settings_for(case))

        def work():
            result = getattr(target, name)(**arguments)
            assert getattr(result, "ok", True), result
            assert not getattr(result, "offline", False), result

        return within(os.getpid(), work)


class Cli(Interface):
    warms = False

    def call(self, case):
        words = case.cli(self.draws)
        words += [] if "--help" in words else ["--json"]  # which would send the help to standard error
        return whole([PROGRAM, *words], variables(self.inputs, **self.settings_for(case)))


class Http(Interface):
    def __init__(self, inputs, scratch):
        super().__init__(inputs, scratch)
        reach = self.server("full")
        headers = {"Authorization": f"Bearer {reach['token']}"}
        client = httpx2.Client(base_url=reach["server_url"], headers=headers, timeout=600, trust_env=False)
        self.client = self.enter_context(client)

    def call(self, case):
        name, arguments = case.http(self.draws)
        operation = OPERATIONS[name]
        path = operation.path.format(**{key: arguments.pop(key) for key in operation.in_path})
        arguments |= {"page_size": LARGEST_PAGE} if operation.paged else {}

        def work():
            reply = self.client.request(operation.verb, path, **{"json" if operation.has_body else "params": arguments})
            assert reply.is_success, reply.text

        return within(self.process.pid, work)


class Mcp(Interface):
    """It speaks the protocol itself, so that no client library's time is counted."""

    def __init__(self, inputs, scratch):
        super().__init__(inputs, scratch)
        command = [PROGRAM, "mcp", "--allow", "edit", "--allow", "spend", "--tools", TOOLS]
        environ, pipes = variables(inputs, **self.settings, **inputs.model), dict.fromkeys(("stdin", "stdout"), PIPE)
        self.process = self.enter_context(processes.running(command, environ, **pipes))
        client = {"name": "benchmark", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")

    def call(self, case):
        name, arguments = case.mcp(self.draws)
        return within(self.process.pid, partial(self.ask, "tools/call", name=name, arguments=arguments))

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def ask(self, method, **params):
        self.send(id=self.draws.number(), method=method, params=params)
        reply = json.loads(self.process.stdout.readline())
        assert not reply.get("result", {"isError": True}).get("isError"), reply


class Hook(Interface):
    """It sends what a coding agent would. None is run."""

    def __init__(self, inputs, scratch):
        super().__init__(inputs, scratch)
        self.environ = variables(inputs, **self.settings, hook_seconds=60)

    def call(self, case):
        event, expected, fields = case.hook(self.draws)
        payload = json.dumps({"session_id": "one", "cwd": str(Path.cwd()), "hook_event_name": event, **fields})
        used = whole([PROGRAM, "hook", "claude-code"], self.environ, payload.encode(), expected)
        assert not (troubles := self.settings["home"] / "hooks" / "troubles.jsonl").exists(), troubles.read_text()
        return used


INTERFACES = {"library": Library, "cli": Cli, "http": Http, "mcp": Mcp, "hook": Hook}
