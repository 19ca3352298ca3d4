"""Keeping a training run's episodes and versions in the store, once each however often the run is resumed."""

from collections.abc import Sequence
from dataclasses import asdict

from afterwit.core import ids
from afterwit.core.cases import Case
from afterwit.core.episodes import Episode, Output, Serving
from afterwit.core.task import Task
from afterwit.core.text import digest
from afterwit.learning import credit
from afterwit.learning.guard import Admission, Check
from afterwit.learning.reflector import Reflection
from afterwit.learning.results import Result
from afterwit.redaction import Redactor
from afterwit.settings import ENDPOINT
from afterwit.store import Transaction, episodes, feedback, playbook, projects
from afterwit.workflows.runs import Run, Underway


def record(tx: Transaction, results: dict[str, Result], source: str, version: int, redact: Redactor) -> None:
    """Store each result as an episode under its id, with its output and the credit that its score gives."""
    episodes.append(
        tx,
        [
            Episode(
                id=key,
                input=result.case.input,
                source=source,
                version=version,
                served=tuple(Serving(lesson.id) for lesson in result.context.lessons),
            )
            for key, result in results.items()
        ],
    )
    outputs = []
    for key, result in results.items():
        answer = result.answer
        details = {"expected": result.case.expected, "error": result.error, "trace": answer and answer.trace}
        said = {name: value for name, value in details.items() if value}
        outputs.append(
            Output(
                episode=key,
                text=redact(result.output),
                steps=answer.steps if answer else (),
                details=redact.deep(said),
            )
        )
    episodes.append_outputs(tx, outputs)
    feedback.append(tx, [credit.outcome(result, key) for key, result in results.items() if not result.error])


class TrainingJournal:
    """`start` is the live version, or if this same job published that, the one that the job started from."""

    def __init__(self, run: Run, job: Underway, task: Task) -> None:
        self.run, self.job, self.steps, self.task = run, job.id, job.steps, task
        self.versions: list[int] = []
        self.check: Check | None = None
        self.stale = 0
        # Only what is still live counts as done: a version that was rolled back is published afresh.
        self._published: dict[str, int] = {}
        with run.workspace.store.read() as tx:
            self.start = projects.state(tx).live_version
            while key := self.steps.get(f"version {self.start}"):
                self._published[key], self.start = self.start, playbook.parent(tx, self.start)

    def episode(self, result: Result) -> str:
        """The same row, lessons and answer are the same evidence, and earn credit once however often they recur."""
        served = [(lesson.id, lesson.key) for lesson in result.context.lessons]
        return ids.uuid("train", result.case.id, result.case.expected, served, result.output, result.score)

    def record(self, results: Sequence[Result], reflections: Sequence[Reflection]) -> None:
        with self.run.workspace.store.write() as tx:
            version = self.versions[-1] if self.versions else self.start
            record(
                tx,
                {self.episode(result): result for result in results},
                "train",
                version,
                self.run.redact,
            )
            for each in reflections:
                feedback.append(tx, credit.blame(each, self.episode(each.results[0])))

    def hold_out(self, cases: Sequence[Case]) -> None:
        """Rows that guard a version are on record too, so that no later run takes its headline score from them."""
        guarding = [
            Episode(id=ids.uuid(self.job, case.id), input=case.input, source="train", details={"held_out": True})
            for case in cases
        ]
        with self.run.workspace.store.write() as tx:
            episodes.append(tx, guarding)

    def publish(self, epoch: int, admission: Admission) -> None:
        check = admission.check
        key = digest(epoch, [change.describe() for change in admission.changes])
        self.check = check or self.check
        if key not in self._published:
            with self.run.workspace.store.write() as tx:
                self._remember_task(tx)
                playbook.remember_rejections(tx, admission.harmful)
                evidence = {"held_out": asdict(check)} if check else {}
                published = playbook.publish(tx, admission.changes, f"train, epoch {epoch}", evidence)
                self.stale += len(published.stale)
                if published.version:
                    self.steps.put_within(tx, f"version {published.version}", key)
                    self._published[key] = published.version
            self.run.embedder.save()
        if key in self._published:
            self.versions.append(self._published[key])

    def _remember_task(self, tx: Transaction) -> None:
        projects.save_task(tx, self.task)
        endpoint = {name: getattr(self.run.settings, name) for name in ENDPOINT}
        # Without its address a model's name would lead to its vendor, so it is all or nothing.
        named = all(
            value is None or (isinstance(value, str) and self.run.redact(value) == value) for value in endpoint.values()
        )
        if named and endpoint["model"]:
            projects.save_settings(tx, endpoint)
