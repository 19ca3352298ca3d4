"""Episodes, and the tools that they called."""

from typing import Literal

from fastapi import Response

from afterwit.core.calls import outage_in
from afterwit.store.traces import Filter
from afterwit.web.pages.frame import new_router, show
from afterwit.web.timeline import timeline
from afterwit.web.viewer import Viewing
from afterwit.workflows.views import dossier, hindsight, toolwatch, trends
from afterwit.workflows.views.leafing import PER_PAGE

router = new_router()


@router.get("/episodes")
def episodes(
    viewer: Viewing, status: Literal["", "success", "failure"] = "", q: str = "", cursor: str | None = None
) -> Response:
    workspace, named = viewer.workspace, q.strip()
    trends.catch_up(workspace)
    found = hindsight.every(workspace, Filter(status=status, session=named), PER_PAGE, cursor)
    if named and not found.traces:
        found = hindsight.every(workspace, Filter(status=status, id=named), PER_PAGE, cursor)
    return show(viewer, "episodes", found=found, status=status, q=named, cursor=cursor)


@router.get("/episode")
def episode(viewer: Viewing, id: str) -> Response:
    detail, story = dossier.episode(viewer.workspace, id)
    return show(
        viewer, "episode", detail=detail, story=story, spans=timeline(detail.steps), outage=outage_in(detail.steps)
    )


@router.get("/tools")
def tools(viewer: Viewing) -> Response:
    return show(viewer, "tools", watch=toolwatch.watch(viewer.workspace))
