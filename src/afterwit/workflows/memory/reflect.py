"""Working through the traces that wait for a model."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from itertools import groupby, islice
from pathlib import Path

from afterwit.core import ids
from afterwit.core.cases import Case
from afterwit.core.episodes import OUTCOME, Feedback
from afterwit.core.errors import AfterwitError, first_line
from afterwit.core.injection import with_texts
from afterwit.core.lessons import Change, Lesson, Rejection
from afterwit.core.task import Task
from afterwit.learning import credit
from afterwit.learning.reflector import Reflection
from afterwit.learning.results import Answer, Result
from afterwit.learning.traces import TraceReflector, suspects
from afterwit.recall import Context
from afterwit.store import Transaction, episodes, feedback, jobs, lessons, playbook, projects
from afterwit.store.database import StoreError
from afterwit.store.jobs import Job
from afterwit.workflows.memory.retiring import retire_harmful
from afterwit.workflows.memory.traces import REFLECT
from afterwit.workflows.playbook import anchoring, trust
from afterwit.workflows.runs import Run

BATCH = 32
ALONE_FROM = 2
"""After so many attempts a trace is sent by itself."""
MOST_ATTEMPTS = 20
"""After so many it is set aside, even if it always looked like an outage."""
MOST_IN_TURN = 2_048
LEASE = timedelta(minutes=30)
"""After this long, a job that is still running is taken to have lost its process. Workers know sooner."""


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


async def reflect(
    run: Run, *, retry_failed: bool, seconds: float | None = None, timeout: float | None = None
) -> Reflected:
    """An outage or a spent budget leaves traces waiting. One that cannot be reflected on is set aside as failed.

    After `seconds`, no new batch is started. After `timeout` seconds, the one in hand is given up too, and waits.
    """
    done, store = Reflected(), run.workspace.store
    if not (model := run.settings.model or run.settings.reflector_model):
        done.problem = "No model is set. Set one, then run `afterwit learn --pending`."
        return done
    run.settings = replace(run.settings, model=model)
    with store.write() as tx:
        jobs.move(tx, jobs.of_kind(tx, REFLECT, "failed") if retry_failed else [], "pending")
        plan = _plan(tx, None if seconds is None else MOST_IN_TURN)
    counted, started, late = 0, time.monotonic(), False
    while plan and not late and not done.interrupted:
        batch, others = _claim(run, plan.popleft())
        plan.extendleft([others] if others else [])
        if not batch:
            continue
        just_served, counted = done.traces > counted, done.traces
        limit = asyncio.timeout(None if timeout is None else started + timeout - time.monotonic())
        try:
            async with limit:
                plan.extendleft(await _learn(run, batch, done))
        except BaseException as error:
            if limit.expired() and isinstance(error, TimeoutError):
                with store.write() as tx:
                    jobs.put_back(tx, jobs.held(tx, batch), None)
                done.problem = "The time ran out. `afterwit learn --pending` goes on."
                break
            with store.write() as tx:
                plan.extendleft(_after(tx, error, run.redact(first_line(error)), batch, done, just_served=just_served))
            if not isinstance(error, Exception):
                raise
        late = seconds is not None and time.monotonic() - started >= seconds
    if plan and not done.problem:  # the next may have failed with others, and not had its own try
        with store.read() as tx:
            done.problem = next((job.error for job in jobs.as_now(tx, plan[0])), None)
    return done


def _after(
    tx: Transaction, error: BaseException, problem: str, batch: list[Job], done: Reflected, *, just_served: bool
) -> list[list[Job]]:
    """Settle a batch that raised. Returns the batches that are still to do."""
    blameless = getattr(error, "fatal", False) or isinstance(error, StoreError) or not isinstance(error, Exception)
    # If the model has just served other traces, and never this one, that is no outage.
    poison = batch[0].attempts >= (ALONE_FROM if just_served else MOST_ATTEMPTS - 1)
    held = jobs.held(tx, batch)  # a commit that seemed to fail may have finished them
    if blameless:
        jobs.put_back(tx, held, problem)
    elif poison or not isinstance(error, AfterwitError):
        return _set_aside(tx, held, problem, done, alone=len(batch) == 1)
    else:
        jobs.move(tx, held, "pending", problem)
    done.problem, done.interrupted = problem, True
    return []


def _plan(tx: Transaction, most: int | None) -> deque[list[Job]]:
    """Those that were tried least go first, so that no trace can hold up the rest."""
    lapsed = ids.ago(LEASE)
    jobs.move(tx, [job for job in jobs.of_kind(tx, REFLECT, "running") if job.updated_at < lapsed], "pending")
    waiting = jobs.least_tried(tx, REFLECT, most)
    plan: deque[list[Job]] = deque()
    for attempts, alike in groupby(waiting, lambda job: job.attempts):
        while batch := list(islice(alike, BATCH if attempts < ALONE_FROM else 1)):
            plan.append(batch)
    return plan


def _claim(run: Run, wanted: Sequence[Job]) -> tuple[list[Job], list[Job]]:
    """Those that no other process has taken or erased meanwhile, and those left for a batch of their own.

    Trusted traces never share a prompt with others, whose text could then steer what goes live.
    """
    with run.workspace.store.write() as tx:
        free = [job for job in jobs.as_now(tx, wanted) if job.status == "pending"]
        doubted = _untrusted(tx, free)
        batch = [job for job in free if job.episode_id not in doubted] or free
        jobs.move(tx, batch, "running")
    return batch, [job for job in free if job not in batch]


def _untrusted(tx: Transaction, batch: Sequence[Job]) -> set[str]:
    outputs = episodes.latest_outputs(tx, [str(job.episode_id) for job in batch])
    return {episode.id for episode in episodes.get(tx, outputs) if not trust.trusts(episode, outputs[episode.id])}


def _set_aside(
    tx: Transaction, failed: Sequence[Job], problem: str | None, done: Reflected, *, alone: bool
) -> list[list[Job]]:
    """Traces that failed together are returned to be tried singly, since only one may be to blame."""
    jobs.move(tx, failed, "failed" if alone else "pending", problem)
    if alone and failed:
        done.failed, done.problem = done.failed + 1, problem
    return [] if alone else [[job] for job in failed]


async def _learn(run: Run, batch: list[Job], done: Reflected) -> list[list[Job]]:
    """Returns the batches that are still to do."""
    store = run.workspace.store
    with store.read() as tx:
        erasures = projects.state(tx).erasures
        results, domains = _results(tx, [str(job.episode_id) for job in batch])
        trusted, outputs = not _untrusted(tx, batch), episodes.latest_outputs(tx, results).values()
        trial = run.settings.autopilot and not any(each.details.get(trust.UNTRUSTED) for each in outputs)
        rejected = playbook.rejected(tx, before=ids.now())
    episode_of = {id(result): key for key, result in results.items()}
    teacher = run.teacher(Task(), [result.case for result in results.values()], rejected, "trace", batch[0].id)
    teacher = replace(teacher, reflect=TraceReflector(run.client("reflector"), run.settings.rule_tokens))
    reflections, curation = await teacher(list(results.values()), run.playbook()[1], lambda r: episode_of[id(r)])
    studied = {episode_of[id(result)] for each in reflections for result in each.results}
    root = anchoring.root_of(run.workspace)
    changes = [_placed(change, domains, root) for change in curation.changes]
    changes = changes if trusted else [_traced(change, studied) for change in changes]
    with store.write() as tx:
        # What the model wrote may hold what has just been erased, or what another process has learned meanwhile.
        if projects.state(tx).erasures != erasures or jobs.held(tx, batch) != batch:
            jobs.put_back(tx, batch, None)
            return [batch]
        changes = trust.admitted(tx, trust.as_candidates(changes) if trial else changes, trusted=trusted and not trial)
        published = playbook.publish(tx, changes, "learn")
        votes = [vote for each in reflections for vote in _blame(each, episode_of)] if trusted else []
        feedback.append(tx, votes)
        retired = retire_harmful(tx, [rule for vote in votes for rule in vote.harmful])
        failed = [job for job in batch if job.episode_id not in studied]
        jobs.move(tx, [job for job in batch if job not in failed], "done")
        problem = run.redact(curation.failures[-1]) if curation.failures else None
        again = _set_aside(tx, failed, problem, done, alone=len(batch) == 1)
    run.embedder.save()
    done.traces += len(batch) - len(failed)
    done.changes += [change for change in changes if {x.id for x in change.after} & {x.id for x in published.written}]
    done.changes += [Change((rule,)) for rule in retired]
    done.rejected += curation.rejected
    return again


def _blame(reflection: Reflection, episode_of: Mapping[int, str]) -> list[Feedback]:
    """Each blamed rule gets one vote, on the first failure that was shown it."""
    votes, left = [], reflection.blamed
    for result in reflection.results:
        shown = {rule.id for rule in suspects(result)}
        guilty = tuple(rule for rule in left if rule.id in shown)
        left = tuple(rule for rule in left if rule.id not in shown)
        votes += credit.blame(replace(reflection, blamed=guilty), episode_of[id(result)])
    return votes


def _results(tx: Transaction, wanted: Sequence[str]) -> tuple[dict[str, Result], dict[str, str | None]]:
    outputs, said = episodes.latest_outputs(tx, wanted), feedback.given(tx, wanted)
    results, domains = {}, {}
    for episode in episodes.get(tx, wanted):
        output = outputs[episode.id]
        last = {item.key: item for item in said[episode.id]}.get(OUTCOME, Feedback(episode=episode.id))
        served = tuple(lessons.current(tx, [*(item.lesson for item in episode.served), *last.shown, *last.applied]))
        told = [output.details.get("task") or episode.input, output.text, output.steps, last.comment]
        task, text, steps, comment = with_texts(told, partial(_unquoted, served))
        results[episode.id] = Result(
            Case(task), Context(retrieved=served), Answer(text, steps=steps), score=last.score, comment=comment
        )
        domains[episode.id] = output.details.get("domain")
    return results, domains


def _unquoted(served: Sequence[Lesson], text: str) -> str:
    """A caller may have put lessons into its prompt without our marks."""
    for lesson in served:
        text = text.replace(lesson.content, "[a current rule]") if lesson.kind == "rule" else text
    return text


def _traced(change: Change, studied: set[str]) -> Change:
    """An edit names the traces behind it, so that erasing an end user reaches what was proposed from their text."""
    first = change.after[0]
    own = tuple(key for key in first.episodes if key in studied) or tuple(sorted(studied))
    return Change((replace(first, episodes=own), *change.after[1:]), change.before)


def _placed(change: Change, domains: dict[str, str | None], root: Path | None) -> Change:
    """A new lesson is tied to the files that it names, and takes the domain of its traces if they agree on one."""
    rule = change.after[0]
    if rule.status != "retired" and all(old.id != rule.id for old in change.before):
        named = {domains.get(key) for key in rule.episodes}
        rule = anchoring.anchored(replace(rule, domain=named.pop() if len(named) == 1 else None), root)
        return Change((rule, *change.after[1:]), change.before)
    return change
