"""Signing this machine in to a server, and out again."""

import socket
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from afterwit.client import credentials
from afterwit.client.credentials import Login
from afterwit.client.server import RefusedError, Server, parsed
from afterwit.core.errors import InputError

AUTH = "/api/v1/auth"
SLOWER_SECONDS = 5


def by_device(
    home: Path, server: Server, show: Callable[[str, str], None], wait: Callable[[float], None] = time.sleep
) -> tuple[str, str]:
    """The device flow of RFC 8628. `show` gets the page and the code. Returns the access and the refresh token."""
    with credentials.changing(home) as kept:
        device = {"client_type": "afterwit", "device_id": kept.device_id, "device_name": socket.gethostname()}
    started = parsed(server.anonymous("POST", f"{AUTH}/device", json=device))
    show(started["verification_uri_complete"], started["user_code"])
    interval, left = started["interval"], started["expires_in"]
    while (left := left - interval) > 0:
        wait(interval)
        try:
            asked = {"device_code": started["device_code"]}
            granted = parsed(server.anonymous("POST", f"{AUTH}/device/token", json=asked))
        except RefusedError as error:
            if error.code not in ("authorization_pending", "slow_down"):
                raise
            interval += SLOWER_SECONDS if error.code == "slow_down" else 0
        else:
            return granted["access_token"], granted["refresh_token"]
    raise InputError("Nobody approved the code in time. Run `afterwit login` again.")


def keep(home: Path, url: str, token: str, refresh_token: str | None, *, allow_http: bool) -> Mapping[str, Any]:
    """Only a token that the server accepts is kept. Returns whom it stands for."""
    with Server(home, url, token, allow_http=allow_http) as server:
        who: Mapping[str, Any] = ask(server, "GET", "/me")
    orgs = [org["name"] for org in who["organizations"]]
    with credentials.changing(home) as kept:
        former = kept.servers[server.url].org if server.url in kept.servers else None
        org = former if former in orgs else next(iter(orgs), None)
        kept.servers[server.url] = Login(token=token, refresh_token=refresh_token, org=org, allow_http=allow_http)
        kept.current = server.url
    return who


def forget(home: Path, url: str) -> None:
    with credentials.changing(home) as kept:
        kept.servers.pop(url, None)
        if kept.current == url:
            kept.current = next(reversed(kept.servers), None)


def ask(server: Server, method: str, path: str, **options: Any) -> Any:
    return parsed(server.request(method, AUTH + path, **options))
