"""What the operator allows: sizes and rates."""

from dataclasses import dataclass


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
    """How many an org may make."""
    devices: int = 20
    revocation_seconds: float = 2
    """How long a server may trust what it last read of a token."""
