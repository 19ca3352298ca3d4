"""Workers and webhooks."""

from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, Table, Text

from afterwit.store.schema.columns import ID, TIME, key, metadata, required, scoped

workers = Table("workers", metadata, key("id"), required("beats", BigInteger), required("seen_at", TIME))

turns = scoped(
    "turns",
    key("duty"),
    Column("holder", ID),
    required("due_at", Double),
    required("failures", Integer),
    Column("problem", Text),
)

webhooks = Table(
    "webhooks",
    metadata,
    key("id"),
    required("url", Text),
    required("secret", Text),
    Column("only_org", ID),
    Column("only_project", ID),
    required("events", JSON),
    required("created_at", TIME),
)

deliveries = scoped(
    "deliveries",
    key("id"),
    key("webhook_id"),
    required("event"),
    required("data", JSON),
    required("attempts", Integer),
    Column("due_at", Double),
    Column("problem", Text),
    required("created_at", TIME),
    Index("deliveries_by_time", "project_id", "due_at"),
)
