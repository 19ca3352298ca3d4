"""Jobs, what was spent on models, the quotas of tools, and what outlives an expired episode."""

from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, Text

from afterwit.store.schema.columns import ID, TIME, key, required, scoped

jobs = scoped(
    "jobs",
    key("id"),
    required("kind"),
    required("key"),
    required("status"),
    required("attempts", Integer),
    Column("episode_id", ID),
    Column("error", Text),
    *(Column(name, JSON(none_as_null=True)) for name in ("arguments", "progress", "result")),
    required("created_at", TIME),
    required("updated_at", TIME),
    Index("jobs_by_key", "project_id", "key"),
    Index("jobs_by_episode", "project_id", "episode_id"),
    Index("jobs_by_status", "project_id", "kind", "status", "created_at"),
)

job_steps = scoped("job_steps", key("job_id"), key("key"), required("value", Text))

spending = scoped(
    "spending",
    key("id"),
    required("kind"),
    required("model", Text),
    required("usage", JSON),
    required("created_at", TIME),
    Index("spending_by_time", "project_id", "created_at"),
)

quotas = scoped(
    "quotas",
    key("account"),
    required("used", BigInteger),
    Column("expires_at", Double),
    Index("quotas_by_expiry", "project_id", "expires_at"),
)

kept_credit = scoped("kept_credit", key("lesson_id"), key("counter"), required("amount", Integer))

teachers = scoped("teachers", key("episode_id"), key("user"))
