"""Is the agent getting better, what does it cost, and what needs attention?"""

from datetime import UTC, datetime, timedelta
from typing import Literal

from fastapi import Response

from afterwit.web.pages.frame import changed, new_router, show
from afterwit.web.viewer import Viewing
from afterwit.workflows.experiments import impact
from afterwit.workflows.training import diary
from afterwit.workflows.views import attention, trends

router = new_router()
WINDOWS = {"24h": 1, "7d": 7, "30d": 30, "1y": 365}
RUNS_SHOWN = 3


@router.get("/")
def overview(viewer: Viewing, window: Literal["24h", "7d", "30d", "1y"] = "30d") -> Response:
    workspace, now = viewer.workspace, datetime.now(UTC)
    start = now - timedelta(days=WINDOWS[window])
    trends.catch_up(workspace)
    return show(
        viewer,
        "overview",
        window=window,
        windows=WINDOWS,
        success=trends.success(workspace, start),
        spend=trends.spend(workspace, start, now),
        needs=attention.attention(workspace),
        running=attention.running(workspace),
        most=attention.MOST_COUNTED,
        runs=diary.entries(workspace, RUNS_SHOWN),
        impact=impact.last_known(workspace),
        measuring=workspace.settings().measure,
    )


@router.post("/impact")
def assess(viewer: Viewing) -> Response:
    viewer.project.impact()
    return changed(viewer, "impact", "playbook")
