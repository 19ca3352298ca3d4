"""The hosted providers: where each is, where its key is kept, and how pydantic-ai is set up for it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from afterwit.core.addresses import same_origin
from afterwit.models.remote import Endpoint, RemoteModel

if TYPE_CHECKING:
    from pydantic_ai.models import Model
    from pydantic_ai.profiles import ModelProfile

# pydantic-ai would turn a thought that never ends into answer text, so the tags are left for us to read.
_KEEP_TAGS: "ModelProfile" = {"thinking_tags": ("\0<think>", "\0</think>")}


@dataclass(frozen=True, slots=True)
class Vendor:
    url: str
    key_variables: tuple[str, ...]
    url_variable: str
    sdk: str
    suggestion: str
    build: "Callable[[Endpoint, Any], Model]"
    """Makes the pydantic-ai model from an endpoint and an HTTP client."""
    settings: Callable[[int], dict[str, Any]]
    """What every request sets, given its output cap."""
    headroom: int = RemoteModel.headroom

    def owns(self, url: str) -> bool:
        """Whether it is the vendor's address, or the one that the environment pairs with its key."""
        return url == os.environ.get(self.url_variable, "").strip().rstrip("/") or same_origin(url, self.url)


def _openai(endpoint: Endpoint, http: Any) -> "Model":
    # Current OpenAI models take tools together with reasoning only over the Responses API.
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=endpoint.url, api_key=endpoint.key, http_client=http)
    return OpenAIResponsesModel(endpoint.model, provider=provider)


def _anthropic(endpoint: Endpoint, http: Any) -> "Model":
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(base_url=endpoint.url, api_key=endpoint.key, http_client=http)
    return AnthropicModel(endpoint.model, provider=provider)


def _openrouter(endpoint: Endpoint, http: Any) -> "Model":
    from pydantic_ai.models.openrouter import OpenRouterModel
    from pydantic_ai.providers.openrouter import OpenRouterProvider

    provider = OpenRouterProvider(base_url=endpoint.url, api_key=endpoint.key, http_client=http)
    return OpenRouterModel(endpoint.model, provider=provider, profile=_KEEP_TAGS)


def _groq(endpoint: Endpoint, http: Any) -> "Model":
    from pydantic_ai.models.groq import GroqModel
    from pydantic_ai.providers.groq import GroqProvider

    provider = GroqProvider(base_url=endpoint.url, api_key=endpoint.key, http_client=http)
    return GroqModel(endpoint.model, provider=provider, profile=_KEEP_TAGS)


def _gemini(endpoint: Endpoint, http: Any) -> "Model":
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    provider = GoogleProvider(base_url=endpoint.url, api_key=endpoint.key or "", http_client=http)
    return GoogleModel(endpoint.model, provider=provider)


VENDORS = {
    "openai": Vendor(
        url="https://api.openai.com/v1",
        key_variables=("OPENAI_API_KEY",),
        url_variable="OPENAI_BASE_URL",
        sdk="openai",
        suggestion="gpt-6-luna",
        build=_openai,
        settings=lambda cap: {"max_tokens": cap, "openai_store": False},
    ),
    "anthropic": Vendor(
        url="https://api.anthropic.com",
        key_variables=("ANTHROPIC_API_KEY",),
        url_variable="ANTHROPIC_BASE_URL",
        sdk="anthropic",
        suggestion="claude-haiku-5-5",
        build=_anthropic,
        settings=lambda cap: {"max_tokens": cap, "anthropic_cache_instructions": True},
    ),
    "openrouter": Vendor(
        url="https://openrouter.ai/api/v1",
        key_variables=("OPENROUTER_API_KEY",),
        url_variable="OPENROUTER_BASE_URL",
        sdk="openai",
        suggestion="openai/gpt-6-luna",
        build=_openrouter,
        settings=lambda cap: {
            "max_tokens": cap,
            "openrouter_cache_instructions": True,
            # Otherwise it may route to a provider that silently drops the cap, the schema or the tools.
            "openrouter_provider": {"require_parameters": True},
        },
    ),
    "groq": Vendor(
        url="https://api.groq.com",
        key_variables=("GROQ_API_KEY",),
        url_variable="GROQ_BASE_URL",
        sdk="groq",
        suggestion="openai/gpt-oss-120b",
        build=_groq,
        settings=lambda cap: {"extra_body": {"max_completion_tokens": cap}},
        headroom=2048,  # the cap itself counts against Groq's tokens per minute
    ),
    "gemini": Vendor(
        url="https://generativelanguage.googleapis.com",
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        url_variable="GOOGLE_GEMINI_BASE_URL",
        sdk="google.genai",
        suggestion="gemini-3.5-flash-lite",
        build=_gemini,
        settings=lambda cap: {"max_tokens": cap},
    ),
}
