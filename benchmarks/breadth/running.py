"""Time and peak memory of every feature through every interface that offers it, at two sizes. Linux only.

python -m benchmarks.breadth [--features add recall] [--interfaces library cli]
"""

import argparse
import os
import platform
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from afterwit.settings import Settings
from benchmarks.breadth.cases import FEATURES
from benchmarks.breadth.inputs import MOST_CALLS, Inputs, build, simulated_model
from benchmarks.breadth.interfaces import INTERFACES, Used, variables
from tests.loopback import Loopback, chat_endpoint

LEAST_CALLS, ENOUGH_SECONDS, MOST_SECONDS = 3, 0.2, 1.0


def sample(interface, case):
    """The median of some calls, with the highest peak. Slow cases get fewer."""
    calls = []
    while len(calls) < (1 if case.once else MOST_CALLS):
        if case.after:
            interface.call(FEATURES[case.after])
        calls.append(interface.call(case))
        spent = sum(call.seconds for call in calls[interface.warms :])
        if spent > (ENOUGH_SECONDS if len(calls) >= LEAST_CALLS else MOST_SECONDS):
            break
    seconds, cpu_seconds, peaks = zip(*calls, strict=True)
    return Used(median_low(seconds), median_low(cpu_seconds), max(peaks))


def measure(inputs, name, features):
    cases, found = [case for case in FEATURES.values() if case.feature in features and getattr(case, name)], {}
    if not cases:
        return found
    with TemporaryDirectory(dir=inputs.folder) as scratch, INTERFACES[name](inputs, Path(scratch)) as interface:
        for case in cases:
            used = found[case.feature, name, inputs.lessons] = sample(interface, case)
            print(f"{inputs.lessons:,} lessons, {name}, {case.feature}: {cell(used, 'seconds')}", file=sys.stderr)
    return found


def settle(inputs):
    environ = variables(inputs)
    os.environ.clear()
    os.environ.update(environ)
    sys.path[:] = map(os.path.abspath, sys.path)
    os.chdir(inputs.folder / "shop")


def apart(inputs, work, *arguments):
    """In a new process, so that the library's memory and CPU time are its own, and not the simulated model's."""
    with ProcessPoolExecutor(1, get_context("spawn"), settle, (inputs,)) as pool:
        return pool.submit(work, inputs, *arguments).result()


def run(folder, given):
    found = {}
    for size in given.lessons:
        inputs = Inputs(folder / f"{size}-{given.seed}", size, given.seed, given.embedder, "")
        (inputs.folder / "shop").mkdir(parents=True, exist_ok=True)
        answered = []
        with Loopback(counting(chat_endpoint(simulated_model(inputs)), answered)) as model:
            inputs = replace(inputs, model_url=model.url)
            if not (inputs.folder / "made.json").exists():
                apart(inputs, build)
            for name in given.interfaces:
                found |= apart(inputs, measure, name, given.features)
        assert len(answered) == len(model.requests), "The simulated model failed, so some times hold retries."
    return found


def counting(step, answered):
    def counted(received):
        answered.append(reply := step(received))
        return reply

    return counted


def cell(used, clock):
    milliseconds = 1000 * getattr(used, clock)
    return f"{milliseconds:,.{0 if milliseconds >= 10 else 1 if milliseconds >= 1 else 2}f} ({used.peak_mib:.0f})"


def table(found, given):
    clock = "cpu_seconds" if given.cpu else "seconds"
    yield f"| Feature | {' | '.join(given.interfaces)} |\n|---|{'--:|' * len(given.interfaces)}"
    for feature in (feature for feature in FEATURES if any(key[0] == feature for key in found)):
        cells = (
            " → ".join(cell(found[key], clock) for size in given.lessons if (key := (feature, name, size)) in found)
            for name in given.interfaces
        )
        yield f"| {feature} | {' | '.join(cells)} |"


def main(arguments=None):
    features = list(FEATURES)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--features", nargs="+", choices=features, default=features, metavar="NAME", help="%(choices)s")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--lessons", nargs="+", type=int, default=[1_000, 10_000], help="every input grows with this")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--embedder", default=Settings().embedder)
    parser.add_argument("--cpu", action="store_true", help="show CPU time, which a busy machine disturbs less")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="make the inputs here, or use those that are here")
    given, start = parser.parse_args(arguments), time.perf_counter()
    with TemporaryDirectory() as folder:
        found = run((given.keep or Path(folder)).resolve(), given)
    sizes = " → ".join(f"{size:,}" for size in given.lessons)
    print(f"{'CPU milliseconds' if given.cpu else 'Milliseconds'} (peak MiB), with {sizes} lessons.\n")
    print(*table(found, given), sep="\n")
    machine = f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    print(f"\n{machine}, seed {given.seed}, {time.perf_counter() - start:.0f} s in all")
