"""Starting the two servers on loopback, and reading what a process has used. Linux only."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2

from benchmarks.memory.timing import environment


@contextmanager
def running(command, variables, **options):
    with subprocess.Popen(list(map(str, command)), env=variables, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def afterwit(home, *flags, **settings):
    """`afterwit serve` as it comes, with its workers and its log, but for the rate limit. Gives it and its port."""
    named = {f"AFTERWIT_{name.upper()}": str(value) for name, value in {"home": home, **settings}.items() if value}
    command = [Path(sys.executable).with_name("afterwit"), "serve", "--port", 0, "--rate", 10**6, "--json", *flags]
    with (
        (home / "log").open("w") as log,
        running(command, environment(home, **named), stdout=subprocess.PIPE, stderr=log) as process,
    ):
        yield process, httpx2.URL(json.loads(process.stdout.readline())["url"]).port


@contextmanager
def unheard(folder):
    """An environment for chromadb: its telemetry is off, and anything sent all the same ends at a socket of ours."""
    with socket.create_server(("127.0.0.1", 0)) as sink:
        address = f"http://127.0.0.1:{sink.getsockname()[1]}"
        proxies = {name: address for each in ("http_proxy", "https_proxy") for name in (each, each.upper())}
        yield environment(folder, HOME=str(folder), no_proxy="", NO_PROXY="", **proxies)


@contextmanager
def chroma(python, folder, variables):
    """Gives the process, its port, and the path that queries the collection."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(python).with_name("chroma"), "run", "--path", folder / "chroma", "--host", "127.0.0.1"]
    collections = "/api/v2/tenants/default_tenant/databases/default_database/collections"
    with running([*command, "--port", port], variables, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                found = httpx2.get(f"http://127.0.0.1:{port}{collections}/lessons", trust_env=False).json()
                break
            except httpx2.ConnectError:
                time.sleep(0.1)
        yield process, port, f"{collections}/{found['id']}/query"


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mib(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
