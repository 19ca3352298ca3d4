"""What was withheld from each search while measuring was on, and what that last showed."""

from sqlalchemy import JSON, Boolean, Double, Index

from afterwit.store.schema.columns import TIME, key, required, scoped

holdouts = scoped(
    "holdouts", key("episode_id"), required("rate", Double), required("whole", Boolean), required("lessons", JSON)
)

effects = scoped(
    "effects",
    key("lesson_id"),
    required("proven", Boolean),
    required("figures", JSON),
    required("created_at", TIME),
    Index("effects_by_proof", "project_id", "proven"),
)
