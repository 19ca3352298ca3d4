"""Keeping a training run's episodes and versions in the store, once each however often the run is resumed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from afterwit.core import ids
from afterwit.core.episodes import Episode, Output, Serving
from afterwit.core.task import Task
from afterwit.learning import credit
from afterwit.learning.guard import Admission, Check
from afterwit.learning.reflector import Reflection
from afterwit.learning.results import Result
from afterwit.redaction import Redactor
from afterwit.settings import ENDPOINT
from afterwit.store import Transaction, episodes, feedback, playbook, projects
from afterwit.workflows.runs import Run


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


def starting_version(run: Run) -> int:
    """The live version, unless this same job published it: then the one that the job started from."""
    with run.workspace.store.read() as tx:
        live = projects.state(tx).live_version
    return int(run.steps.get(f"start of {live}") or live)


@dataclass
class TrainingJournal:
    run: Run
    job: str
    start: int
    task: Task
    versions: list[int] = field(default_factory=list)
    check: Check | None = None
    stale: int = 0

    def episode(self, epoch: int, result: Result) -> str:
        return ids.uuid(self.job, self.start, epoch, result.case.id)

    def record(self, epoch: int, results: Sequence[Result], reflections: Sequence[Reflection]) -> None:
        with self.run.workspace.store.write() as tx:
            version = self.versions[-1] if self.versions else self.start
            record(
                tx,
                {self.episode(epoch, result): result for result in results},
                "train",
                version,
                self.run.redact,
            )
            for each in reflections:
                feedback.append(tx, credit.blame(each, self.episode(epoch, each.results[0])))

    def publish(self, epoch: int, admission: Admission) -> None:
        steps, check = self.run.steps, admission.check
        key = f"publish {self.start} {epoch} {[change.after[0].key for change in admission.changes[-50:]]}"
        self.check = check or self.check
        if steps.get(key) is None:
            with self.run.workspace.store.write() as tx:
                self._remember_task(tx)
                playbook.remember_rejections(tx, admission.refused)
                evidence = {"held_out": asdict(check)} if check else {}
                published = playbook.publish(tx, admission.changes, f"train, epoch {epoch}", evidence)
                self.stale += len(published.stale)
                steps.put_within(tx, key, str(published.version or 0))
                steps.put_within(tx, f"start of {published.version}", str(self.start))
            self.run.embedder.save()
        if version := int(steps.get(key) or 0):
            self.versions.append(version)

    def _remember_task(self, tx: Transaction) -> None:
        projects.save_task(tx, self.task)
        endpoint = {name: getattr(self.run.settings, name) for name in ENDPOINT}
        # Without its address a model's name would lead to its vendor, so it is all or nothing.
        named = all(
            value is None or (isinstance(value, str) and self.run.redact(value) == value) for value in endpoint.values()
        )
        if named and endpoint["model"]:
            projects.save_settings(tx, endpoint)
