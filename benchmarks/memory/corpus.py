"""Made-up lessons and queries, and projects filled with them."""

import json
from random import Random

from afterwit.core.episodes import Episode, Feedback, Serving
from afterwit.store import episodes, feedback
from afterwit.workflows.workspace import Workspace

NAME = "benchmark"
BATCH = 5_000
ACTIONS = """retry validate cache log throttle encrypt compress archive restart migrate index paginate sign rotate
    deduplicate schedule monitor sanitise lock stream""".split()
THINGS = """uploads invoices webhooks sessions tokens migrations images reports orders refunds emails backups queries
    builds containers certificates locales passwords exports queues""".split()
PLACES = """billing checkout search gateway worker mobile analytics storage admin inventory shipping identity
    scheduler notification catalogue""".split()
EVENTS = [
    "the request times out",
    "the disk is nearly full",
    "a deploy is rolled back",
    "the schema changes",
    "traffic doubles",
    "a test is flaky",
    "the connection drops",
    "memory runs low",
    "a customer complains",
    "the clock drifts",
]


def lessons(count, seed=0):
    random = Random(seed)
    return [
        f"When {random.choice(EVENTS)} in the {random.choice(PLACES)} service, {random.choice(ACTIONS)}"
        f" the {random.choice(THINGS)} and see runbook {number}."
        for number in range(count)
    ]


def queries(seed):
    """Endless, and numbered so that no cache can know one."""
    random = Random(seed)
    while True:
        yield (
            f"how do I {random.choice(ACTIONS)} {random.choice(THINGS)} in {random.choice(PLACES)}"
            f" if {random.choice(EVENTS)}, case {random.randrange(10**6)}"
        )


def add_lessons(project, texts, folder):
    path = folder / "lessons.json"
    path.write_text(json.dumps({"bullets": [{"content": text} for text in texts]}), encoding="utf-8")
    project.import_file(path)


def add_episodes(home, lesson_ids, count):
    """Searches that showed five lessons, of which one was applied. They are stored in bulk, to save minutes."""
    workspace, random, texts = Workspace(home, {"project": NAME}), Random(count), queries(count)
    for start in range(0, count, BATCH):
        made = [
            Episode(input=next(texts), source="recall", served=tuple(map(Serving, random.sample(lesson_ids, 5))))
            for _ in range(min(BATCH, count - start))
        ]
        said = [Feedback(episode=each.id, score=1.0, applied=(each.served[0].lesson,)) for each in made]
        with workspace.store.write() as tx:
            episodes.append(tx, made)
            feedback.append(tx, said)
    workspace.close()
