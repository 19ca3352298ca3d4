"""The tool kernel beside act-kernel 1.2.0, in one interleaved run.

The peer's kernel needs only the standard library, so it is installed alone, outside the checkout:

    python -m pip install --no-deps --target ../act-peer act-kernel==1.2.0
    python benchmarks/kernel.py --peer ../act-peer
"""

import argparse
import asyncio
import gc
import importlib
import os
import platform
import random
import statistics
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from afterwit.kernel import ACTKernel, Quota

PARAMS = {"city": "Oslo"}
ROWS = [{"id": n, "name": f"row {n}", "score": n / 7} for n in range(1000)]
NO_LIMIT = {"rate_limit": 1e9}  # Without this the peer applies a hidden limit of 10 calls a second.


def noop(params):
    return None


async def async_noop(params):
    return None


async def async_yield(params):
    await asyncio.sleep(0)


def typed(city: str):
    return None


def rows(params):
    return ROWS


def nap(params):
    time.sleep(0.01)


async def async_nap(params):
    await asyncio.sleep(0.01)


def theirs(peer, function, tools=1):
    kernel = peer.ACTKernel(default_timeout_ms=1000)
    for n in range(tools):
        kernel.register_tool(f"t{n:04}", "run", function, NO_LIMIT)
        kernel.add_route(f"t{n:04}.run", f"t{n:04}", "run")
    intent = f"t{tools - 1:04}.run"
    return lambda: kernel.dispatch(intent, PARAMS)


def our_kernel(function, tools=1, **options):
    kernel = ACTKernel(default_timeout_ms=1000)
    for n in range(tools):
        kernel.register(function, f"t{n:04}.run", **options)
    return kernel, f"t{tools - 1:04}.run"


def ours(function, tools=1, **options):
    kernel, intent = our_kernel(function, tools, **options)
    return lambda: kernel.dispatch(intent, PARAMS).to_dict()


def hand_off():
    """The floor for a hard deadline: wake a waiting thread, and be woken by it."""
    inbox = SimpleQueue()

    def serve():
        while True:
            inbox.get().release()

    def call():
        done = threading.Lock()
        done.acquire()
        inbox.put(done)
        done.acquire(timeout=1)
        return {"error": None}

    threading.Thread(target=serve, daemon=True).start()
    return call


def require_ok(envelope):
    if envelope["error"] is not None:
        raise SystemExit(f"A measured call failed: {envelope}")


def timed(call, calls):
    def one_round():
        times = []
        for _ in range(calls):
            start = time.perf_counter()
            envelope = call()
            times.append(time.perf_counter() - start)
            require_ok(envelope)
        return statistics.median(times)

    return one_round


def timed_async(function, calls, *, let_loop_turn=False):
    kernel, intent = our_kernel(function)

    async def one_round():
        times = []
        for _ in range(calls):
            start = time.perf_counter()
            envelope = (await kernel.adispatch(intent, PARAMS)).to_dict()
            times.append(time.perf_counter() - start)
            require_ok(envelope)
            if let_loop_turn:
                await asyncio.sleep(0)
        return statistics.median(times)

    return lambda: asyncio.run(one_round())


def interleave(cases, rounds):
    results, order, shuffler = {name: [] for name in cases}, list(cases), random.Random(0)
    for _ in range(rounds):
        shuffler.shuffle(order)
        for name in order:
            results[name].append(cases[name]())
    return results


def latency(peer, rounds, calls=200):
    baselines = {
        "no-op": timed(theirs(peer, noop), calls),
        "1,000 tools": timed(theirs(peer, noop, 1000), calls),
        "1,000 rows": timed(theirs(peer, rows), 5),
    }
    cases = {
        "Async tool with a deadline": (timed_async(async_noop, calls), "no-op", 0.25),
        "Inline tool": (timed(ours(noop, run="inline"), calls), "no-op", 0.25),
        "Blocking tool with a hard deadline": (timed(ours(noop), calls), "no-op", 0.75),
        "Blocking tool, last of 1,000": (timed(ours(noop, 1000), calls), "1,000 tools", 0.4),
        "Blocking tool returning 1,000 rows": (timed(ours(rows), calls), "1,000 rows", 0.05),
        "Bare thread hand-off, no kernel": (timed(hand_off(), calls), "no-op", None),
        "Async tool, loop turns between calls": (
            timed_async(async_noop, calls, let_loop_turn=True),
            "no-op",
            None,
        ),
        "Async tool that suspends once": (timed_async(async_yield, calls), "no-op", None),
        "Blocking tool with a rate limit": (timed(ours(noop, **NO_LIMIT), calls), "no-op", None),
        "Blocking tool with typed arguments": (timed(ours(typed), calls), "no-op", None),
    }
    times = interleave({**baselines, **{name: case[0] for name, case in cases.items()}}, rounds)
    print("\n| Case | Afterwit µs | act-kernel µs | Ratio (quartiles) | Target |\n|---|---|---|---|---|")
    for name, (_, baseline, target) in cases.items():
        ratios = [a / b for a, b in zip(times[name], times[baseline], strict=True)]
        low, ratio, high = statistics.quantiles(ratios, n=4)
        our_us, their_us = (statistics.median(times[each]) * 1e6 for each in (name, baseline))
        verdict = "" if target is None else f"{target}, {'met' if ratio <= target else 'missed'}"
        print(f"| {name} | {our_us:.1f} | {their_us:.1f} | {ratio:.3f} ({low:.3f}-{high:.3f}) | {verdict} |")


def threaded(call, calls_each, threads=8):
    def worker(_):
        for _ in range(calls_each):
            require_ok(call())

    def one_round():
        with ThreadPoolExecutor(threads) as pool:
            start = time.perf_counter()
            list(pool.map(worker, range(threads)))
            return threads * calls_each / (time.perf_counter() - start)

    return one_round


def gathered(function, calls=1000):
    kernel, intent = our_kernel(function)

    async def one_round():
        start = time.perf_counter()
        for envelope in await asyncio.gather(*(kernel.adispatch(intent, PARAMS) for _ in range(calls))):
            require_ok(envelope.to_dict())
        return calls / (time.perf_counter() - start)

    return lambda: asyncio.run(one_round())


def throughput(peer, rounds):
    cases = {
        "8 threads, no-op, Afterwit": threaded(ours(noop), 200),
        "8 threads, no-op, act-kernel": threaded(theirs(peer, noop), 200),
        "8 threads, 10 ms tool, Afterwit": threaded(ours(nap), 10),
        "8 threads, 10 ms tool, act-kernel": threaded(theirs(peer, nap), 10),
        "1,000 concurrent async calls, no-op": gathered(async_noop),
        "1,000 concurrent async calls, 10 ms tool": gathered(async_nap),
    }
    print("\n| Load | Calls a second |\n|---|---|")
    for name, rates in interleave(cases, rounds).items():
        print(f"| {name} | {statistics.median(rates):,.0f} |")


def resident_mib():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def memory(calls):
    """Every tenth call brings a new key, a new cache entry and one of 1,000 callers, to fill each table."""
    kernel = ACTKernel(quota=Quota(10**9))
    kernel.register(noop, "plain", run="inline")
    kernel.register(noop, "kept", cache_ttl=3600)
    print(f"\n| Calls | Resident MiB |\n|---|---|\n| 0 | {resident_mib():.1f} |")
    for n in range(1, calls + 1):
        if n % 10:
            require_ok(kernel.dispatch("plain", PARAMS))
        else:
            require_ok(kernel.dispatch("kept", {"n": n}, idempotency_key=str(n), caller=str(n % 10_000)))
        if n in (calls // 4, calls // 2, calls):
            print(f"| {n:,} | {resident_mib():.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer", type=Path, required=True, help="the folder that holds the `act` package")
    parser.add_argument("--rounds", type=int, default=61)
    parser.add_argument("--only", choices=["latency", "throughput", "memory"])
    arguments = parser.parse_args()
    sys.path.append(str(arguments.peer))
    peer = importlib.import_module("act")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    parts = {
        "memory": lambda: memory(1_000_000),  # First, or it would reuse memory that the others had freed.
        "latency": lambda: latency(peer, arguments.rounds),
        "throughput": lambda: throughput(peer, max(3, arguments.rounds // 6)),
    }
    for name, part in parts.items():
        if arguments.only in (None, name):
            part()


if __name__ == "__main__":
    main()
