"""`learn`: store traces, credit their lessons, and reflect on them if there is a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from afterwit.core.credit import TIER_WEIGHTS
from afterwit.exchange.traces import WrittenTrace
from afterwit.models import Usage
from afterwit.store import jobs
from afterwit.workflows.memory.outcomes import Outcome, Recorded, score_of
from afterwit.workflows.memory.reflect import Reflected, reflect
from afterwit.workflows.memory.traces import REFLECT, Trace, store_traces
from afterwit.workflows.runs import Run

_KEPT = {"timestamp", "agent_id", "agent_type", "parent_agent_id", "git", "summary"}


@dataclass(frozen=True, slots=True)
class Learned:
    recorded: Sequence[Recorded]
    reflected: Reflected
    waiting: int
    """Traces that are stored, and not yet reflected on."""
    usage: Usage

    @property
    def tier(self) -> str | None:
        """The highest that any lesson earned."""
        earned = {tier for item in self.recorded for tier in item.tiers.values()}
        return next((tier for tier in TIER_WEIGHTS if tier in earned), None)

    def to_dict(self) -> dict[str, Any]:
        reflected, edits = self.reflected, self.reflected.edits
        retired = [lesson.id for item in self.recorded for lesson in item.retired]
        created = [change.after[0] for change in reflected.changes if change.kind == "add"]
        return {
            "success": True,
            "stored": True,
            "trace_id": self.recorded[0].episode if len(self.recorded) == 1 else None,
            "traces": len(self.recorded),
            **({"queued": True} if any(item.queued for item in self.recorded) else {}),
            "duplicate": bool(self.recorded) and all(item.repeated for item in self.recorded),
            "analysis_performed": reflected.traces > 0,
            "learning_queued": self.waiting > 0,
            "waiting": self.waiting,
            "failed": reflected.failed,
            "problem": reflected.problem,
            "learning_statistics": {
                "patterns_created": edits["add"],
                "patterns_updated": edits["update"],
                "patterns_pruned": edits["retire"] + len(retired),
                "patterns_deduplicated": edits["merge"],
                "by_section": dict(Counter(lesson.section for lesson in created)),
                "patterns_rewarded": sum(len(item.tiers) for item in self.recorded if not item.repeated),
                "cumulative_v15_reward_delta": round(sum(item.reward_change for item in self.recorded), 6),
                "reward_tier": self.tier,
            },
            "created": [lesson.id for lesson in created],
            "pending": [change.after[0].id for change in reflected.changes if change.after[0].status == "pending"],
            "retired": retired,
            "usage": self.usage.to_dict(),
        }


async def learn(
    run: Run, traces: Sequence[Trace], *, reflecting: bool, retry_failed: bool = False, timeout: float | None = None
) -> Learned:
    """The traces are stored first, so no trouble with a model can lose them."""
    run.kind = "learn"
    recorded = store_traces(run.workspace, traces)
    reflected = await reflect(run, retry_failed=retry_failed, timeout=timeout) if reflecting else Reflected()
    with run.workspace.store.read() as tx:
        waiting = jobs.counts(tx)[REFLECT, "pending"]
    return Learned(recorded, reflected, waiting, run.meter.usage)


def as_trace(written: WrittenTrace, *, pinned: bool = False, example: bool = False) -> Trace:
    steps = written.trajectory or []
    outcome = Outcome(
        score=written.score if written.score is not None else score_of(written.success, None),
        output=written.output,  # type: ignore[arg-type]  # cleaning turns any JSON value into text
        comment="\n".join(str(part) for part in (written.error, written.summary) if part),
        steps=[steps] if isinstance(steps, str) else steps,
        applied=written.applied if written.applied_log_ids is None else written.applied or (),
        helpful=written.helpful or (),
        harmful=written.harmful or (),
        shown=written.playbook_used or (),
        example=example,
    )
    return Trace(
        task=written.task,
        outcome=outcome,
        retrieval=written.retrieval_id,
        log_ids=written.applied_log_ids or (),
        session=written.session_id,
        pinned=pinned,
        user=written.user,
        untrusted=written.untrusted,
        domain=written.domain,
        details=written.model_dump(include=_KEPT, exclude_none=True),
    )
