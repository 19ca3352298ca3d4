"""The story behind one answer: the prompt, the lessons, the model and the tool calls."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from afterwit.core.calls import call_in
from afterwit.core.episodes import Episode, Feedback, Output
from afterwit.core.errors import NotFoundError
from afterwit.prompts import render
from afterwit.store import Transaction, episodes, exposures, feedback, lessons, prompts
from afterwit.workflows.memory.search import PINNED
from afterwit.workflows.prompts.serving import SOURCE
from afterwit.workflows.workspace import Workspace

Heads = Callable[[int, Collection[str]], Mapping[str, int]]
"""The revision of each of these lessons in a version, from a caller who has that at hand."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PromptUsed:
    episode: str
    slug: str
    version: int
    text: str
    """As it was rendered, less the secrets and personal data in its variables."""
    experiment: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonUsed:
    id: str
    content: str | None
    """As it read then. None if it has been erased."""
    answer: str | None
    revision: int | None
    probability: float | None
    """The chance that it had of being shown. None if it was withheld, or came in another way than a search."""
    withheld: bool
    applied: bool
    changed: bool
    """It has been reworded or retired since."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchMade:
    episode: str
    query: str
    version: int
    experiment: str | None
    without_playbook: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolUse:
    tool: str
    failed: bool
    code: str
    duration_ms: float | None
    step: Any
    """As it was reported, with its arguments and its result."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Story:
    id: str
    key: str | None
    created_at: str
    input: str
    prompts: tuple[PromptUsed, ...]
    searches: tuple[SearchMade, ...]
    lessons: tuple[LessonUsed, ...]
    model: str | None
    """As it was reported with the outcome."""
    tool_calls: tuple[ToolUse, ...]
    other_steps: int
    output: str
    feedback: tuple[Feedback, ...]
    """The latest under each key."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def why(workspace: Workspace, name: str, heads_of: Heads | None = None) -> Story:
    """`name` is an episode's id, or the caller's own key for it."""
    with workspace.write_with_spool():
        pass
    with workspace.store.read() as tx:
        members = _members(tx, str(name))
        keys = [episode.id for episode in members]
        outputs, said = list(episodes.latest_outputs(tx, keys).values()), feedback.given(tx, keys)
        latest = tuple({item.key: item for key in keys for item in said[key]}.values())
        trials = episodes.experiments_of(tx, keys)
        served = tuple(_prompt(tx, each, trials.get(each.id)) for each in members if each.source == SOURCE)
        searches = [each for each in members if each.source != SOURCE]
        used = _lessons(tx, searches, [{item.key: item for item in said[key]} for key in keys], heads_of)
    steps = max((output.steps for output in outputs), key=len, default=())
    calls = tuple(
        ToolUse(tool=call.tool, failed=call.failed, code=call.code, duration_ms=call.duration_ms, step=step)
        for step in steps
        if (call := call_in(step))
    )
    return Story(
        id=members[0].id,
        key=members[0].session,
        created_at=members[0].created_at,
        input=_told(outputs, "task") or members[0].input,
        prompts=served,
        searches=tuple(_search(each, trials.get(each.id)) for each in searches),
        lessons=used,
        model=_told(outputs, "model"),
        tool_calls=calls,
        other_steps=len(steps) - len(calls),
        output=next((output.text for output in outputs if output.text), ""),
        feedback=latest,
    )


def _members(tx: Transaction, name: str) -> list[Episode]:
    """The searches of one task, and the prompts that were resolved under the same key. Oldest first."""
    found = episodes.get(tx, [name]) or episodes.get(tx, exposures.under_key(tx, name))
    if not found:
        raise NotFoundError(f"This project has no episode '{name}'. Give the id or the key of a recall or a resolve.")
    siblings = episodes.get(tx, exposures.under_key(tx, found[0].session)) if found[0].session else []
    own = found[0].details.get("prompt")
    named = [found[0].id, *(each.id for each in siblings if each.details.get("prompt") != own)]
    outputs = episodes.latest_outputs(tx, named)
    firsts = [outputs[key].part_of or key if key in outputs else key for key in named]
    return episodes.get(tx, [*firsts, *episodes.parts(tx, firsts)])


def _told(outputs: Sequence[Output], name: str) -> str | None:
    return next((str(output.details[name]) for output in outputs if output.details.get(name)), None)


def _prompt(tx: Transaction, episode: Episode, experiment: str | None) -> PromptUsed:
    served = prompts.version(tx, episode.details["prompt"], episode.details["prompt_version"])
    text = render(served.text, episode.details["variables"])
    return PromptUsed(episode=episode.id, slug=served.slug, version=served.number, text=text, experiment=experiment)


def _search(episode: Episode, experiment: str | None) -> SearchMade:
    whole = bool(episode.holdout and episode.holdout.whole)
    return SearchMade(
        episode=episode.id, query=episode.input, version=episode.version, experiment=experiment, without_playbook=whole
    )


def _lessons(
    tx: Transaction, searches: Sequence[Episode], said: Sequence[Mapping[str, Feedback]], heads_of: Heads | None
) -> tuple[LessonUsed, ...]:
    reports = [item for by_key in said for item in by_key.values()]
    applied = {key for item in reports for key in item.applied}
    chosen: dict[str, tuple[int, float | None, bool]] = {}
    for episode in searches:
        for serving in episode.served:
            chosen.setdefault(serving.lesson, (episode.version, serving.probability, False))
        pinned = episode.details.get(PINNED)
        for key in pinned if isinstance(pinned, list) else ():
            chosen.setdefault(str(key), (episode.version, 1.0, False))
    for key in sorted(applied.union(*(item.shown for item in reports))) if searches else ():
        chosen.setdefault(key, (searches[0].version, None, False))
    for episode in searches:
        for item in episode.holdout.lessons if episode.holdout else ():
            chosen.setdefault(item.lesson, (episode.version, None, item.withheld))
    heads = {
        number: heads_of(number, chosen) if heads_of else lessons.heads_of(tx, number)
        for number in {each[0] for each in chosen.values()}
    }
    now = {lesson.id: (lesson.content, lesson.answer, lesson.status) for lesson in lessons.current(tx, chosen)}
    used = []
    for key, (version, probability, withheld) in chosen.items():
        history = lessons.history(tx, key)
        then = next((each for each in history if each.version == heads[version].get(key)), next(iter(history), None))
        used.append(
            LessonUsed(
                id=key,
                content=then.content if then else None,
                answer=then.answer if then else None,
                revision=then.version if then else None,
                probability=probability,
                withheld=withheld,
                applied=key in applied,
                changed=then is None or now.get(key) != (then.content, then.answer, "live"),
            )
        )
    return tuple(used)
