"""The tools of the prompt registry."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from afterwit.mcp.offers import Access, Offer, Reply, acknowledged, flags
from afterwit.prompts import variables as variables_of

if TYPE_CHECKING:
    from afterwit.store.prompts import PromptVersion

Slug = Annotated[str, Field(description="The prompt's name.")]
Template = Annotated[str, Field(description="The text. A variable is a {{name}}.")]


def list_prompts(access: Access) -> Reply:
    """List the project's named prompts."""
    found = access.project.prompts()
    return {"prompts": [{"slug": item.slug, "description": item.description, "live": item.live} for item in found]}


def get_prompt(access: Access, slug: Slug, version: int | None = None) -> Reply:
    """Read a prompt's template, by default the live version. To use it for a task, call resolve_prompt."""
    found = access.project.prompt(slug, version)
    return _described(found) | {"body": found.text}


def resolve_prompt(
    access: Access,
    slug: Slug,
    variables: dict[str, Any] | None = None,
    session_id: Annotated[str | None, Field(description="Keeps one user on one side of an experiment.")] = None,
    version: int | None = None,
    input: Annotated[str, Field(description="The user's message, if this is a system prompt.")] = "",
) -> Reply:
    """Fill in a prompt for one task. Pass the episode_id that it returns to ace_feedback or report_metric."""
    found = access.project.resolve(slug, variables, input=input, user=session_id, version=version)
    served = {"slug": found.slug, "version": found.version, "experiment_id": found.experiment}
    return {"episode_id": found.id, **served, **flags(offline=found.offline), "body": found.text}


def create_prompt(access: Access, slug: Slug, content: Template, description: str = "") -> Reply:
    """Keep a new named prompt."""
    return _described(access.project.create_prompt(slug, content, description=description))


def create_version(access: Access, slug: Slug, content: Template, note: str = "") -> Reply:
    """Add a version to a prompt. It is not served until the user promotes it."""
    made = access.project.edit_prompt(slug, content, note=note)
    return _described(made) | {"live": access.project.prompt(slug).number}


def get_experiment(access: Access, prompt_slug: Slug) -> Reply:
    """Show how a prompt's latest experiment stands."""
    slug = access.project.prompt(prompt_slug).slug
    latest = next((item for item in access.project.experiments() if item.prompt == slug), None)
    return {"experiment": latest and latest.to_dict()}


def report_metric(access: Access, episode_id: str, metric_name: str, value: float) -> Reply:
    """Report a metric of an episode in its own units: outcome, cost, latency, or one that the user declared."""
    return acknowledged(episode_id, access.project.feedback(episode_id, metrics={metric_name: value}))


def optimize_prompt(access: Access, slug: Slug, objective: str = "") -> Reply:
    """Search for a better version of a prompt on its recorded traffic. This calls a model, and may take minutes."""
    found = access.project.optimize(slug, objective=objective, deploy="canary" if "edit" in access.powers else "none")
    return {name: value for name, value in found.to_dict().items() if name != "attempts"}


def _described(version: "PromptVersion") -> Reply:
    return {"slug": version.slug, "version": version.number, "template_vars": variables_of(version.text)}


OFFERS = (
    Offer(list_prompts, "List prompts", "reads"),
    Offer(get_prompt, "Read a prompt", "reads"),
    Offer(resolve_prompt, "Fill in a prompt", "adds"),
    Offer(create_prompt, "Create a prompt", "repeats"),
    Offer(create_version, "Add a prompt version", "adds"),
    Offer(get_experiment, "Show an experiment", "reads"),
    Offer(report_metric, "Report a metric", "repeats"),
    Offer(optimize_prompt, "Optimize a prompt", "adds", needs="spend", spends=True),
)
