"""The ways in which a server says no."""

from collections.abc import Mapping
from typing import Any

from afterwit.core.errors import InputError


class Refusal(InputError):
    """`code` is for programs, and the message for people."""

    def __init__(self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.headers = {**({"WWW-Authenticate": "Bearer"} if status == 401 else {}), **(headers or {})}

    def to_dict(self) -> dict[str, Any]:
        """Clients of the protocol read the sentence under one name or another."""
        said = str(self)
        return {"error": self.code, "code": self.code, "detail": said, "message": said, "error_description": said}
