"""The server under load, beside a chromadb server, and its memory with many projects. Linux only.

    python -m benchmarks.server.speed peer --chroma PYTHON
    python -m benchmarks.server.speed memory

PYTHON is the interpreter of an environment with chromadb and tokenizers 0.23.3.
"""

import argparse
import json
import os
import platform
import subprocess
from collections import defaultdict
from contextlib import closing
from functools import cache, partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import httpx2
import numpy as np

from afterwit import Project
from afterwit.core.scope import Scope
from afterwit.embeddings import open_embedder
from afterwit.server.accounts import Accounts
from afterwit.server.callers import Org
from afterwit.workflows.tenants import Tenants
from benchmarks.memory import corpus
from benchmarks.memory.speed import CHROMA_SIDE, LESSONS, MODEL, stock_chroma
from benchmarks.server import processes

ORG = "benchmark"
CLIENTS = (1, 32)
PROJECTS, PROJECT_LESSONS = 100, 1_000
OURS = "Afterwit search"
PEERS = {"chromadb, its own embedder": "own", "chromadb, given our embedder": "ours"}


def furnished(home, sizes, **settings):
    """A project for each size, indexed and with one prompt. Returns a token for them all."""
    with closing(Tenants(home, settings)) as tenants:
        for number, size in enumerate(sizes):
            project = Project(tenants.workspace(Scope(ORG, str(number))))
            corpus.add_lessons(project, corpus.lessons(size), home)
            project.create_prompt("support", "You answer for {{product}}. Be brief, and cite the runbook.")
            project.search("index it")
        return Accounts(tenants.database).issue_token(Org.of_operator(ORG), None, "writer").secret


def peer(folder, given):
    home, queries, results = folder / "home", corpus.queries(1), defaultdict(list)
    settings = {"embedder": MODEL, "database_url": given.database_url}
    weights, token = stock_chroma(folder, corpus.lessons(LESSONS)), furnished(home, [LESSONS], **settings)
    headers = {"Authorization": f"Bearer {token}", "X-ACE-Project": "0"}
    load = [given.chroma, "-m", "benchmarks.server.load", weights]
    with processes.unheard(folder) as variables:
        subprocess.run([given.chroma, CHROMA_SIDE, "build", folder], env=variables, check=True)
        with (
            processes.afterwit(home, **settings) as (ours, our_port),
            processes.chroma(given.chroma, folder, variables) as (theirs, their_port, their_path),
            processes.running(load, variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as clients,
        ):

            def burst(count, name, path, bodies, embedder=None):
                server, port = (theirs, their_port) if embedder else (ours, our_port)
                asked = {"port": port, "path": path, "bodies": bodies, "clients": count, "embedder": embedder}
                before = processes.cpu_seconds(server)
                print(json.dumps(asked | {"headers": {} if embedder else headers}), file=clients.stdin, flush=True)
                result = json.loads(clients.stdout.readline())
                result["cpu"] += processes.cpu_seconds(server) - before
                results[name, count].append(result)
                return result.pop("replies")

            for number in range(given.rounds + 1):  # the first only warms up
                for count in CLIENTS:
                    texts = list(islice(queries, given.requests))
                    _round(partial(burst, count), their_path, texts, Random(number))
            memory = [processes.resident_mib(server) for server in (ours, theirs)]
    _report({key: rounds[1:] for key, rounds in results.items()})
    print(f"\nResident MiB at the end: Afterwit {memory[0]:.0f}, chromadb {memory[1]:.0f} without its embedder")


def _round(burst, their_path, texts, random):
    for name in random.sample([OURS, *PEERS], 3):
        if name == OURS:
            replies = burst(name, "/patterns/search", [{"pattern": {"content": text}} for text in texts])
            assert all(reply["count"] == 5 for reply in replies)
        else:
            assert all(len(reply["documents"][0]) == 5 for reply in burst(name, their_path, texts, PEERS[name]))
    bodies = [{"variables": {"product": "Acme"}, "input": text} for text in texts]
    resolved = burst("Afterwit resolve", "/api/v1/project/prompts/support/resolve", bodies)
    burst("Afterwit feedback", "/api/v1/project/feedback", [{"episode": it["id"], "success": True} for it in resolved])


def _report(results):
    def rate(result):
        return len(result["times"]) / result["seconds"]

    print("\n| | Clients | Requests a second | p50 ms | p99 ms | CPU ms a request | Afterwit's lead |")
    for (name, count), rounds in sorted(results.items()):
        times = [1000 * took for result in rounds for took in result["times"]]
        cpu = 1000 * sum(result["cpu"] for result in rounds) / len(times)
        leads = [rate(a) / rate(b) for a, b in zip(results[OURS, count], rounds, strict=True)]
        lead = f"{median(leads):.2f} ({min(leads):.2f} to {max(leads):.2f})" if name in PEERS else ""
        cells = f"{median(map(rate, rounds)):.0f} | {median(times):.1f} | {quantiles(times, n=100)[-1]:.1f} | {cpu:.1f}"
        print(f"| {name} | {count} | {cells} | {lead} |")


def memory(folder, given):
    """With the default embedder. Every project is searched, which brings its whole index in."""
    home, queries = folder / "home", corpus.queries(1)
    settings = {"embedder": MODEL, "database_url": given.database_url}
    token = furnished(home, [PROJECT_LESSONS] * PROJECTS, **settings)
    print(f"| Projects of {PROJECT_LESSONS:,} lessons in use | Resident MiB |")
    with (
        processes.afterwit(home, **settings) as (server, port),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        client.get("/ready").raise_for_status()
        print(f"| 0 | {processes.resident_mib(server):.0f} |")
        for number in range(PROJECTS):
            headers = {"Authorization": f"Bearer {token}", "X-ACE-Project": str(number)}
            for query in islice(queries, 5):
                reply = client.post("/patterns/search", json={"pattern": {"content": query}}, headers=headers).json()
                assert reply["count"] == 5
            if number + 1 in (1, 10, PROJECTS):
                print(f"| {number + 1} | {processes.resident_mib(server):.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--database-url", metavar="URL", help="an empty PostgreSQL database, instead of SQLite")
    parts = parser.add_subparsers(required=True)
    beside = parts.add_parser("peer")
    beside.add_argument("--chroma", metavar="PYTHON", required=True)
    beside.add_argument("--rounds", type=int, default=5)
    beside.add_argument("--requests", type=int, default=256, help="in each burst")
    beside.set_defaults(part=peer)
    parts.add_parser("memory").set_defaults(part=memory)
    given = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("AFTERWIT_")]:
        del os.environ[name]
    embedder = open_embedder(MODEL)  # in this process, which only prepares: each lesson is embedded once
    one = cache(lambda text, embed=embedder.embed: embed([text])[0])
    embedder.embed = lambda texts: np.stack([one(text) for text in texts])
    with TemporaryDirectory() as folder:
        given.part(Path(folder), given)
    print(f"\nPython {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
