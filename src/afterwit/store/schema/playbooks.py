"""Versions, and the revisions of lessons."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, Text

from afterwit.store.schema.columns import TIME, key, pointer, required, scoped

versions = scoped(
    "versions",
    key("number", Integer),
    required("parent", Integer),
    required("note", Text),
    required("proven", Boolean),
    required("evidence", JSON),
    required("created_at", TIME),
)

revisions = scoped(
    "revisions",
    key("lesson_id"),
    key("version", Integer),
    required("position", Integer),
    required("key"),
    pointer("content_id", nullable=False),
    pointer("answer_id"),
    pointer("reason_id"),
    pointer("details_id"),
    required("section", Text),
    Column("domain", Text),
    required("status"),
    required("pinned", Boolean),
    required("source"),
    required("episodes", JSON),
    required("created_at", TIME),
    required("updated_at", TIME),
    Index("revisions_by_version", "project_id", "version"),
    Index("revisions_by_key", "project_id", "key"),
    Index("revisions_by_position", "project_id", "position"),
)

heads = scoped(
    "heads",
    key("lesson_id"),
    Column("version", Integer),
    required("clock", BigInteger),
    Index("heads_by_clock", "project_id", "clock"),
)

rejections = scoped(
    "rejections", pointer("edit_id", primary_key=True), required("reason", Text), required("created_at", TIME)
)
