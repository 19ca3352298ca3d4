"""Taking a coding agent's tasks into the store: episodes, outcomes, lessons that need no model, and reflection jobs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path

from afterwit.coding import lessons as taught
from afterwit.coding import outcome, tools
from afterwit.coding.corrections import corrections, verdict
from afterwit.coding.failures import failed, fixes
from afterwit.coding.tasks import MOST_STEPS, Step, Task
from afterwit.core import ids
from afterwit.core.episodes import Episode, kept_session
from afterwit.core.injection import without_injected
from afterwit.core.lessons import Change, Lesson
from afterwit.redaction import Redactor
from afterwit.store import Transaction, episodes, lessons, playbook, projects
from afterwit.workflows.experiments.impact import retire_if_due
from afterwit.workflows.memory import traces
from afterwit.workflows.memory.outcomes import Outcome, record_within
from afterwit.workflows.playbook import anchoring, superseding, trust
from afterwit.workflows.workspace import Workspace

CODING = "coding"
"""In an output's details: the task's host, mistakes, injected tokens and denied calls."""


@dataclass(frozen=True, slots=True)
class Taken:
    new: int
    """The tasks that the store did not have."""
    lessons: list[Lesson]
    """Those that were added or revised, each as it now stands."""


def take_in(workspace: Workspace, tasks: Sequence[Task], *, reflect: bool = True, trusted: bool = True) -> Taken:
    """Give them oldest first. A task may come again, with more steps or with its reply, and counts once.

    With `reflect`, those in which something went wrong are queued for a model.
    Unless the prompts are `trusted` to be a teammate's own words, their corrections wait for review.
    """
    redact, root = workspace.redactor(traffic=True), anchoring.root_of(workspace)
    ready = [task for task in (redacted(task, redact) for task in tasks) if task.prompt]
    written: dict[str, Lesson] = {}
    new, before = 0, workspace.state().feedback_clock
    with workspace.write_with_spool() as tx:
        hooked = cache(partial(_hooked_prompts, tx))
        for task in ready:
            if not task.hooked and task.prompt in hooked(task.session):
                continue
            episode = _episode(tx, task, redact)
            held = episodes.latest_outputs(tx, [episode.id]).get(episode.id)
            known = held.details.get(CODING) if held else None
            if known and known["hooked"] and not task.hooked:
                continue
            new += not known
            _record(tx, task, episode, redact, reflect=reflect)
            for changes in _teach(tx, task, episode.id, known["mistakes"] if known else (), root):
                changes = changes if trusted else trust.admitted(tx, changes, trusted=False)
                written |= {lesson.id: lesson for lesson in playbook.publish(tx, changes, "coding").written}
    retire_if_due(workspace, before)
    return Taken(new, list(written.values()))


def redacted(task: Task, redact: Redactor) -> Task:
    def clean(text: str, most: int = tools.KEPT_LENGTH) -> str:
        return text and tools.ends(redact(without_injected(tools.ends(text, tools.MOST_TEXT_LENGTH))).strip(), most)

    def step(raw: Step) -> Step:
        return replace(raw, command=clean(raw.command), paths=tuple(map(clean, raw.paths)), output=clean(raw.output))

    return replace(
        task,
        prompt=clean(task.prompt, tools.MOST_TEXT_LENGTH),
        steps=tuple(map(step, task.steps[-MOST_STEPS:])),
        answer=clean(task.answer),
        reply=task.reply and clean(task.reply, tools.MOST_TEXT_LENGTH),
    )


def _hooked_prompts(tx: Transaction, session: str) -> set[str]:
    """A transcript may name its prompts otherwise than the hooks did, so they are known by their text."""
    return {episode.input for episode in episodes.get(tx, episodes.in_session(tx, session))}


def _episode(tx: Transaction, task: Task, redact: Redactor) -> Episode:
    own = ids.uuid(CODING, task.host, task.session, task.key, task.prompt)
    for episode in episodes.get(tx, filter(None, (task.retrieval, own))):
        return episode
    version, session = projects.state(tx).live_version, kept_session(task.session, redact)
    episode = Episode(id=own, input=task.prompt, source="trace", version=version, session=session, created_at=task.at)
    episodes.append(tx, [episode])
    return episode


def _record(tx: Transaction, task: Task, episode: Episode, redact: Redactor, *, reflect: bool) -> None:
    success, mistakes, shown = outcome.succeeded(task), outcome.mistakes(task), lessons.current(tx, task.shown)
    reply = task.reply or ""
    corrected = bool(corrections(reply, follows=True))
    said = {"host": task.host, "mistakes": mistakes, "tokens": task.tokens, "denied": task.denied}
    result = Outcome(
        score=None if success is None else float(success),
        output=task.answer,
        comment=reply if corrected or verdict(reply, task.answer) is False else "",  # whole, for `erase` to know it
        steps=[{name: value for name, value in asdict(step).items() if value or value is False} for step in task.steps],
        applied=outcome.used(task, shown),
        shown=[lesson.id for lesson in shown],
        details={CODING: said | {"hooked": task.hooked}},
    )
    trace = traces.Trace(task=task.prompt, outcome=result, retrieval=episode.id, untrusted=task.untrusted)
    trace = traces.cleaned(trace, redact)
    if reflect and (success is False or corrected or any(map(failed, task.steps))):
        traces.store_within(tx, trace)
    else:
        record_within(tx, episode, trace.outcome)


def _teach(
    tx: Transaction, task: Task, episode: str, counted: Sequence[str], root: Path | None
) -> Iterator[list[Change]]:
    """Each list is published before the next is made, since the next may depend on it."""
    for correction in corrections(task.prompt, follows=task.follows):
        new = anchoring.anchored(taught.of_correction(correction, task, episode), root)
        if new.details["mistake"] not in counted:
            held = _held(tx, new)
            if change := _repeated(held, new) if held else Change((new,)):
                yield superseding.with_superseded(tx, [change])  # the user's own words are trusted
    for correction in corrections(task.reply or "", follows=True):
        held = _held(tx, taught.of_correction(correction, task, episode))
        if held and (change := taught.as_guard(held, task, episode)):
            yield [change]
    for fix in fixes(task.steps):
        new = anchoring.anchored(taught.of_fix(fix, task, episode), root)
        if not lessons.history(tx, new.id) and not _has_fix(tx, new, trusted=not task.untrusted):
            yield trust.admitted(tx, [Change((new,))], trusted=not task.untrusted)


def _repeated(held: Lesson, new: Lesson) -> Change | None:
    """A remark that the user has rejected as a rule is not offered again."""
    return None if new.status == "pending" and held.details.get(trust.REJECTED) else taught.said_again(held, new)


def _held(tx: Transaction, new: Lesson) -> Lesson | None:
    """The lesson for the same correction, which the user may also have added by hand."""
    same = [*lessons.current(tx, [new.id]), *lessons.with_keys(tx, [new.key])]
    return min(same, key=lambda lesson: lesson.status == "retired", default=None)


def _has_fix(tx: Transaction, new: Lesson, *, trusted: bool) -> bool:
    """One fix for an error is enough, but one that waits for review must not keep out one that need not."""
    taken = ("live",) if trusted and new.status == "live" else ("live", "pending")
    known = lessons.marked(tx, "mistake")
    return any(old.status in taken and old.details.get("mistake") == new.details["mistake"] for old in known)
