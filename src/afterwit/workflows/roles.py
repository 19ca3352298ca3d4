"""Which model plays each role of a run, and at which address."""

from dataclasses import replace
from typing import Any

from afterwit.models import Model, open_model
from afterwit.models.specs import PROVIDERS
from afterwit.settings import ROLES, Settings


def for_background(chosen: Settings) -> Settings:
    """Without a background model there is none at all, whatever else is set."""
    model = chosen.background_model
    helpers: dict[str, Any] = {f"{role}_model": model for role in ROLES}
    return replace(chosen, model=model and (chosen.model or model), **helpers)


def opened(spec: str | None, chosen: Settings) -> Model:
    """The address, key and headers serve every role, except one that names another provider."""
    main = chosen.model if isinstance(chosen.model, str) else spec
    shared = _provider(spec) == _provider(main) or not (spec or "").startswith(tuple(f"{p}:" for p in PROVIDERS))
    return open_model(
        spec,
        base_url=chosen.base_url if shared else None,
        api_key=chosen.api_key if shared else None,
        headers=chosen.headers if shared else None,
        temperature=chosen.temperature,
        max_tokens=chosen.reply_tokens,
    )


def _provider(spec: str | None) -> str:
    prefix = (spec or "").partition(":")[0]
    return prefix if prefix in PROVIDERS else "openai"
