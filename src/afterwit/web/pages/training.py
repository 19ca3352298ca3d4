"""Training runs."""

from typing import Annotated

from fastapi import Query, Response

from afterwit.web.pages.frame import new_router, show
from afterwit.web.viewer import Viewing
from afterwit.workflows.training import diary
from afterwit.workflows.views.leafing import PER_PAGE

router = new_router()


@router.get("/training")
def runs(viewer: Viewing, page: Annotated[int, Query(ge=1, le=10**6)] = 1) -> Response:
    found = diary.entries(viewer.workspace, PER_PAGE + 1, (page - 1) * PER_PAGE)
    earlier = diary.unrecorded(viewer.workspace)
    return show(viewer, "runs", runs=found[:PER_PAGE], more=len(found) > PER_PAGE, page=page, earlier=earlier)


@router.get("/training/{key}")
def run(viewer: Viewing, key: str) -> Response:
    return show(viewer, "run", run=diary.entry(viewer.workspace, key))
