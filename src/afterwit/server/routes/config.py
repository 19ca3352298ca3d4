"""A project's settings and spending, under the protocol's names as well as ours."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body

from afterwit.core.errors import InputError
from afterwit.server.gate import Admin, Authenticated, Gated, Reader
from afterwit.server.grants import Grant
from afterwit.server.refusals import Refusal
from afterwit.server.routes.auth import InOrg, project_json
from afterwit.settings import ALIASES, SHARED, shared

router = APIRouter(prefix="/api/v1", tags=["Settings"])
MOST_BATCH = 50


@router.get("/config")
def read_config(grant: Reader) -> dict[str, Any]:
    return _config(grant)


@router.put("/config")
def change_config(
    grant: Admin, body: Annotated[dict[str, Any], Body()], scope: Literal["project"] = "project"
) -> dict[str, Any]:
    """Only the settings that a tenant may choose. Any other is refused, unless it is sent back as it was read."""
    before = _config(grant)
    given = {name: value for name, value in body.items() if (name, value) not in before.items()}
    try:
        changes = dict(zip(shared(given), given.values(), strict=True))
    except InputError as error:
        raise Refusal(400, "not_tunable", str(error)) from None

    def apply() -> None:
        grant.project.tune(**changes)
        after = _config(grant)
        grant.audit("tune", ", ".join(f"{name}={after[name]}" for name in changes))

    if changes:
        grant.change(apply)
    return _config(grant)


@router.post("/config/reset")
def reset_config(grant: Admin, scope: Literal["project"] = "project") -> dict[str, Any]:
    """What the operator set for the project stays."""
    grant.change(lambda: grant.audit("untune", ", ".join(grant.project.untune(SHARED))))
    return _config(grant)


@router.get("/config/verify")
def verify(gate: Gated, caller: Authenticated, org: InOrg = None) -> dict[str, Any]:
    first = caller.among(org or None)[0]
    projects = [project_json(item) for item in gate.accounts.projects(caller, first.id)]
    return {"valid": True, "org_id": first.id, "org_name": first.name, "role": first.role, "projects": projects}


@router.get("/usage/history")
def usage(grant: Reader, window: str = "7d") -> dict[str, Any]:
    """Model calls, tokens and cost. `window` is hours or days, like 12h or 7d."""
    return grant.project.usage(window).to_dict()


def _config(grant: Grant) -> dict[str, Any]:
    chosen = grant.workspace.settings()
    ours = {name: getattr(chosen, name) for name in SHARED}
    reflecting = chosen.background_model is not None
    # The protocol's TypeScript client reads camelCase here, and its Rust client snake_case.
    runtime = {"learning_enabled": True, "search_top_k": chosen.top_k, "search_threshold": chosen.threshold}
    runtime |= {"learningEnabled": True, "searchTopK": chosen.top_k, "searchThreshold": chosen.threshold}
    return {
        **ours,
        **{alias: ours[name] for name in ours for alias in ALIASES.get(name, ())},
        **dict.fromkeys(("auto_learning_enabled", "reflector_enabled", "curator_enabled"), reflecting),
        "dedup_enabled": True,
        "token_budget_enforcement": True,
        "max_playbook_tokens": None,
        "max_batch_size": MOST_BATCH,
        "runtime_settings": runtime,
    }
