"""What the dashboard shows and no other table holds: runs, readings over time, tool calls and tallies."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer

from afterwit.store.schema.columns import ID, TIME, key, pointer, required, scoped

trainings = scoped(
    "trainings",
    key("job_id"),
    required("figures", JSON),
    pointer("words_id"),
    required("created_at", TIME),
    required("updated_at", TIME),
    Index("trainings_by_time", "project_id", "created_at"),
)

readings = scoped(
    "readings", key("experiment_id"), key("step", Integer), required("evidence", JSON), required("created_at", TIME)
)

tool_calls = scoped(
    "tool_calls",
    key("episode_id"),
    key("position", Integer),
    pointer("tool_id", nullable=False),
    required("failed", Boolean),
    pointer("code_id"),
    Column("duration_ms", Double),
    Column("breaker", ID),
    required("created_at", TIME),
    Index("tool_calls_by_time", "project_id", "created_at", "position"),
)

verdicts = scoped(
    "verdicts",
    key("episode_id"),
    required("status"),
    required("traffic", Boolean),
    required("created_at", TIME),
    Index("verdicts_by_status", "project_id", "status", "created_at", "episode_id"),
)

tallies = scoped(
    "tallies",
    key("measure"),
    key("grain", Integer),
    key("period", TIME),
    required("amount", Double),
)

tallied = scoped(
    "tallied", required("feedback_clock", BigInteger), required("erasures", Integer), required("spent_until", TIME)
)
