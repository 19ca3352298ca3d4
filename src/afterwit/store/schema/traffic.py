"""Episodes, feedback, and the counters that follow from them."""

from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, Text

from afterwit.store.schema.columns import ID, TIME, key, pointer, required, scoped

episodes = scoped(
    "episodes",
    key("id"),
    required("source"),
    pointer("input_id", nullable=False),
    required("version", Integer),
    Column("session", Text),
    Column("user", ID),
    pointer("details_id"),
    required("created_at", TIME),
    Index("episodes_by_time", "project_id", "created_at"),
    Index("episodes_by_session", "project_id", "session"),
)

servings = scoped(
    "servings",
    key("episode_id"),
    key("position", Integer),
    required("lesson_id"),
    required("log_id", BigInteger),
    required("probability", Double),
    Index("servings_by_log_id", "project_id", "log_id"),
)

outputs = scoped(
    "outputs",
    key("episode_id"),
    key("number", Integer),
    pointer("text_id"),
    pointer("steps_id"),
    Column("part_of", ID),
    Column("user", ID),
    pointer("details_id"),
    required("created_at", TIME),
    Index("outputs_by_part", "project_id", "part_of"),
)

feedback = scoped(
    "feedback",
    key("number", BigInteger),
    required("episode_id"),
    required("key", Text),
    Column("score", Double),
    pointer("comment_id"),
    required("applied", JSON),
    required("helpful", JSON),
    required("harmful", JSON),
    required("shown", JSON),
    required("created_at", TIME),
    Index("feedback_by_episode", "project_id", "episode_id"),
)

counters = scoped(
    "counters",
    key("lesson_id"),
    *(required(f"n_{tier}_{sign}", Integer) for tier in ("hot", "warm", "cold") for sign in ("pos", "neg")),
    required("legacy_helpful", Double),
    required("legacy_harmful", Double),
    required("clock", BigInteger),
    Index("counters_by_clock", "project_id", "clock"),
)
