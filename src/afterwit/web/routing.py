"""All the pages as one router, with the checks that every request passes."""

from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request

from afterwit.core.errors import InputError
from afterwit.web.origins import same_origin
from afterwit.web.pages import episodes, graph, overview, playbook, prompts, review, training
from afterwit.web.pages.frame import DONE, RefusedError
from afterwit.web.viewer import Viewer


def dashboard(viewer: Callable[..., Viewer | Coroutine[Any, Any, Viewer]]) -> APIRouter:
    """Include it under any prefix. `viewer` is a FastAPI dependency, and raises to turn a visitor away."""

    async def admit(request: Request, found: Annotated[Viewer, Depends(viewer)]) -> None:
        request.state.viewer = replace(found, notice=DONE.get(request.query_params.get("done", ""), ""))
        if any("\0" in value for value in (*request.query_params.values(), request.url.path)):
            raise InputError("That address holds a character that no name has.")
        if request.method == "GET":
            return
        if not same_origin(request):
            raise RefusedError("That request did not come from one of these pages, so nothing changed.")
        if not found.may_change:
            raise RefusedError("Changes need the writer role, and you are a reader. An admin can change that.")

    router = APIRouter(dependencies=[Depends(admit)], include_in_schema=False)
    for part in (overview, playbook, review, episodes, training, prompts, graph):
        router.include_router(part.router)
    return router
