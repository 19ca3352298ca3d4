"""Who may use a server, and what they changed."""

from sqlalchemy import JSON, Column, Index, Table, Text

from afterwit.store.schema.columns import ID, TIME, key, metadata, required, scoped

users = Table("users", metadata, key("id"), required("email", Text), required("created_at", TIME))

members = Table(
    "members",
    metadata,
    key("org_id"),
    key("user_id"),
    required("email", Text),
    required("role"),
    required("created_at", TIME),
    Index("members_by_user", "user_id"),
)

credentials = Table(
    "credentials",
    metadata,
    key("id"),
    required("hash"),
    required("kind"),
    required("name", Text),
    Column("user_id", ID),
    Column("org_id", ID),
    Column("project_id", ID),
    Column("role", ID),
    Column("device_id", ID),
    required("details", JSON),
    required("created_at", TIME),
    Column("expires_at", TIME),
    Column("used_at", TIME),
    Column("revoked_at", TIME),
    Index("credentials_by_hash", "hash", unique=True),
    Index("credentials_by_user", "user_id"),
    Index("credentials_by_kind", "kind", "org_id"),
)

devices = Table(
    "devices",
    metadata,
    key("user_id"),
    key("id"),
    required("name", Text),
    required("clients", JSON),
    required("created_at", TIME),
    required("used_at", TIME),
)

audit = Table(
    "audit",
    metadata,
    key("id"),
    required("org_id"),
    Column("project_id", ID),
    required("actor", Text),
    required("action"),
    required("subject", Text),
    required("created_at", TIME),
    Index("audit_by_time", "org_id", "created_at"),
)

receipts = scoped(
    "receipts",
    key("id"),
    required("request"),
    required("reply", JSON),
    required("created_at", TIME),
    Index("receipts_by_time", "project_id", "created_at"),
)
