"""The result of one call. docs/envelope.md specifies it."""

import json
from typing import Any, Literal, cast

from afterwit.kernel.failures import CallError, Failure, Status
from afterwit.kernel.jsonable import jsonable

VERSION = "1.0"

Outcome = Literal["not_run", "completed", "failed", "unknown"]


class Envelope(dict[str, Any]):
    """A dict with the keys `version`, `intent`, `execution`, `payload` and `error`, and typed shortcuts."""

    __slots__ = ()

    @property
    def status(self) -> Status:
        return cast(Status, self["execution"]["status"])

    @property
    def ok(self) -> bool:
        """Whether the tool that was asked for gave the payload. A fallback's answer is not `ok`."""
        return self.status == "ok"

    @property
    def outcome(self) -> Outcome:
        """What is known of side effects. After `unknown`, check before repeating the call."""
        return cast(Outcome, self["execution"]["outcome"])

    @property
    def outage(self) -> bool:
        """Whether the tool could not serve the call, through no fault of the request."""
        return self["error"] is not None and self["error"]["kind"] == "outage"

    @property
    def payload(self) -> Any:
        return self["payload"]

    @property
    def error(self) -> Failure | None:
        return None if self["error"] is None else Failure.from_dict(self["error"])

    def unwrap(self) -> Any:
        """The payload, from the tool or its fallback. Raises `CallError` if there is none."""
        if self.error is not None and self.status != "degraded":
            raise CallError(self.error)
        return self.payload

    def to_dict(self) -> dict[str, Any]:
        """A plain dict that is safe to edit. The payload and the params are the same objects, not copies."""
        error = self["error"]
        return {
            "version": self["version"],
            "intent": self["intent"].copy(),
            "execution": self["execution"].copy(),
            "payload": self["payload"],
            "error": error and error.copy(),
        }

    def to_json(self) -> str:
        """Strict JSON, whatever the payload holds."""
        return json.dumps(jsonable(self), ensure_ascii=False)
