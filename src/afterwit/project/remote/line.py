"""Calling a server's operations: at once, or through the outbox, and not at all for a while after an outage."""

import json
import logging
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_jsonable_python

from afterwit.client.links import Link
from afterwit.client.outbox import Outbox, Write
from afterwit.client.server import PATIENT_SECONDS, AccessError, OutageError, Server, carried_out, parsed
from afterwit.core import ids
from afterwit.core.errors import InputError, NotFoundError, RunError, first_line
from afterwit.core.scope import Scope
from afterwit.project.remote.operations import LARGEST_PAGE, OPERATIONS, Operation
from afterwit.settings import Settings

REST_SECONDS = 10
"""After an outage, how long this machine's searches and reports leave the server alone."""
MOST_FAILURES = 5
SHARE_SECONDS = 0.25
"""How long one search or report spends on sending others that wait."""
SERVED = "take_served"
log = logging.getLogger("afterwit")


class Line:
    def __init__(self, link: Link, chosen: Settings) -> None:
        self.link = link
        self.outbox = Outbox(link.folder)
        self.server = Server(link.home, link.server, link.token, allow_http=chosen.allow_http)
        self.quick = chosen.server_timeout
        self.hand_over: Callable[[], None] = lambda: None
        """Queues the episodes that the copy has served. In an outage they gather there, and then go in few writes."""
        self._down = link.folder / "down"
        # Names go in the query, where any letter may stand. An org's id follows from its name alone.
        self._org = {"X-ACE-Org": Scope(link.org, link.project).org_id} if link.org else {}

    @property
    def offline(self) -> bool:
        return self._down.exists()

    def worth_trying(self) -> bool:
        """When a rest is over, one caller finds out, and the others go on resting."""
        try:
            if 0 <= time.time() - self._down.stat().st_mtime < REST_SECONDS:
                return False
            self._down.touch()
        except FileNotFoundError:
            pass
        return True

    def call(
        self, name: str, arguments: Mapping[str, Any], *, key: str | None = None, seconds: float = PATIENT_SECONDS
    ) -> Any:
        operation = OPERATIONS[name]
        if not operation.paged:
            return self._once(operation, sendable(operation, arguments), key, seconds)
        items: list[Any] = []
        while True:
            paging = {"page_size": LARGEST_PAGE, "offset": len(items)}
            page = self._once(operation, sendable(operation, arguments) | paging, key, seconds)
            items += page.items
            if len(items) >= page.total or not page.items:
                return items

    def write(self, name: str, arguments: Mapping[str, Any]) -> tuple[bool, Any]:
        """Whether it was delivered, and the reply. It never overtakes a write that waits."""
        key, arguments = ids.uuid(), sendable(OPERATIONS[name], arguments)
        if self.worth_trying():
            self.hand_over()
            with suppress(OutageError):
                self.drain(SHARE_SECONDS)
                if self.outbox.first() is None:
                    return True, self.call(name, arguments, key=key, seconds=self.quick)
        self.outbox.put(key, name, arguments)
        return False, None

    def drain(self, seconds: float = math.inf) -> None:
        """Send what waits, for about that long: episodes, and then the reports on them, oldest first."""
        if self.outbox.first() is None:
            return
        deadline, patient = time.monotonic() + seconds, seconds == math.inf
        with self.outbox.turn(-1 if patient else 0) as ours:
            if not ours:
                return
            last = self.outbox.newest()  # a later report's episode may not have been handed over
            self.hand_over()
            sent: list[str] = []
            try:
                for write in self.outbox.in_order(SERVED, last):
                    sent += [write.key] if self._deliver(write, PATIENT_SECONDS if patient else self.quick) else []
                    if time.monotonic() >= deadline:
                        break
            finally:
                self.outbox.delivered(sent)

    def create(self) -> None:
        """Make the project, if the server lacks it."""
        self.server.request("POST", "/api/v1/projects", headers=self._org, json={"name": self.link.project})

    def get(self, path: str, **query: Any) -> Any:
        """A route of the server's that is no operation."""
        return parsed(self._request("GET", path, {}, query, self.quick))

    def close(self) -> None:
        self.server.close()
        self.outbox.close()

    def _deliver(self, write: Write, seconds: float) -> bool:
        """False if it is set aside."""
        try:
            self.call(write.operation, write.arguments, key=write.key, seconds=seconds)
        except AccessError:
            raise
        except InputError as error:
            if not carried_out(error):
                self.outbox.failed(write, str(error))
                log.warning("A write was set aside: %s `afterwit remote status` shows it.", error)
                return False
        except OutageError as error:
            if error.code in ("server_error", "unavailable") and self._answers():
                self.outbox.failed(write, str(error) if write.failures + 1 >= MOST_FAILURES else None)
            raise
        return True

    def _once(self, operation: Operation, arguments: Mapping[str, Any], key: str | None, seconds: float) -> Any:
        path = operation.path.format(**{name: quote(arguments[name], safe="") for name in operation.in_path})
        rest = {name: value for name, value in arguments.items() if name not in operation.in_path}
        headers = {"Idempotency-Key": key} if key else {}
        if operation.has_body:
            reply = self._request(operation.verb, path, headers, {}, seconds, json.dumps(rest).encode())
        else:
            known = operation.signature.parameters
            query = {n: "" if v is None else v for n, v in rest.items() if n not in known or v != known[n].default}
            reply = self._request("GET", path, headers, query, seconds)
        try:
            return operation.reply.model_validate_json(reply).root
        except ValidationError as error:
            said = f"The answer from {self.server.url} cannot be read. Does it run the same version of Afterwit?"
            raise OutageError(said) from error

    def _request(
        self,
        verb: str,
        path: str,
        headers: Mapping[str, str],
        query: Mapping[str, Any],
        seconds: float,
        content: bytes | None = None,
    ) -> bytes:
        sent = {"params": {**query, "project_id": self.link.project}, "content": content, "seconds": seconds}
        headers = {**headers, **self._org, **({"Content-Type": "application/json"} if content else {})}
        try:
            try:
                reply = self.server.request(verb, path, headers=headers, **sent)
            except AccessError as error:
                if not (error.code == "project_not_found" and self.link.token):
                    raise
                with suppress(InputError):  # as `Project.open` does locally, if the token may
                    self.create()
                reply = self.server.request(verb, path, headers=headers, **sent)
        except OutageError:
            self._down.touch()
            raise
        except InputError:
            self._down.unlink(missing_ok=True)
            raise
        self._down.unlink(missing_ok=True)
        return reply

    def _answers(self) -> bool:
        """If it does, a write that fails again and again is itself to blame."""
        try:
            self.call("version", {}, seconds=self.quick)
        except RunError:
            return False
        self._down.touch()
        return True


def sendable(operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """As JSON values, checked as the server will check them, so that a mistake shows before it is queued."""
    try:
        plain: dict[str, Any] = to_jsonable_python(dict(arguments), fallback=str, inf_nan_mode="strings")
        if operation.has_body:
            operation.body.model_validate({name: v for name, v in plain.items() if name not in operation.in_path})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc'][:4]))}: {first['msg']}.") from None
    except (PydanticSerializationError, ValueError, RecursionError) as error:
        raise InputError(f"That cannot be sent as JSON: {first_line(error)}.") from None
    for name in operation.in_path:
        plain[name] = text = str(plain[name])
        if not text.strip(".") or "/" in text or not text.isprintable():  # it would name another route
            raise NotFoundError(f"This project has no {name} {text!r}.")
    return plain
