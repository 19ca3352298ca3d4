"""How long each page takes with 10,000 lessons and 100,000 episodes, and with a hundredth of that.

    python -m benchmarks.dashboard

The traffic is simulated. Requests to the two projects take turns, over loopback, to the app that `afterwit ui` serves.
"""

import argparse
import socket
import statistics
import threading
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx2
import uvicorn

from afterwit import Project, ScriptedModel
from afterwit.core import ids
from afterwit.core.episodes import Episode, Feedback, Output, Serving
from afterwit.core.lessons import SECTIONS, Change, Lesson
from afterwit.store import episodes, feedback, jobs, playbook, schema
from afterwit.store.jobs import Job
from afterwit.web.local import LocalDashboard
from afterwit.workflows.workspace import Workspace

DAYS = 28
BATCH = 2_000
THINGS = "refund invoice parcel password voucher address warranty return account booking".split()
STATES = "late missing damaged disputed duplicated expired locked wrong unpaid cancelled".split()
DEEDS = ["check the order first", "ask for a photo", "escalate to billing", "confirm the email", "offer store credit"]
TOOLS = {"orders.find": 40, "customers.get": 25, "refunds.issue": 320, "mail.send": 150, "docs.search": 90}


def add_lessons(workspace, count, random):
    """Half come in one import, and the rest in a version each. Three in ten wait for review."""
    made = [
        Lesson(
            id=ids.lesson_id(number),
            content="When the {} is {} at branch {n}, {}.".format(
                *map(random.choice, (THINGS, STATES, DEEDS)), n=number
            ),
            section=random.choice(SECTIONS),
            status="pending" if number % 10 < 3 else "live",
            episodes=(ids.uuid(number),),
        )
        for number in range(count)
    ]
    with workspace.store.write() as tx:
        playbook.publish(tx, [Change((lesson,)) for lesson in made[: count // 2]], "import")
        for lesson in made[count // 2 :]:
            playbook.publish(tx, [Change((lesson,))], "learn")
    return [lesson.id for lesson in made if lesson.status == "live"]


def add_episodes(workspace, numbers, count, lessons, random):
    """Each has three lessons, two tool calls, an outcome and a job. One in ten has paid for a reflection."""
    start, version = datetime.now(UTC) - timedelta(days=DAYS), workspace.state().live_version
    made, outputs, said = [], [], []
    for number in numbers:
        key, shown = ids.uuid(number), random.sample(lessons, 3)
        task = f"My {random.choice(THINGS)} is {random.choice(STATES)}, order {number}"
        then = (start + timedelta(days=DAYS * number / (count + 1))).isoformat(timespec="microseconds")
        served = tuple(map(Serving, shown))
        session = f"chat-{number // 4}"
        made.append(
            Episode(
                id=key, input=task, source="recall", version=version, served=served, session=session, created_at=then
            )
        )
        steps = [
            {
                "tool": name,
                "duration_ms": round(TOOLS[name] * random.lognormvariate(0, 0.5)),
                "error": random.random() < 0.03,
            }
            for name in random.sample(list(TOOLS), 2)
        ]
        outputs.append(Output(episode=key, text=f"Order {number} is sorted out.", steps=steps))
        score = float(random.random() < 0.55 + 0.3 * number / count)
        said.append(Feedback(episode=key, score=score, applied=tuple(shown[:2])))
    usage = {"calls": 2, "input_tokens": 1_500, "output_tokens": 200, "cost": 0.002}
    spent = (
        {"id": each.id, "kind": "learn", "model": "none", "usage": usage, "created_at": each.created_at}
        for each in made[::10]
    )
    with workspace.store.write() as tx:
        episodes.append(tx, made)
        episodes.append_outputs(tx, outputs)
        feedback.append(tx, said)
        tx.insert(schema.spending, spent)
        for each in made:
            jobs.save(tx, Job(kind="reflect", key=each.id, episode_id=each.id))


def build(workspace, lesson_count, episode_count):
    """Returns the path of each page. The training run and the experiment are the same at both sizes."""
    project, random = Project(workspace), Random(0)
    rows = [(f"Order {number}", "yes") for number in range(40)]
    project.train(rows, learn="examples", model=ScriptedModel(lambda request: "no"))
    project.create_prompt("desk", "Answer the customer.")
    project.edit_prompt("desk", "Answer the customer kindly.")
    experiment = project.start_experiment("desk", candidate=2, canary_weight=50, guardrails=["cost"], seed=1).id
    for user in range(100):
        project.feedback(project.resolve("desk", user=str(user)).id, success=random.random() < 0.6)
    imported, lessons = project.version + 1, add_lessons(workspace, lesson_count, random)
    for first in range(0, episode_count, BATCH):
        add_episodes(workspace, range(first, min(episode_count, first + BATCH)), episode_count, lessons, random)
    with workspace.store.read() as tx:
        run = jobs.of_kind(tx, "train", "done")[0].id
    return lessons[0], {
        "Overview": "",
        "Playbook": "playbook",
        "Playbook, search": "playbook?q=when+branch",
        "Playbook, by reward": "playbook?order=best&page=2",
        "Lesson": f"lesson?id={lessons[0]}",
        "Versions": "versions",
        "One version": "compare",
        "The import": f"compare?new={imported}",
        "First version beside the last": "compare?old=1",
        "Review": "review",
        "Episodes": "episodes",
        "Episodes, failed": "episodes?status=failure",
        "Episodes of a session": "episodes?q=chat-3",
        "Episode": f"episode?id={ids.uuid(5)}",
        "Training runs": "training",
        "Training run": f"training/{run}",
        "Prompts": "prompts",
        "Prompt": "prompt?slug=desk",
        "Experiments": "experiments",
        "Experiment": f"experiments/{experiment}",
        "Graph": "graph",
        "Tools": "tools",
    }


@contextmanager
def served(workspace):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        local = LocalDashboard(workspace, listener.getsockname()[1])
        server = uvicorn.Server(uvicorn.Config(local.app, log_level="warning"))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        try:
            with httpx2.Client(trust_env=False, timeout=600) as client:
                client.base_url = client.get(local.url).next_request.url
                yield client
        finally:
            server.should_exit = True
            thread.join()


def milliseconds(client, path, clock):
    start = clock()
    client.get(path).raise_for_status()
    return 1_000 * (clock() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--cpu", action="store_true", help="Count CPU time, for a machine that is busy.")
    given = parser.parse_args()
    clock = time.process_time if given.cpu else time.perf_counter
    with TemporaryDirectory() as folder, ExitStack() as stack:
        sides = []
        for size in (given.lessons // 100, given.lessons):
            workspace = Workspace(Path(folder) / str(size), {"project": "shop", "embedder": "words"})
            stack.callback(workspace.close)
            lesson, paths = build(workspace, size, 10 * size)
            sides.append((Project(workspace), lesson, paths, stack.enter_context(served(workspace))))
        measure(sides, given.rounds, clock)


def measure(sides, rounds, clock):
    print("| Page | Small | Large | Ratio | Ratio after a change | First view, large |\n|---|--:|--:|--:|--:|--:|")
    for name in sides[0][2]:
        first = [milliseconds(client, paths[name], clock) for _, _, paths, client in sides]
        still, changed = ([], []), ([], [])
        for turn in range(rounds):
            for side, (project, lesson, paths, client) in enumerate(sides):
                project.update(lesson, f"When a refund is late, wait {turn} days. ({name})")
                project.learn(f"{name} {turn}", success=True, applied=[lesson], reflect=False)
                changed[side].append(milliseconds(client, paths[name], clock))
                still[side].append(milliseconds(client, paths[name], clock))
        small, large, small_changed, large_changed = map(statistics.median, (*still, *changed))
        ratios = f"{large / small:.1f} | {large_changed / small_changed:.1f}"
        print(f"| {name} | {small:.1f} ms | {large:.1f} ms | {ratios} | {first[1]:,.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
