"""Requests to one team server, and what its answers mean."""

import json
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import httpx2

from afterwit.client import credentials
from afterwit.core import addresses
from afterwit.core.errors import InputError, NotFoundError, RunError, first_line

PATIENT_SECONDS = 120.0
CONNECT_SECONDS = 5.0
MOST_PAUSES = 5
LONGEST_PAUSE_SECONDS = 10
_PASSING = (408, 425, 429)


class OutageError(RunError):
    """No answer, or none that the request is to blame for. It may have been carried out."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class RefusedError(InputError):
    """The server said no. `code` is its word for why."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class AccessError(RefusedError):
    """The token is missing, revoked or expired, or does not reach the project."""


def carried_out(error: Exception) -> bool:
    """Whether it only says that an earlier try went through, and that an erase has since taken the reply."""
    return isinstance(error, RefusedError) and error.code == "reply_erased"


def is_loopback(url: str) -> bool:
    return addresses.is_loopback(urlsplit(url).hostname)


def checked_url(url: str, *, allow_http: bool) -> str:
    if not addresses.is_web_address(url) or (parts := urlsplit(url)).username or parts.query or parts.fragment:
        raise InputError("A server's address looks like https://afterwit.example.com, with no password or query.")
    if parts.scheme == "http" and not (allow_http or is_loopback(url)):
        raise InputError(
            f"{url} would get your token in clear. Use https, or on a network that you trust,"
            " `afterwit login --allow-http` or the setting allow_http."
        )
    return url.rstrip("/")


class Server:
    """With no `token`, it uses the login for this very address, and renews it. Redirects are never followed."""

    def __init__(self, home: Path, url: str, token: str | None = None, *, allow_http: bool = False) -> None:
        self._home, self._token = home, token
        self._login = None if token else credentials.read(home).servers.get(url.rstrip("/"))
        self.url = checked_url(url, allow_http=allow_http or bool(self._login and self._login.allow_http))
        if token and not (token.isascii() and token.isprintable() and " " not in token):
            raise InputError("That is not a token: it has spaces, or letters that no token has.")
        plain = self.url.startswith("http:")
        self.in_clear = plain and not is_loopback(self.url)
        self._http = httpx2.Client(
            headers={"X-ACE-Client": "afterwit"},
            trust_env=not is_loopback(self.url),  # a proxy would carry the token off the machine
            verify=not plain,  # there is no certificate to check, and loading the roots is slow
        )

    def request(self, method: str, path: str, *, headers: Mapping[str, str] | None = None, **options: Any) -> bytes:
        """`options` are those of `anonymous`."""
        token = self._token or (self._login or self._renewed(None)).token

        def send(token: str) -> bytes:
            return self.anonymous(method, path, {**(headers or {}), "Authorization": f"Bearer {token}"}, **options)

        try:
            return send(token)
        except AccessError as error:
            if self._token or (login := self._renewed(token, expired=error.code == "token_expired")).token == token:
                raise
        return send(login.token)

    def anonymous(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str] | None = None,
        *,
        seconds: float = PATIENT_SECONDS,
        **options: Any,
    ) -> bytes:
        """A patient request also waits its turn when the server limits its rate."""
        timeout = httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        for left in reversed(range(MOST_PAUSES if seconds >= PATIENT_SECONDS else 1)):
            try:
                reply = self._http.request(method, self.url + path, headers=headers, timeout=timeout, **options)
            except httpx2.RequestError as error:
                raise OutageError(f"The server at {self.url} is out of reach: {first_line(error)}.") from error
            if reply.status_code != 429 or not left:
                break
            asked = reply.headers.get("retry-after", "")
            time.sleep(min(int(asked) if asked.isdecimal() else 1, LONGEST_PAUSE_SECONDS))
        if not (reply.is_success and "json" in reply.headers.get("content-type", "json")):
            raise self._failure(reply)
        return reply.content

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _renewed(self, refused: str | None, *, expired: bool = False) -> credentials.Login:
        """Another process may have renewed it, or logged in again, since this one last looked."""
        login = credentials.read(self._home).servers.get(self.url)
        if login and expired:
            with credentials.changing(self._home) as kept:
                login = kept.servers.get(self.url)
                if login and login.token == refused and login.refresh_token:
                    sent = {"refresh_token": login.refresh_token}
                    new = parsed(self.anonymous("POST", "/api/v1/auth/refresh", json=sent))
                    login = replace(login, token=new["access_token"], refresh_token=new["refresh_token"])
                    kept.servers[self.url] = login
        self._login = login
        if login is None:
            raise AccessError(f"You are not signed in to {self.url}. Run `afterwit login {self.url}`.", "not_logged_in")
        return login

    def _failure(self, reply: httpx2.Response) -> Exception:
        status = reply.status_code
        try:
            body = reply.json()
            code, said = str(body["code"]), str(body["message"])[:2_000]
        except (ValueError, TypeError, KeyError):
            # Not our server's words, but those of a proxy in front of it, perhaps while it restarts.
            said = f"{self.url} answered {status}, and not as an Afterwit server does. Check the address."
            if status == 413:
                return RefusedError(f"That is more than {self.url} takes in one request.")
            return AccessError(said) if status in (401, 403) else OutageError(said)
        if status >= 500 or status in _PASSING:
            return OutageError(f"{self.url}: {said}", code)
        if status == 401 or code == "project_not_found":
            return AccessError(said, code)
        return NotFoundError(said) if status == 404 else RefusedError(said, code)


def parsed(content: bytes) -> Any:
    try:
        return json.loads(content)
    except ValueError as error:
        raise OutageError("The server's answer is not JSON. Check its address.") from error
