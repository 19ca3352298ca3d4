"""The tables as they are today. `docs/store.md` describes them; `migrations/` is how a store gets here."""

from afterwit.store.schema import access, autopilot, charting, holdouts, operations
from afterwit.store.schema.columns import metadata, text_columns
from afterwit.store.schema.experiments import assignments, experiments, exposures, metrics
from afterwit.store.schema.playbooks import heads, rejections, revisions, versions
from afterwit.store.schema.prompts import attempts, prompt_versions, prompts, proofs
from afterwit.store.schema.tenancy import orgs, projects, texts, vectors
from afterwit.store.schema.traffic import counters, episodes, feedback, outputs, servings
from afterwit.store.schema.work import job_steps, jobs, quotas, spending

__all__ = [
    "access",
    "assignments",
    "attempts",
    "autopilot",
    "charting",
    "counters",
    "episodes",
    "experiments",
    "exposures",
    "feedback",
    "heads",
    "holdouts",
    "job_steps",
    "jobs",
    "metadata",
    "metrics",
    "operations",
    "orgs",
    "outputs",
    "projects",
    "prompt_versions",
    "prompts",
    "proofs",
    "quotas",
    "rejections",
    "revisions",
    "servings",
    "spending",
    "text_columns",
    "texts",
    "vectors",
    "versions",
]
