"""From a `provider:name` spec to a model."""

from collections.abc import Mapping

from afterwit.core.errors import InputError
from afterwit.models.protocol import Model


def open_model(
    spec: str | None,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    headers: Mapping[str, str] | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
) -> Model:
    if not spec:
        raise InputError("No model is set. Try --model local:HuggingFaceTB/SmolLM2-360M-Instruct.")
    provider, _, name = spec.partition(":")
    if provider != "local":
        raise InputError(f"The provider '{provider}' is not supported.")
    from afterwit.models.local import LocalModel

    return LocalModel(name, temperature=temperature)
