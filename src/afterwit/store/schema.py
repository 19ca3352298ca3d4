"""The tables as they are today. `docs/store.md` describes them; `migrations/` is how a store gets here."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

metadata = MetaData()
ID = String(64)
TIME = String(32)


def _key(name: str, kind: Any = ID) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any = ID) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _scoped(name: str, *columns: Column[Any] | Index) -> Table:
    """Every row of a project's data names its org and project, and its key starts with the project."""
    project = Column("project_id", ID, ForeignKey("projects.id"), primary_key=True)
    return Table(name, metadata, _required("org_id"), project, *columns)


orgs = Table("orgs", metadata, _key("id"), _required("name", Text), _required("created_at", TIME))

projects = Table(
    "projects",
    metadata,
    _key("id"),
    Column("org_id", ID, ForeignKey("orgs.id"), nullable=False),
    _required("name", Text),
    _required("live_version", Integer),
    _required("playbook_clock", BigInteger),
    _required("feedback_clock", BigInteger),
    _required("erasures", Integer),
    Column("task", JSON(none_as_null=True)),
    _required("settings", JSON),
    _required("created_at", TIME),
)

texts = _scoped("texts", _key("id"), _required("body", Text))

vectors = _scoped("vectors", _key("embedder"), _key("text_id"), _required("vector", LargeBinary))

versions = _scoped(
    "versions",
    _key("number", Integer),
    _required("parent", Integer),
    _required("note", Text),
    _required("proven", Boolean),
    _required("evidence", JSON),
    _required("created_at", TIME),
)

revisions = _scoped(
    "revisions",
    _key("lesson_id"),
    _key("version", Integer),
    _required("position", Integer),
    _required("key"),
    _required("content_id"),
    Column("answer_id", ID),
    Column("reason_id", ID),
    Column("details_id", ID),
    _required("section", Text),
    Column("domain", Text),
    _required("status"),
    _required("pinned", Boolean),
    _required("source"),
    _required("episodes", JSON),
    _required("created_at", TIME),
    _required("updated_at", TIME),
    Index("revisions_by_version", "project_id", "version"),
    Index("revisions_by_key", "project_id", "key"),
    Index("revisions_by_position", "project_id", "position"),
)

heads = _scoped(
    "heads",
    _key("lesson_id"),
    Column("version", Integer),
    _required("clock", BigInteger),
    Index("heads_by_clock", "project_id", "clock"),
)

rejections = _scoped("rejections", _key("edit_id"), _required("reason", Text), _required("created_at", TIME))

episodes = _scoped(
    "episodes",
    _key("id"),
    _required("source"),
    _required("input_id"),
    _required("version", Integer),
    Column("session", ID),
    Column("user", ID),
    Column("details_id", ID),
    _required("created_at", TIME),
    Index("episodes_by_time", "project_id", "created_at"),
    Index("episodes_by_session", "project_id", "session"),
)

servings = _scoped(
    "servings",
    _key("episode_id"),
    _key("position", Integer),
    _required("lesson_id"),
    _required("log_id", BigInteger),
    _required("probability", Double),
    Index("servings_by_log_id", "project_id", "log_id"),
)

outputs = _scoped(
    "outputs",
    _key("episode_id"),
    _key("number", Integer),
    Column("text_id", ID),
    Column("steps_id", ID),
    Column("details_id", ID),
    _required("created_at", TIME),
)

feedback = _scoped(
    "feedback",
    _key("number", BigInteger),
    _required("episode_id"),
    _required("key", Text),
    Column("score", Double),
    Column("comment_id", ID),
    _required("applied", JSON),
    _required("helpful", JSON),
    _required("harmful", JSON),
    _required("created_at", TIME),
    Index("feedback_by_episode", "project_id", "episode_id"),
)

counters = _scoped(
    "counters",
    _key("lesson_id"),
    *(_required(f"n_{tier}_{sign}", Integer) for tier in ("hot", "warm", "cold") for sign in ("pos", "neg")),
    _required("legacy_helpful", Double),
    _required("legacy_harmful", Double),
)

jobs = _scoped(
    "jobs",
    _key("id"),
    _required("kind"),
    _required("key"),
    _required("status"),
    _required("attempts", Integer),
    _required("input", JSON),
    Column("result", JSON(none_as_null=True)),
    Column("error", Text),
    _required("usage", JSON),
    _required("created_at", TIME),
    _required("updated_at", TIME),
    Index("jobs_by_key", "project_id", "key"),
    Index("jobs_by_status", "project_id", "status", "kind"),
)

job_steps = _scoped("job_steps", _key("job_id"), _key("key"), _required("value", Text))
