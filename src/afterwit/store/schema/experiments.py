"""Metrics, experiments, who is in which arm, and what each episode was served."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, Text

from afterwit.store.schema.columns import ID, TIME, key, required, scoped

metrics = scoped("metrics", key("name"), required("low", Double), required("high", Double), required("direction"))

experiments = scoped(
    "experiments",
    key("id"),
    required("slug"),
    required("baseline", Integer),
    required("candidate", Integer),
    required("status"),
    Column("verdict", ID),
    required("reason", Text),
    required("plan", JSON),
    required("outlook", JSON),
    required("evidence", JSON),
    required("feedback_clock", BigInteger),
    required("created_at", TIME),
    Column("ended_at", TIME),
    Index("experiments_by_subject", "project_id", "slug", "ended_at"),
)

assignments = scoped(
    "assignments",
    key("experiment_id"),
    key("unit"),
    required("episode_id"),
    required("record", JSON),
    required("closed", Boolean),
    required("created_at", TIME),
    Index("assignments_by_age", "project_id", "experiment_id", "closed", "created_at"),
)

exposures = scoped(
    "exposures",
    key("episode_id"),
    required("slug"),
    required("version", Integer),
    Column("experiment_id", ID),
    Column("unit", ID),
    required("created_at", TIME),
    Index("exposures_by_subject", "project_id", "slug", "created_at"),
)
