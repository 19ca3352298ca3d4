"""What all pages share: their frame, their error page, and how an action ends."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute

from afterwit.core.errors import AfterwitError, InputError, NotFoundError
from afterwit.web.rendering import page
from afterwit.web.viewer import Viewer

DONE = {
    "add": "The lesson is in the playbook.",
    "update": "The lesson is saved.",
    "retire": "The lesson is retired. You can restore it at any time.",
    "restore": "The lesson is live again.",
    "rollback": "The live version has changed. The former one is kept.",
    "approve": "Approved.",
    "reject": "Rejected.",
    "impact": "The effect has been worked out again.",
    "promote_prompt": "That version is live.",
    "rollback_prompt": "The prompt is rolled back.",
    "pause_experiment": "The experiment is paused: everyone gets the live version.",
    "resume_experiment": "The experiment is running again.",
    "conclude_experiment": "The experiment is over, and the live version stays.",
    "approve_experiment": "The candidate is live.",
}
"""By the method of `Project`. The address names one of these, so a link cannot put its own words on a page."""


class RefusedError(AfterwitError):
    """The viewer may not do this."""


class _Explained(APIRoute):
    """Turns our errors into pages, whatever the application that we are part of does with its own."""

    def __init__(self, path: str, endpoint: Callable[..., Response], **options: Any) -> None:
        @wraps(endpoint)
        def action(viewer: Viewer, **given: Any) -> Any:
            return viewer.change(lambda: endpoint(viewer, **given))

        super().__init__(path, action if "POST" in (options.get("methods") or ()) else endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def explained(request: Request) -> Response:
            try:
                return await handle(request)
            except (AfterwitError, RequestValidationError) as error:
                if not hasattr(request.state, "viewer"):
                    raise
                status, title, message = _explanation(error)
                return show(request.state.viewer, "error", status, title=title, message=message)

        return explained


def new_router() -> APIRouter:
    return APIRouter(route_class=_Explained)


def show(viewer: Viewer, name: str, status: int = 200, /, **values: Any) -> Response:
    return page(f"web/templates/{name}.html", status, viewer=viewer, url=viewer.url, **values)


def changed(viewer: Viewer, method: str, subject: object, *then: object, **query: object) -> Response:
    """Audit a change that has been made, and go on to the page at `then`."""
    if viewer.audit:
        viewer.audit(method, str(subject))
    return RedirectResponse(viewer.url(*then, **query, done=method), 303)


def _explanation(error: Exception) -> tuple[int, str, str]:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 400, "That cannot be done", f"{first['loc'][-1]}: {first['msg']}."
    kinds = (
        (NotFoundError, 404, "Not found"),
        (InputError, 400, "That cannot be done"),
        (RefusedError, 403, "Not allowed"),
    )
    return next(
        ((status, title, str(error)) for kind, status, title in kinds if isinstance(error, kind)),
        (503, "Something went wrong", str(error)),
    )
