"""All the pages as one router, with the checks that every request passes."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from afterwit.web.rendering import page
from afterwit.web.viewer import Viewer, Viewing


def dashboard(viewer: Callable[..., Viewer | Coroutine[Any, Any, Viewer]]) -> APIRouter:
    """Include it under any prefix. `viewer` is a FastAPI dependency, and raises to turn a visitor away."""

    def admit(request: Request, found: Annotated[Viewer, Depends(viewer)]) -> None:
        request.state.viewer = found

    router = APIRouter(dependencies=[Depends(admit)], include_in_schema=False)

    @router.get("/")
    def overview(viewer: Viewing) -> Response:
        return page("web/templates/notice.html", title=viewer.workspace.scope.project, message="")

    return router
