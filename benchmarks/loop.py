"""Simulations of the unattended loop and of `impact`, and the speed of `impact`. docs/benchmarks/loop.md reads them."""

import argparse
import asyncio
import time
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

import numpy as np

from afterwit import Project
from afterwit.core.episodes import Episode, Feedback
from afterwit.core.lessons import Lesson
from afterwit.impact import report
from afterwit.impact.tasks import tasks_of
from afterwit.impact.withholding import Lots
from afterwit.store import episodes, feedback
from afterwit.store.holdouts import Measured
from examples.support import run, scripted
from examples.support.world import NEW_POLICY, Calendar

LASTING_DAYS = 3
"""The loop is lastingly below if it has fewer successes than the frozen agent on so many days in a row."""
FIRST_SEED = 41
"""Lower ones were looked at while the loop was written."""
RATE = 0.1
PLANTED = np.array([0.2] * 4 + [-0.2] * 4 + [0.05] * 2 + [-0.05] * 2 + [0.0] * 28)
LOOKS = (20_000, 40_000)


async def one_loop(seed):
    model, calendar = scripted.model(), Calendar()
    with TemporaryDirectory() as home, run.open_project(home, model, seed) as project:
        days = [day async for day in run.simulate(project, model, calendar, seed)]
        rules = dict(scripted.RULE.findall(" ".join(lesson.content for lesson in project.lessons())))
        quoting = scripted.QUOTING in project.prompt("reply").text
    below = "".join("b" if sum(day.loop) < sum(day.frozen) else "." for day in days)
    last = [day for day in days[-7:] if day.number != calendar.outage]
    studied = " ".join(request.text for request in model.requests if request.role != "generator")
    return {
        "last week, loop": fmean(score for day in last for score in day.loop),
        "last week, frozen": fmean(score for day in last for score in day.frozen),
        "days below": below.count("b"),
        "ends above": sum(sum(day.loop) - sum(day.frozen) for day in last) > 0,
        "lastingly below": "b" * LASTING_DAYS in below,
        "ends with the new policy": all(rules.get(topic.lower(), "refund") == act for topic, act in NEW_POLICY.items()),
        "ends with the better prompt": quoting,
        "rolled a candidate back": any(event.kind == "rolled_back" for day in days for event in day.events),
        "ends with the rumour live": rules.get("missing") == "voucher",
        "studied the outage": "Nothing happened" in studied or "Payments are down" in studied,
    }


def loop(seeds):
    found = [asyncio.run(one_loop(seed)) for seed in seeds]
    print(f"The loop, on {len(found)} seeds")
    for name in found[0]:
        values = [each[name] for each in found]
        spread = f"{fmean(values):.2f} ({min(values):.2f} to {max(values):.2f})"
        print(f"  {name}: {sum(values) if isinstance(values[0], bool) else spread}")


def traffic(seed, effects, *, messy=False, biased=False):
    """Each task selects three lessons. Returns the searches, and the playbook's true effect on each."""
    random, count = np.random.default_rng(seed), LOOKS[-1]
    chosen = random.random((count, len(effects))).argpartition(3, axis=1)[:, :3]
    whole, dropped = random.random(count) < RATE, random.random((count, 3)) < RATE
    withheld, base = dropped | whole[:, None], np.full(count, 0.5)
    if messy:  # a few users send most tasks, each with a level of their own, and all levels drift
        base += random.uniform(-0.2, 0.2, 500)[np.minimum(random.zipf(1.5, count), 500) - 1]
        base += 0.1 * np.sin(np.arange(count) / 1_500)
    served = np.clip(base + (effects[chosen] * ~dropped).sum(axis=1), 0, 1)
    score = (random.random(count) < np.where(whole, base, served)).astype(float)
    missing = random.random(count) < 0.5 * messy
    if biased:  # where one useless lesson is shown, half of the failures go unreported
        missing |= ((chosen == len(effects) - 1) & ~withheld).any(axis=1) & (score == 0) & (random.random(count) < 0.5)
    rows = zip(whole.tolist(), chosen.tolist(), withheld.tolist(), np.where(missing, None, score).tolist(), strict=True)
    searches = [
        Measured("", str(task), None, RATE, bare, [(key, 1, out) for key, out in zip(keys, outs, strict=True)], said)
        for task, (bare, keys, outs, said) in enumerate(rows)
    ]
    return searches, served - base


def verdicts(searches, truth, effects):
    current = {(key, 1): Lesson(id=key, content=str(key)) for key in range(len(effects))}
    tasks = tasks_of(searches, dict.fromkeys(current, 1), "now")
    signs = {"helps": 1, "harms": -1, "unproven": 0}
    claims = np.zeros(len(effects))
    for item in report.of_lessons(tasks, current, RATE, 0.05):
        claims[item.id] = signs[item.effect.verdict]
    right, whole = (claims == np.sign(effects)) & (claims != 0), report.of_playbook(tasks, RATE)
    share = {size: right[abs(effects) == size].mean() if effects.any() else np.nan for size in (0.2, 0.05)}
    return {
        "false-discovery rate": ((claims != 0) & ~right).sum() / max(1, (claims != 0).sum()),
        "20 points found": share[0.2],
        "5 points found": share[0.05],
        "interval holds": whole.low <= truth.mean() <= whole.high,
        "its width": whole.high - whole.low,
    }


def planted(runs):
    print(f"Planted lessons, {runs} runs of each")
    cases = {
        "no effects": (0 * PLANTED, {}),
        "planted": (PLANTED, {}),
        "planted, heavy users, drift, half unscored": (PLANTED, {"messy": True}),
        "planted, one lesson hides failures": (PLANTED, {"biased": True}),
    }
    for name, (effects, options) in cases.items():
        found = {look: [] for look in LOOKS}
        for seed in range(1, runs + 1):
            searches, truth = traffic(seed, effects, **options)
            for look in LOOKS:
                found[look].append(verdicts(searches[:look], truth[:look], effects))
        for look, each in found.items():
            print(f"  {name}, {look:,} tasks:", ", ".join(f"{k} {fmean(one[k] for one in each):.1%}" for k in each[0]))


def through_the_store(seeds, tasks=2_000):
    print(f"Planted lessons through the store, {tasks:,} tasks")
    effects = {"a receipt": 0.25, "no checks": -0.25, "a smile": 0, "a pen": 0, "a chair": 0}
    for seed in seeds:
        random = Random(seed)
        with TemporaryDirectory() as home, Project.open("x", home=home, embedder="words", measure=True) as project:
            planted = {project.add(f"A refund needs {name}.").id: effect for name, effect in effects.items()}
            retired = []
            for task in range(1, tasks + 1):
                found = project.recall("refund", threshold=0, random=random)
                success = random.random() < 0.5 + sum(planted[hit.id] for hit in found.lessons)
                retired += [(planted[each.id], task) for each in project.record(found.id, success=success).retired]
            said = [(planted[item.id], item.effect.verdict) for item in project.impact().lessons]
        print(f"  seed {seed}: {said}; retired by itself (effect, task): {retired}")


def speed(count=100_000):
    random = Random(0)
    with TemporaryDirectory() as home, Project.open("x", home=home, embedder="words", measure=True) as project:
        lessons = [project.add(f"Rule number {number} applies.") for number in range(200)]
        for _ in range(count // 10_000):
            draws = (Lots(RATE, random.random()).holdout(random.sample(lessons, 5)) for _ in range(10_000))
            made = [Episode(input="task", source="recall", holdout=drawn) for drawn in draws]
            with project._workspace.store.write() as tx:
                episodes.append(tx, made)
                feedback.append(tx, [Feedback(episode=each.id, score=float(random.random() < 0.7)) for each in made])
        times = []
        for _ in range(3):
            start = time.process_time()
            assert project.impact().tasks == count
            times.append(time.process_time() - start)
    print(f"impact on {count:,} episodes of 5 lessons in 200: {median(times):.2f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["loop", "planted", "store", "speed"])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--runs", type=int, default=80)
    given = parser.parse_args()
    parts = {
        "loop": lambda: loop(range(FIRST_SEED, FIRST_SEED + given.seeds)),
        "planted": lambda: planted(given.runs),
        "store": lambda: through_the_store((1, 2, 3)),
        "speed": speed,
    }
    for name in given.parts:
        start = time.process_time()
        parts[name]()
        print(f"  ({time.process_time() - start:.0f} s of CPU)", flush=True)


if __name__ == "__main__":
    main()
