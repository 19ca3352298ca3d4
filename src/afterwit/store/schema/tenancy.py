"""Orgs, projects, and the text that they hold."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Integer, LargeBinary, Table, Text

from afterwit.store.schema.columns import ID, TIME, key, metadata, required, scoped

orgs = Table("orgs", metadata, key("id"), required("name", Text), required("created_at", TIME))

projects = Table(
    "projects",
    metadata,
    key("id"),
    Column("org_id", ID, ForeignKey("orgs.id"), nullable=False),
    required("name", Text),
    required("live_version", Integer),
    required("playbook_clock", BigInteger),
    required("feedback_clock", BigInteger),
    required("erasures", Integer),
    Column("experiment", ID),
    Column("task", JSON(none_as_null=True)),
    required("settings", JSON),
    required("created_at", TIME),
)

texts = scoped("texts", key("id"), required("body", Text))

vectors = scoped("vectors", key("embedder"), key("text_id"), required("vector", LargeBinary))
