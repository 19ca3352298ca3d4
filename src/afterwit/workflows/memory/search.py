"""Searching the playbook, and logging what was shown so that feedback can find it."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING, Any

from afterwit.coldstart import spool
from afterwit.core import ids
from afterwit.core.episodes import Episode, Serving, kept_session, user_key
from afterwit.core.injection import marked, without_injected
from afterwit.core.lessons import Lesson
from afterwit.core.text import estimate_tokens
from afterwit.impact.withholding import Lots
from afterwit.recall import Index, graph
from afterwit.recall.codes import codes
from afterwit.recall.context import render
from afterwit.recall.search import Hit, Query, pinned_beside
from afterwit.recall.search import search as find
from afterwit.settings import Settings
from afterwit.workflows.workspace import Workspace

if TYPE_CHECKING:
    from afterwit.workflows.experiments.arms import Drawn

FRAME_TOKENS = 20
PINNED = "pinned"
"""In an episode's details: rules that came without being found, and so earn no credit for being shown."""
DRAIN_SUFFIX = "00"
"""One search in 256 empties the spool, in case nothing else ever writes."""


@dataclass(frozen=True, slots=True)
class Search:
    text: str
    section: str | None
    domains: Sequence[str]
    blocked_domains: Sequence[str]
    intent: str | None
    settings: Mapping[str, Any]
    """For this search alone: top_k, threshold, recall_tokens, exploration_rate."""
    rules_only: bool = False


@dataclass(frozen=True, slots=True)
class Neighbour:
    id: str
    reward: float


@dataclass(frozen=True, slots=True)
class Recalled:
    id: str
    """The episode, to pass to `record`."""
    lessons: list[Hit]
    neighbours: list[Neighbour] | None
    version: int
    query: Query
    playbook_tokens: int
    offline: bool = False
    """Served from this machine's copy, because the server was out of reach."""
    pinned: list[Lesson] = field(default_factory=list)
    """Pinned rules that the search did not find. They are in `text` all the same."""

    @property
    def text(self) -> str:
        """For a prompt. It is marked, so that a trace which holds it does not teach it again."""
        return text_of([*self.pinned, *self.lessons])

    def log_id(self, lesson: str) -> int:
        return ids.log_id(self.id, lesson)

    def to_dict(self) -> dict[str, Any]:
        patterns = [hit.to_dict() for hit in self.lessons]
        for rank, pattern in enumerate(patterns, 1):
            log = {"retrieval_id": self.id, "retrieval_log_id": self.log_id(pattern["id"])}
            pattern["match_factors"] |= log | {"bandit_rank": rank}
        domains = [hit.domain for hit in self.lessons if hit.domain]
        tokens = estimate_tokens(self.text)
        reply = {
            "similar_patterns": patterns,
            "count": len(patterns),
            "retrieval_id": self.id,
            "threshold": self.query.threshold,
            "top_k": self.query.limit,
            "version": self.version,
            "offline": self.offline,
            "domains_summary": {name: domains.count(name) for name in domains},
            "tokens_in_response": tokens,
            "metadata": {
                "tokens_in_response": tokens,
                "tokens_saved_vs_full_playbook": max(0, self.playbook_tokens - tokens),
            },
        }
        if self.neighbours is None:
            return reply
        stubs = [{"pattern_id": item.id, "cumulative_reward": item.reward, "cached": True} for item in self.neighbours]
        return reply | {"expanded": stubs}


def look_up(workspace: Workspace, search: Search) -> list[Hit]:
    """No exploring, and nothing logged."""
    query, _, index = _prepare(workspace, workspace.settings(search.settings), search, explore=False)
    return find(index, query, Random(0))


def plainly(index: Index, chosen: Settings, text: str) -> list[Lesson]:
    """What a recall with no options would show from this index."""
    query = _query(chosen, Search(text, None, (), (), None, {}), explore=False)
    hits = find(index, query, Random(0))
    return [*pinned_beside(index, query, hits, chosen.rule_tokens), *hits]


def text_of(lessons: Sequence[Lesson]) -> str:
    return marked(render(lessons))


def recall(
    workspace: Workspace,
    search: Search,
    *,
    explore: bool,
    expand: bool,
    session: str | None,
    user: str | None,
    random: Random | None = None,
) -> Recalled:
    chosen, random = workspace.settings(search.settings), random or Random()
    query, version, index = _prepare(workspace, chosen, search, explore=explore)
    episode = Episode(
        input=query.text,
        source="recall",
        version=version,
        session=kept_session(session, workspace.redactor(chosen, traffic=True)),
        user=user_key(user),
        details={"intent": query.intent} if query.intent else {},
    )
    drawn = lots(workspace, chosen, session, random)
    if trial := _trial(workspace, chosen, episode):
        treated, enrols = trial.arm.treated, True
        tried = workspace.playbook(chosen, trial.candidate)[1] if treated or trial.affected_only else index
        if trial.affected_only:  # with the same luck on both sides, so that it cannot depend on the arm
            enrols = len({render(_shown(find(side, query, copy(random)), drawn)) for side in (index, tried)}) > 1
        version, index = (trial.candidate, tried) if treated else (version, index)
        episode = replace(episode, arm=trial.arm._replace(enrols=enrols))
    selected = find(index, query, random)
    hits = _shown(selected, drawn)
    served = tuple(Serving(hit.id, hit.factors.probability * (drawn.chance(hit) if drawn else 1)) for hit in hits)
    holdout = drawn.holdout(selected) if drawn else None
    pinned = pinned_beside(index, query, hits, chosen.rule_tokens)
    details = {**episode.details, PINNED: [rule.id for rule in pinned]} if pinned else episode.details
    _log(workspace, replace(episode, version=version, served=served, holdout=holdout, details=details))
    neighbours = _neighbours(index, hits, drawn) if expand else None
    return Recalled(episode.id, hits, neighbours, version, query, int(index.traits["tokens"].sum()), pinned=pinned)


def lots(workspace: Workspace, chosen: Settings, session: str | None, random: Random) -> Lots | None:
    """None unless measuring is on. Whatever else shows lessons to a session must leave out what these withhold."""
    if not chosen.measure:
        return None
    return Lots(chosen.holdout_rate, (workspace.scope.project_id, session or random.getrandbits(128)))


def _shown(selected: Sequence[Hit], drawn: Lots | None) -> list[Hit]:
    """A withheld lesson's slot stays empty. Filling it would measure the lesson against its runner-up."""
    return [hit for hit in selected if not (drawn and drawn.withholds(hit))]


def _trial(workspace: Workspace, chosen: Settings, episode: Episode) -> "Drawn | None":
    if not (experiment := workspace.state().experiment):
        return None
    from afterwit.workflows.experiments import arms

    return arms.draw(workspace, experiment, episode, autopilot=chosen.autopilot)


def _prepare(workspace: Workspace, chosen: Settings, search: Search, *, explore: bool) -> tuple[Query, int, Index]:
    query = _query(chosen, search, explore=explore)
    text = workspace.redactor(chosen, traffic=True)(without_injected(search.text) or search.text)
    return replace(query, text=text.strip()), *workspace.playbook(chosen)


def _query(chosen: Settings, search: Search, *, explore: bool) -> Query:
    return Query(
        text=search.text,
        limit=chosen.top_k,
        threshold=chosen.threshold,
        tokens=chosen.recall_tokens - FRAME_TOKENS,
        section=search.section,
        domains=_names(search.domains),
        blocked_domains=_names(search.blocked_domains),
        intent=search.intent,
        rules_only=search.rules_only,
        exploration_rate=chosen.exploration_rate if explore else None,
    )


def _names(given: Sequence[str]) -> tuple[str, ...]:
    """A list, or one text with commas."""
    names = given.split(",") if isinstance(given, str) else given
    return tuple(filter(None, (name.strip() for name in names)))


def _neighbours(index: Index, hits: Sequence[Hit], drawn: Lots | None) -> list[Neighbour]:
    rows = index.rows_of(codes(hit.id for hit in hits))[0]
    near = ((index.lessons[row], index.credit(row)) for row in graph.within_two_hops(index, rows))
    return [Neighbour(lesson.id, credit.reward) for lesson, credit in near if not (drawn and drawn.withholds(lesson))]


def _log(workspace: Workspace, episode: Episode) -> None:
    if isinstance(workspace.database, str):  # feedback may come from a machine that cannot see our spool
        from afterwit.workflows.experiments import arms

        with workspace.store.write() as tx:
            arms.admit(tx, [episode])
        return
    spool.append(workspace.folder / "spool", episode)
    if episode.id.endswith(DRAIN_SUFFIX):
        with workspace.write_with_spool():
            pass
