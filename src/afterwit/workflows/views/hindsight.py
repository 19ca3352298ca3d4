"""Looking back at traces: what was served, how it went, and what was learned."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

from afterwit.core import ids
from afterwit.core.calls import duration, milliseconds
from afterwit.core.credit import earned
from afterwit.core.episodes import Episode, Feedback, Output
from afterwit.core.errors import InputError, NotFoundError
from afterwit.core.lessons import Lesson
from afterwit.core.patterns import Credited, fields_of
from afterwit.store import Transaction, episodes, feedback, lessons, traces
from afterwit.store.traces import STATUSES, Filter, Found
from afterwit.workflows.memory.outcomes import require
from afterwit.workflows.memory.traces import REFLECT
from afterwit.workflows.workspace import Workspace

MOST_PER_PAGE = 200
Moment = str | date | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    id: str
    task: str
    status: str
    """success, failure or unknown."""
    timestamp: str
    """When the task first reached the store: its first search, or else its report."""
    project_id: str
    source: str
    session_id: str | None
    step_count: int
    duration_ms: int | None


@dataclass(frozen=True, slots=True)
class Page:
    traces: list[Summary]
    next_cursor: str | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"total": None}


@dataclass(frozen=True, slots=True)
class Link:
    """A lesson that had a part in a trace, as it is now, and the tier that it earned there."""

    lesson: Credited
    tier: str | None
    applied: bool

    def to_dict(self) -> dict[str, Any]:
        part = {"helpful_score": round(self.lesson.credit.helpful), "tier": self.tier, "applied": self.applied}
        return self.lesson.to_dict() | part


@dataclass(frozen=True, slots=True, kw_only=True)
class Detail:
    summary: Summary
    version: int
    output: str
    comment: str
    steps: list[dict[str, Any]]
    metadata: Mapping[str, Any]
    feedback: list[Feedback]
    """The latest under each key."""
    served: list[Link]
    missing: int
    """Lessons that were served, and have been erased since."""
    learned: list[Lesson]
    """The revisions that came of it."""
    reflection: str | None
    """pending, running, failed or done; None if it was never queued."""
    problem: str | None

    def to_dict(self) -> dict[str, Any]:
        meta = {"requested": len(self.served) + self.missing, "resolved": len(self.served)}
        return asdict(self.summary) | {
            "version": self.version,
            "trajectory": self.steps,
            "output": self.output,
            "summary": self.metadata.get("summary"),
            "error": (self.comment or None) if self.summary.status == "failure" else None,
            "metadata": self.metadata,
            "feedback": [asdict(item) for item in self.feedback],
            "linked_patterns": [link.to_dict() for link in self.served],
            "linked_patterns_meta": meta | ({"missing_reason": "erased"} if self.missing else {}),
            "learned": [fields_of(lesson) for lesson in self.learned],
            "reflection": {"status": self.reflection, "problem": self.problem},
        }


def page(workspace: Workspace, wanted: Filter, start: Moment, end: Moment, limit: int, cursor: str | None) -> Page:
    if not 1 <= limit <= MOST_PER_PAGE:
        raise InputError(f"A page has 1 to {MOST_PER_PAGE} traces, not {limit}.")
    if wanted.status not in (None, *STATUSES):
        raise InputError(f"The status must be one of {', '.join(STATUSES)}, not {wanted.status!r}.")
    wanted = replace(wanted, start=_time(start, past=False), before=_time(end, past=True))
    with workspace.store.read() as tx:
        found = traces.page(tx, wanted, limit + 1, _place(cursor) if cursor else None)
        return _page(workspace, tx, found, limit)


def every(workspace: Workspace, wanted: Filter, limit: int, cursor: str | None) -> Page:
    """Episodes of all kinds, also searches that nobody has reported on."""
    with workspace.store.read() as tx:
        return _page(workspace, tx, traces.every(tx, wanted, limit + 1, _place(cursor) if cursor else None), limit)


def _page(workspace: Workspace, tx: Transaction, found: Sequence[Found], limit: int) -> Page:
    held = {episode.id: episode for episode in episodes.get(tx, (item.id for item in found[:limit]))}
    # One at a time, since a trace's steps may take megabytes.
    listed = [_summary(workspace, item, held[item.id], _output(tx, item.id)) for item in found[:limit]]
    return Page(listed, _cursor(found[limit - 1]) if len(found) > limit else None)


def detail(
    workspace: Workspace,
    episode_id: str,
    *,
    untraced: bool = False,
    taught: Callable[[Transaction, str], Iterable[str]] = traces.revised_from,
) -> Detail:
    """The id of any search of a task leads to the task's trace. With `untraced`, a search that has none will do."""
    with workspace.write_with_spool() as tx:
        episode = require(tx, episode_id)
    with workspace.store.read() as tx:
        output = _output(tx, episode.id)
        followed = {episode.id}
        while output.part_of and output.part_of not in followed:
            followed.add(output.part_of)
            episode, output = require(tx, output.part_of), _output(tx, output.part_of)
        found = (traces.every if untraced else traces.page)(tx, Filter(id=episode.id), 1)
        if not found:
            raise NotFoundError(f"{episode.id} is a search with no trace yet. Report one with `afterwit learn`.")
        said = list({item.key: item for item in feedback.given(tx, [episode.id])[episode.id]}.values())
        served, missing = _links(tx, episode, said)
        revisions = (each for key in taught(tx, episode.id) for each in lessons.history(tx, key))
        reflection, problem = traces.reflection(tx, REFLECT, episode.id) or (None, None)
        return Detail(
            summary=_summary(workspace, found[0], episode, output),
            version=episode.version,
            output=output.text,
            comment="\n".join(item.comment for item in said if item.comment),
            steps=[_step(number, step) for number, step in enumerate(output.steps, 1)],
            metadata={name: value for name, value in {**episode.details, **output.details}.items() if name != "task"},
            feedback=said,
            served=served,
            missing=missing,
            learned=[revision for revision in revisions if episode.id in revision.episodes],
            reflection=reflection,
            problem=problem,
        )


def _output(tx: Transaction, episode: str) -> Output:
    return episodes.latest_outputs(tx, [episode]).get(episode) or Output(episode=episode)


def _summary(workspace: Workspace, found: Found, episode: Episode, output: Output) -> Summary:
    return Summary(
        id=episode.id,
        task=output.details.get("task") or episode.input,
        status=found.status,
        timestamp=episode.created_at,
        project_id=workspace.scope.project_id,
        source=episode.source,
        session_id=episode.session,
        step_count=len(output.steps),
        duration_ms=_duration(output.steps),
    )


def _links(tx: Transaction, episode: Episode, said: Sequence[Feedback]) -> tuple[list[Link], int]:
    shown = [serving.lesson for serving in episode.served]
    applied = [key for item in said for key in item.applied]
    others = [key for item in said for key in (*item.shown, *item.helpful, *item.harmful)]
    wanted = list(dict.fromkeys([*shown, *applied, *others]))
    held = {lesson.id: lesson for lesson in lessons.current(tx, wanted)}
    held |= {key: last for key in wanted if key not in held for last in lessons.history(tx, key)[-1:]}
    credit = feedback.credit(tx, held)
    tiers = {key: counter.split("_")[1] for key, counter in earned(shown, said).items()}
    links = [
        Link(Credited(**fields_of(held[key]), credit=credit[key]), tiers.get(key), key in applied)
        for key in wanted
        if key in held
    ]
    return links, len(wanted) - len(links)


def _step(number: int, step: Any) -> dict[str, Any]:
    """Any JSON value may be written as a step, but readers expect each to have a number and an action."""
    if isinstance(step, dict):
        return {"step": number, "action": step.get("tool") or ""} | step
    return {"step": number, "action": step if isinstance(step, str) else json.dumps(step, ensure_ascii=False)}


def _duration(steps: Sequence[Any]) -> int | None:
    """From the first start to the last end, or else the sum of the steps' own durations."""

    def times(name: str) -> list[float]:
        given = (milliseconds(step, name) for step in steps if isinstance(step, dict))
        return [time for time in given if time is not None]

    starts, ends = times("start_ms"), times("end_ms")
    durations = [took for step in steps if isinstance(step, dict) and (took := duration(step)) is not None]
    return round(max(ends) - min(starts)) if starts and ends else round(sum(durations)) if durations else None


def _time(moment: Moment, *, past: bool) -> str | None:
    """As times are stored. With `past`, the first instant after the moment, which for a date is the next day."""
    if moment is None:
        return None
    text = moment if isinstance(moment, str) else moment.isoformat()
    try:
        time = datetime.fromisoformat(text)
        time += past * (timedelta(days=1) if len(text) <= len("2026-01-31") else timedelta(microseconds=1))
        return ids.stamp(time.replace(tzinfo=time.tzinfo or UTC))
    except (ValueError, OverflowError):
        raise InputError(f"'{text}' is not a time. Write it like 2026-01-31 or 2026-01-31T09:00.") from None


def _cursor(last: Found) -> str:
    return urlsafe_b64encode(f"{last.created_at} {last.id}".encode()).decode()


def _place(cursor: str) -> tuple[str, str]:
    try:
        time, key = urlsafe_b64decode(cursor).decode().split(" ")
        datetime.fromisoformat(time)
    except ValueError:
        raise InputError("That cursor did not come from a list of traces.") from None
    return time, key
