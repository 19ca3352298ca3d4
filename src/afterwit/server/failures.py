"""Every failure as a status, and a body of one shape."""

import json
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from afterwit.core.errors import AfterwitError, InputError, MissingExtraError, NotFoundError
from afterwit.server.observing import log
from afterwit.server.refusals import Refusal
from afterwit.web import page


class Reply(Response):
    """JSON as it is given. Returning one skips FastAPI's walk over the value, which costs more than a search."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":"), allow_nan=False).encode()


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return Refusal(422, "invalid_request", f"{'.'.join(map(str, first['loc'][:5]))[:200]}: {first['msg']}.")
    if isinstance(error, HTTPException):
        code = "not_found" if error.status_code == 404 else "bad_request"
        return Refusal(error.status_code, code, str(error.detail), error.headers)
    if isinstance(error, NotFoundError):
        return Refusal(404, "not_found", str(error))
    if isinstance(error, InputError) and not isinstance(error, MissingExtraError):
        return Refusal(400, "bad_request", str(error))
    if isinstance(error, AfterwitError):
        # Its sentence may name the operator's database, files or provider.
        log.error("unavailable", extra={"fields": {"problem": str(error)}})
        said = "The server cannot do that now, and its log says why. Send the request again later."
        return Refusal(503, "unavailable", said, {"Retry-After": "1"})
    log.error("fault", exc_info=error)
    return Refusal(500, "server_error", "The server met a fault of its own, and has logged it.")


def refusing(request: Request, error: Exception) -> Response:
    refusal = as_refusal(error)
    if getattr(request.state, "page", False):
        title = HTTPStatus(refusal.status).phrase
        response = page("web/templates/notice.html", refusal.status, title=title, message=str(refusal))
        response.headers.update(refusal.headers)
        return response
    return Reply(refusal.to_dict(), refusal.status, refusal.headers)


def handle_failures(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return refusing(request, error)

    for kind in (AfterwitError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, handle)
