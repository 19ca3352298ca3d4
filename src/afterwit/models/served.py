"""Models reached with one JSON request and no SDK: the ground that Ollama and compatible servers share."""

import ssl
import time
from abc import abstractmethod
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx2

from afterwit.models.protocol import Request, Tokens
from afterwit.models.rejections import Rejection
from afterwit.models.remote import CONNECT_SECONDS, READ_SECONDS, Completion, Endpoint, PerLoop, RemoteModel


def http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    """Follows no redirect, which could carry the prompt elsewhere, and uses no proxy for loopback."""
    plain = endpoint.loopback and endpoint.url.startswith("http:")
    return httpx2.AsyncClient(
        # Reading the certificates takes as long as a quick model call. A context that trusts nobody costs nothing.
        verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if plain else _certificates(),
        timeout=httpx2.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        trust_env=not endpoint.loopback,
    )


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class ServedModel(RemoteModel):
    path: str

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        base = httpx2.URL(endpoint.url)
        self._url = base.copy_with(path=base.path.rstrip("/").removesuffix(self.path) + self.path)
        self._headers = httpx2.Headers({"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {})
        self._headers.update(endpoint.headers)
        self._pools = PerLoop(lambda: http_client(endpoint))

    async def aclose(self) -> None:
        await self._pools.aclose()

    @abstractmethod
    def _write(self, request: Request, cap: int) -> dict[str, Any]: ...

    @abstractmethod
    def _read(self, body: Any) -> Completion: ...

    async def _send(self, request: Request, cap: int) -> Completion:
        place = f"{self._url.scheme}://{self._url.netloc.decode()}"
        try:
            response = await self._pools.get().post(self._url, json=self._write(request, cap), headers=self._headers)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            problem = f"cannot connect to {place} ({error}); check the address and that the server runs"
            raise Rejection(None, problem, Tokens()) from None
        except httpx2.RequestError as error:
            raise Rejection(None, f"the connection to {place} broke ({type(error).__name__})") from None
        try:
            body = response.json()
        except ValueError:
            body = response.text
        if not response.is_success:
            hint = {"true": True, "false": False}.get(response.headers.get("x-should-retry", ""))
            raise Rejection(response.status_code, body, Tokens(), _retry_after(response.headers), hint)
        try:
            return self._read(body)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Rejection(None, f"{place} sent something other than a chat reply; check the base URL") from None


def tool_declarations(request: Request) -> list[dict[str, Any]]:
    return [
        {
            "type": "function",
            "function": {"name": tool.name, "description": tool.description, "parameters": tool.parameters},
        }
        for tool in request.tools
    ]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds seconds or a date."""
    try:
        if "retry-after-ms" in headers:
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        value = headers.get("retry-after", "")
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time() if ":" in value else float(value))
    except ValueError:
        return None
