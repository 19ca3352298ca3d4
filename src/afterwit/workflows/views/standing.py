"""How a project stands: the size and worth of its playbook, and the work that waits."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from afterwit.core.credit import TIER_WEIGHTS, Credit
from afterwit.core.patterns import Pattern
from afterwit.core.task import Task
from afterwit.store import Transaction, census, feedback, projects
from afterwit.store.census import JobGroup
from afterwit.workflows.memory.traces import REFLECT
from afterwit.workflows.playbook.browse import live_patterns
from afterwit.workflows.workspace import Workspace

MOST_LISTED = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Size:
    """Of the live version. Only `pending` and `retired` count lessons that are not served."""

    version: int
    rules: int
    examples: int
    pinned: int
    pending: int
    retired: int
    by_section: dict[str, int]
    by_domain: dict[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Worth:
    total: Credit
    rewarded: int
    at_risk: int
    worst: list[Pattern]
    """The first few of those at risk, the lowest reward first."""

    def tier(self, name: str) -> tuple[int, int]:
        """Its successes and failures."""
        return getattr(self.total, f"n_{name}_pos"), getattr(self.total, f"n_{name}_neg")


@dataclass(frozen=True, slots=True, kw_only=True)
class Backlog:
    traces: list[JobGroup]
    """Those not yet reflected on, with the reason."""
    runs: list[JobGroup]

    def count(self, status: str) -> int:
        return sum(group.size for group in self.traces if group.status == status)


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    project: str
    org: str
    model: str | None
    task: Task | None
    size: Size
    worth: Worth
    episodes: dict[str, int]
    """By the door that they came through."""
    backlog: Backlog

    def to_dict(self) -> dict[str, Any]:
        worth, backlog = self.worth, self.backlog
        playbook = asdict(self.size) | {
            "total_patterns": self.size.rules + self.size.examples,
            "helpful_total": worth.total.helpful,
            "harmful_total": worth.total.harmful,
            "cumulative_reward_total": worth.total.reward,
            **{f"{name}_total": sum(worth.tier(name)) for name in TIER_WEIGHTS},
            "patterns_with_v15_reward": worth.rewarded,
            "at_risk_count": worth.at_risk,
            "at_risk": [pattern.to_dict() for pattern in worth.worst],
        }
        return {
            "project": self.project,
            "org": self.org,
            "model": self.model,
            "task": self.task and asdict(self.task),
            "playbook": playbook,
            "episodes": self.episodes,
            "traces": {
                "waiting": backlog.count("pending"),
                "running": backlog.count("running"),
                "failed": backlog.count("failed"),
                "reasons": [_group(group) for group in backlog.traces],
            },
            "unfinished_runs": [{"kind": group.kind} | _group(group) for group in backlog.runs],
        }


def standing(workspace: Workspace) -> Standing:
    model = workspace.settings().model
    with workspace.write_with_spool():
        pass  # so that every search is counted, without holding up writers while we count
    with workspace.store.read() as tx:
        outlines = census.outlines(tx)
        live = [item for item in outlines if item.status == "live"]
        examples, statuses = sum(item.example for item in live), Counter(item.status for item in outlines)
        size = Size(
            version=projects.state(tx).live_version,
            rules=len(live) - examples,
            examples=examples,
            pinned=sum(item.pinned for item in live),
            pending=statuses["pending"],
            retired=statuses["retired"],
            by_section=dict(Counter(item.section for item in live).most_common()),
            by_domain=dict(Counter(item.domain for item in live if item.domain).most_common()),
        )
        task, worth, episodes = projects.task(tx), _worth(tx, [item.id for item in live]), census.episodes_by_source(tx)
    return Standing(
        project=workspace.scope.project,
        org=workspace.scope.org,
        model=model if model is None or isinstance(model, str) else model.name,
        task=task,
        size=size,
        worth=worth,
        episodes=episodes,
        backlog=backlog(workspace),
    )


def backlog(workspace: Workspace) -> Backlog:
    chosen = workspace.settings()
    unread = None if chosen.reflector_model or chosen.model else "No model is set."
    with workspace.store.read() as tx:
        groups = census.unfinished_jobs(tx)
    return Backlog(
        traces=[
            group._replace(error=group.error or unread) if group.status == "pending" else group
            for group in groups
            if group.kind == REFLECT
        ],
        runs=[group for group in groups if group.kind != REFLECT],
    )


def _worth(tx: Transaction, live: list[str]) -> Worth:
    counted = feedback.credit(tx)
    credit = {key: counted[key] for key in live if key in counted}
    total = {name: sum(getattr(each, name) for each in credit.values()) for name in Credit.__dataclass_fields__}
    at_risk = sorted((key for key in credit if credit[key].at_risk), key=lambda key: credit[key].reward)
    return Worth(
        total=Credit(**total),
        rewarded=sum(each != Credit() for each in credit.values()),
        at_risk=len(at_risk),
        worst=live_patterns(tx, at_risk[:MOST_LISTED]),
    )


def _group(group: JobGroup) -> dict[str, Any]:
    return {"status": group.status, "count": group.size, "reason": group.error, "updated_at": group.updated_at}
