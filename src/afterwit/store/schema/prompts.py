"""Prompts, their versions, and the optimiser's log."""

from sqlalchemy import JSON, Boolean, Column, Double, Index, Integer, Text

from afterwit.store.schema.columns import TIME, key, pointer, required, scoped

prompts = scoped(
    "prompts",
    key("slug"),
    required("description", Text),
    required("live", Integer),
    required("trail", JSON),
    Column("deployed_at", TIME),
    required("created_at", TIME),
)

prompt_versions = scoped(
    "prompt_versions",
    key("slug"),
    key("number", Integer),
    required("parent", Integer),
    pointer("text_id", nullable=False),
    pointer("locked_id"),
    required("source"),
    required("note", Text),
    required("created_at", TIME),
)

attempts = scoped(
    "attempts",
    key("run"),
    key("number", Integer),
    required("slug"),
    required("iteration", Integer),
    required("stage"),
    required("kept", Boolean),
    required("reason", Text),
    Column("gain", Double),
    required("rows", Integer),
    pointer("text_id"),
    pointer("reasoning_id"),
    required("from_traffic", Boolean),
    required("created_at", TIME),
    Index("attempts_by_prompt", "project_id", "slug", "created_at"),
)

proofs = scoped("proofs", key("slug"), key("baseline", Integer), key("key"), required("attempt", Integer))
