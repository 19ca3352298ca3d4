"""Everything that the cases work on, made from a seed: a store, a table, a repository, transcripts and a model."""

import csv
import json
import re
import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random

from afterwit import Project
from afterwit.core.episodes import Episode, Feedback, Holdout, Output, Selected, Serving, user_key
from afterwit.core.lessons import Change, Lesson
from afterwit.store import episodes, feedback, playbook
from afterwit.workflows.team import backups
from afterwit.workflows.tenants import Tenants
from afterwit.workflows.workspace import Workspace
from benchmarks import backfill
from benchmarks.learning.simulation import SimulatedModel
from benchmarks.memory import corpus
from benchmarks.optimization.task import START, Task

ORG, TRAINED = "team", "trained"
MOST_CALLS = 20
"""Of one case. A case that uses something up, such as an episode with no score, finds enough."""
DAYS, HOLDOUT_RATE = 28, 0.1
REPEATS = 20
"""Of each past query. Embedding 20,000 that all differ would take most of the run."""


@dataclass(frozen=True)
class Inputs:
    folder: Path
    lessons: int
    seed: int
    embedder: str
    model_url: str

    @property
    def rows(self):
        return Task(self.seed).rows(max(20, self.lessons // 5))

    @property
    def settings(self):
        return {"org": ORG, "project": corpus.NAME, "embedder": self.embedder}

    @property
    def model(self):
        return {"model": "loopback", "base_url": self.model_url}


def simulated_model(inputs):
    """For a loopback endpoint: it answers the table's rows, reflects, curates and rewrites prompts, at once."""
    task, learner = Task(inputs.seed), SimulatedModel(inputs.rows)

    def answer(body):
        first, last = (body["messages"][at]["content"] for at in (0, -1))
        fields = body.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties", {})
        if "improved_prompt" in fields:
            shown = json.loads(last)
            return {"improved_prompt": task.rewrite(shown["prompt"], [it["input"] for it in shown["failures"]], last)}
        if "priority_area" in fields:
            return {"priority_area": "routing"}
        if "right" in fields:
            return {"reason": "It is as good as before.", "right": True}
        if first.startswith(START):
            return task.answer(first, last)
        return learner(body) if fields or "Ticket" in last else "Done."

    return answer


def build(inputs):
    """Run it in the repository's folder, with the variables that point at the made-up transcripts."""
    folder, random = inputs.folder, Random(inputs.seed)
    _write_files(inputs)
    with Project.open(home=folder / "home", **inputs.settings | {"project": TRAINED}) as project:
        project.train(folder / "table.csv", **inputs.model)
    workspace = Workspace(folder / "home", inputs.settings)
    with Project(workspace) as project:
        made = _add_lessons(project, workspace, inputs)
        made |= _add_episodes(workspace, made["live"], 5 * inputs.lessons, random)
        made |= _add_prompts(project, inputs.lessons // 10, random)
        project.backfill()
        project.search("Build the index")
    tenants = Tenants(folder / "home")
    backups.backup(tenants, folder / "backup.gz")
    tenants.close()
    (folder / "made.json").write_text(json.dumps(made))


def _write_files(inputs):
    folder, repository, rows = inputs.folder, Path.cwd(), inputs.rows
    with (folder / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("ticket", "answer"), *rows])
    texts = corpus.lessons(len(rows), inputs.seed + 1)
    (folder / "import.json").write_text(json.dumps({"bullets": [{"content": text} for text in texts]}))
    (logs := folder / "claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repository))).mkdir(parents=True)
    backfill.write(logs / "session.jsonl", repository, inputs.lessons * 2_000)
    for number, text in enumerate(texts):
        (part := repository / f"part{number // 20}").mkdir(exist_ok=True)
        code = "".join(f"def step_{n}(order):\n    return order.total + {n}\n\n\n" for n in range(40))
        (part / f"module{number}.py").write_text(f"# NOTE: {text}\n{code}")
        with (part / "README.md").open("a") as file:
            file.write(f"- Never skip this: {text}\n")
    for words in (["init"], ["add", "."], ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-mStart"]):
        subprocess.run(["git", *words], check=True, capture_output=True)


def _add_lessons(project, workspace, inputs):
    """Nine in ten come in one import, and the rest in a version each. One in twenty more waits for review."""
    pending = max(MOST_CALLS, inputs.lessons // 20)
    texts, imported = corpus.lessons(inputs.lessons + pending, inputs.seed), inputs.lessons * 9 // 10
    corpus.add_lessons(project, texts[:imported], inputs.folder)
    with workspace.store.write() as tx:
        for number, text in enumerate(texts[imported:], imported):
            lesson = Lesson(content=text, status="live" if number < inputs.lessons else "pending")
            playbook.publish(tx, [Change((lesson,))], "learn")
    made = {status: [lesson.id for lesson in project.lessons(status=status)] for status in ("live", "pending")}
    project.add("Deploy through the pipeline.", guard=True, triggers={"commands": ["deploy live"]})
    project.add("Install the extras first.", triggers={"errors": ["ModuleNotFoundError: No module named 'extras'"]})
    return made


def _add_episodes(workspace, lessons, judged, random):
    """Four weeks of measured searches, each with an output and a score. Then some that still wait for theirs."""
    start, queries, version = datetime.now(UTC), corpus.queries(random.random()), workspace.state().live_version
    usual = [next(queries) for _ in range(judged // REPEATS)]

    def episode(number):
        whole = random.random() < HOLDOUT_RATE
        chosen = tuple(Selected(key, 1, whole or random.random() < HOLDOUT_RATE) for key in random.sample(lessons, 5))
        return Episode(
            input=random.choice(usual),
            source="recall",
            version=version,
            served=tuple(Serving(item.lesson) for item in chosen if not item.withheld),
            user=user_key(f"user-{number // 5}"),
            holdout=Holdout(HOLDOUT_RATE, whole, chosen),
            created_at=(start - timedelta(days=DAYS * max(0, 1 - number / judged))).isoformat(timespec="microseconds"),
        )

    for first in range(0, judged, corpus.BATCH):
        made = [episode(number) for number in range(first, min(judged, first + corpus.BATCH))]
        steps = [{"tool": "runbooks.find", "duration_ms": 40}]
        outputs = [Output(episode=each.id, text=f"Done, as {each.id}.", steps=steps) for each in made]
        said = [
            Feedback(episode=each.id, score=float(random.random() < 0.7), applied=tuple(s.lesson for s in each.served))
            for each in made
        ]
        with workspace.store.write() as tx:
            episodes.append(tx, made)
            episodes.append_outputs(tx, outputs)
            feedback.append(tx, said)
    unjudged = [episode(judged + number) for number in range(2 * MOST_CALLS)]
    with workspace.store.write() as tx:
        episodes.append(tx, unjudged)
    return {"judged": [each.id for each in made[-MOST_CALLS:]], "unjudged": [each.id for each in unjudged]}


def _add_prompts(project, users, random):
    project.create_prompt("route", START)
    project.create_prompt("desk", "Answer {{name}}.")
    project.edit_prompt("desk", "Answer {{name}} kindly.")
    experiment = project.start_experiment("desk", candidate=2, canary_weight=50, seed=random.randrange(10**6)).id
    resolved = [project.resolve("desk", {"name": "Ada"}, user=f"reader-{n}").id for n in range(users + MOST_CALLS)]
    for episode in resolved[:users]:
        project.feedback(episode, success=random.random() < 0.6)
    return {"experiment": experiment, "resolved": resolved[users:]}


class Draws:
    """The arguments of the calls in one copy of the store. No text comes twice, so no cache can know one."""

    def __init__(self, inputs, scratch):
        self.inputs, self.scratch, self.server = inputs, scratch, None
        made = json.loads((inputs.folder / "made.json").read_text())
        self.experiment = made.pop("experiment")
        self.live, self.pending, self.judged, self.unjudged, self.resolved = (
            iter(made[name]).__next__ for name in ("live", "pending", "judged", "unjudged", "resolved")
        )
        self.query, self.number = corpus.queries(inputs.seed).__next__, count().__next__
        self.user = (f"user-{number}" for number in count()).__next__
        self.ticket = (text for text, _ in inputs.rows).__next__
        self.table = str(inputs.folder / "table.csv")

    def rule(self):
        return f"Ask the owner first: {self.query()}."

    def path(self, suffix=""):
        return str(self.scratch / f"new-{self.number()}{suffix}")
