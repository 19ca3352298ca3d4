"""From a `provider:name` spec to a model, with the right address and the right key."""

import math
import os
import re
from collections.abc import Mapping
from importlib import import_module

from afterwit.core.addresses import is_web_address, same_origin
from afterwit.core.errors import InputError, MissingExtraError
from afterwit.models.protocol import Model
from afterwit.models.remote import Endpoint
from afterwit.models.vendors import VENDORS

LOCAL_MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
HEADLESS = ("claude-code", "codex")
PROVIDERS = (*VENDORS, "ollama", "local", *HEADLESS)
OWN_KEY = "AFTERWIT_API_KEY"


def open_model(
    spec: str | None,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    headers: Mapping[str, str] | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
) -> Model:
    """Makes no request. `max_tokens`, if given, is the output cap of every request, thinking included."""
    provider, name = _split(spec, base_url)
    _check_sampling(temperature, max_tokens)
    if provider in HEADLESS:
        from afterwit.models.headless import HeadlessModel

        return HeadlessModel(provider, name)
    if provider == "local":
        if base_url:
            raise InputError(f"{spec} runs in this process and has no base URL. Drop one or the other.")
        from afterwit.models.local import LocalModel

        return LocalModel(name, temperature=temperature, max_tokens=max_tokens)

    url = _checked_url(base_url or _usual_url(provider))
    key_source, key = ("api_key", api_key.strip()) if api_key else _key_for(url, provider, given=bool(base_url))
    _check_headers({**(headers or {}), key_source: key or ""})
    endpoint = Endpoint(str(spec).strip(), name, url, key, key_source, dict(headers or {}), temperature, max_tokens)
    if provider == "ollama":
        from afterwit.models.ollama import OllamaModel

        return OllamaModel(endpoint)
    if provider == "openai" and url != VENDORS[provider].url:
        from afterwit.models.compatible import CompatibleModel

        return CompatibleModel(endpoint)
    return _hosted(provider, endpoint)


def _hosted(provider: str, endpoint: Endpoint) -> Model:
    vendor = VENDORS[provider]
    try:
        import_module(vendor.sdk)
    except ImportError:
        raise MissingExtraError(f"The model {endpoint.spec}", provider) from None
    if not endpoint.key and endpoint.url == vendor.url:
        raise InputError(f"{endpoint.spec} needs a key. Set {vendor.key_variables[0]}.")
    from afterwit.models.hosted import HostedModel

    return HostedModel(endpoint, vendor)


def _split(spec: str | None, base_url: str | None) -> tuple[str, str]:
    spec = (spec or "").strip()
    if not spec:
        raise InputError(f"No model is set. {_suggestion(base_url)}")
    provider, _, name = spec.partition(":")
    if provider in PROVIDERS:
        if not name:
            raise InputError(f"The model '{spec}' has no name. Write {provider}:NAME.")
        return provider, name
    if base_url:
        return "openai", spec
    raise InputError(
        f"The model '{spec}' has no known provider. Write PROVIDER:NAME with one of {', '.join(PROVIDERS)},"
        " or give --base-url."
    )


def _suggestion(base_url: str | None) -> str:
    if base_url:
        return "Give --model with the name that the server at the base URL uses."
    for provider, vendor in VENDORS.items():
        variable, key = _first_set(vendor.key_variables)
        if key:
            return f"{variable} is set, so try --model {provider}:{vendor.suggestion}"
    return f"With no key, try --model {LOCAL_MODEL}"


def _usual_url(provider: str) -> str:
    if provider != "ollama":
        return os.environ.get(VENDORS[provider].url_variable) or VENDORS[provider].url
    host = os.environ.get("OLLAMA_HOST", "").strip() or "127.0.0.1"
    if "://" in host:
        return host
    return f"http://{host}" if re.search(r":\d+$", host) else f"http://{host}:11434"


def _key_for(url: str, provider: str, *, given: bool) -> tuple[str, str | None]:
    """A vendor's key goes only to that vendor, or to the address that the environment pairs it with."""
    if given and os.environ.get(OWN_KEY):
        return _first_set((OWN_KEY,))
    if provider == "ollama":
        return _first_set(("OLLAMA_API_KEY",)) if same_origin(url, "https://ollama.com") else (OWN_KEY, None)
    for vendor in (VENDORS[provider], *VENDORS.values()):
        if vendor.owns(url):
            return _first_set(vendor.key_variables)
    return OWN_KEY, None


def _first_set(variables: tuple[str, ...]) -> tuple[str, str | None]:
    for variable in variables:
        if value := os.environ.get(variable, "").strip():
            return variable, value
    return variables[0], None


def _checked_url(url: str) -> str:
    url = url.strip().rstrip("/")
    if not is_web_address(url):
        raise InputError("The base URL is not a web address. Write it like http://localhost:8000/v1")
    return url


def _check_sampling(temperature: float | None, max_tokens: int | None) -> None:
    if temperature is not None and not 0 <= temperature < math.inf:
        raise InputError(f"The temperature must be 0 or more, not {temperature!r}.")
    if max_tokens is not None and (type(max_tokens) is not int or max_tokens < 1):
        raise InputError(f"The output cap must be a whole number of tokens, 1 or more, not {max_tokens!r}.")


def _check_headers(headers: Mapping[str, str]) -> None:
    """An HTTP library would quote a bad value in its error, and the value may be a secret."""
    for name, value in headers.items():
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII) or not re.fullmatch(r"([!-~]+( +[!-~]+)*)?", value):
            raise InputError(f"{name!r} holds a character that HTTP cannot carry. Copy it again.")
