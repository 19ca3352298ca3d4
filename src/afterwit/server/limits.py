"""What the operator allows: sizes, rates, and the settings that a tenant may choose."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from afterwit import settings
from afterwit.client.links import SHARED
from afterwit.server.refusals import Refusal

TENANT_SETTINGS = SHARED
"""Every other setting is the operator's: it names a model, an address or a file, sets a budget, or is a
regular expression that the server would have to run."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    body_bytes: int = 8 * 2**20
    anonymous_body_bytes: int = 64 * 2**10
    body_seconds: float = 60
    waiting_seconds: float = 100
    """How long a request follows its job. The protocol's client gives up at 120."""
    nesting: int = 64
    rate: float = 200
    """Requests a second from one user or service token to one server process. Five seconds' worth may come at once."""
    anonymous_rate: float = 5
    """The same for an address, counting the requests that carry no valid token."""
    projects: int = 100
    """How many an org may make. Each has a daily budget, so this bounds what an org can spend."""
    devices: int = 20
    revocation_seconds: float = 2
    """How long a server may trust what it last read of a token."""


def tenant_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """`given` under our own names, if a tenant may choose all of it."""
    named = {settings.named(name): value for name, value in given.items()}
    for name in named:
        if name not in TENANT_SETTINGS:
            allowed = ", ".join(TENANT_SETTINGS)
            raise Refusal(400, "not_tunable", f"{name[:60]!r} cannot be set through the server. These can: {allowed}.")
    return named
