"""Working through the traces that wait for a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from afterwit.core import ids
from afterwit.core.cases import Case
from afterwit.core.errors import AfterwitError, first_line
from afterwit.core.lessons import Change, Lesson, Rejection
from afterwit.core.task import Task
from afterwit.learning import credit
from afterwit.learning.results import Answer, Result
from afterwit.learning.traces import TraceReflector
from afterwit.recall import Context
from afterwit.store import Transaction, episodes, feedback, jobs, lessons, playbook
from afterwit.store.jobs import Job, Status
from afterwit.workflows.runs import Run
from afterwit.workflows.traces import REFLECT

BATCH = 32
LEASE = timedelta(minutes=30)
"""After this long, a job that is still running is taken to have lost its process."""


@dataclass
class Reflected:
    traces: int = 0
    changes: list[Change] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    failed: int = 0
    interrupted: bool = False
    problem: str | None = None
    """Why some traces failed, or why the rest still wait."""

    @property
    def edits(self) -> Counter[str]:
        return Counter(change.kind for change in self.changes)


async def reflect(run: Run, *, retry_failed: bool) -> Reflected:
    """An outage or a spent budget leaves traces waiting. One whose reflection is unusable is set aside as failed."""
    done, store = Reflected(), run.workspace.store
    if not (run.settings.reflector_model or run.settings.model):
        done.problem = "No model is set. Set one, then run `afterwit learn --pending`."
        return done
    if retry_failed:
        with store.write() as tx:
            jobs.move(tx, jobs.of_kind(tx, REFLECT, "failed"), "pending")
    while batch := _claim(run):
        try:
            await _learn(run, batch, done)
        except BaseException as error:
            problem = run.redact(first_line(error))
            status: Status = (
                "pending" if isinstance(error, AfterwitError) or not isinstance(error, Exception) else "failed"
            )
            with store.write() as tx:
                jobs.move(tx, batch, status, problem)
            if not isinstance(error, AfterwitError):
                raise
            done.problem, done.interrupted = problem, True
            break
    return done


def _claim(run: Run) -> list[Job]:
    lapsed = (datetime.now(UTC) - LEASE).isoformat()
    with run.workspace.store.write() as tx:
        orphans = [job for job in jobs.of_kind(tx, REFLECT, "running") if job.updated_at < lapsed]
        batch = (orphans + jobs.of_kind(tx, REFLECT, "pending", limit=BATCH))[:BATCH]
        jobs.move(tx, batch, "running")
    return batch


async def _learn(run: Run, batch: Sequence[Job], done: Reflected) -> None:
    store = run.workspace.store
    with store.read() as tx:
        results, domains = _results(tx, [str(job.episode_id) for job in batch])
        rejected = playbook.rejected(tx, before=ids.now())
    episode_of = {id(result): key for key, result in results.items()}
    teacher = run.teacher(Task(), [result.case for result in results.values()], rejected, "trace", batch[0].id)
    teacher = replace(teacher, reflect=TraceReflector(run.client("reflector"), run.settings.rule_tokens))
    reflections, curation = await teacher(list(results.values()), run.playbook()[1], lambda r: episode_of[id(r)])
    studied = {episode_of[id(result)] for each in reflections for result in each.results}
    changes = [_in_domain(change, domains) for change in curation.changes]
    with store.write() as tx:
        # A trace that was erased while the model read it must leave no lesson behind.
        if len(episodes.known(tx, results)) < len(results):
            jobs.move(tx, batch, "pending")
            return
        playbook.publish(tx, changes, "learn")
        for each in reflections:
            for rule in each.blamed:
                culprit = next(r for r in each.results if r.failed and rule.id in {x.id for x in r.context.lessons})
                feedback.append(tx, credit.blame(replace(each, blamed=(rule,)), episode_of[id(culprit)]))
        failed = [job for job in batch if str(job.episode_id) in results.keys() - studied]
        problem = run.redact(curation.failures[-1]) if curation.failures else None
        jobs.move(tx, failed, "failed", problem)
        jobs.move(tx, [job for job in batch if job not in failed], "done")
    run.embedder.save()
    done.traces += len(batch) - len(failed)
    done.failed += len(failed)
    done.changes += changes
    done.rejected += curation.rejected
    done.problem = problem or done.problem


def _results(tx: Transaction, wanted: Sequence[str]) -> tuple[dict[str, Result], dict[str, str | None]]:
    outputs, said = episodes.latest_outputs(tx, wanted), feedback.given(tx, wanted)
    results, domains = {}, {}
    for episode in episodes.get(tx, wanted):
        output, verdicts = outputs[episode.id], [item for item in said[episode.id] if item.key != "reflection"]
        last = verdicts[-1] if verdicts else None
        shown = [serving.lesson for serving in episode.served] + ([*last.shown, *last.applied] if last else [])
        served = tuple(lessons.current(tx, shown))
        results[episode.id] = Result(
            Case(_unquoted(output.details.get("task") or episode.input, served)),
            Context(retrieved=served),
            Answer(_unquoted(output.text, served), steps=output.steps),
            score=last.score if last else None,
            comment=last.comment if last else "",
        )
        domains[episode.id] = output.details.get("domain")
    return results, domains


def _unquoted(text: str, served: Sequence[Lesson]) -> str:
    """A caller may have put lessons into its prompt without our marks."""
    for lesson in served:
        text = text.replace(lesson.content, "[a current rule]") if lesson.kind == "rule" else text
    return text


def _in_domain(change: Change, domains: dict[str, str | None]) -> Change:
    """A new lesson takes the domain of its traces, if they agree on one."""
    rule = change.after[0]
    named = {domains.get(key) for key in rule.episodes}
    return Change((replace(rule, domain=named.pop()),)) if not change.before and len(named) == 1 else change
