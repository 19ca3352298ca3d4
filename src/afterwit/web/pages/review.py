"""What waits for a person."""

from typing import Literal

from fastapi import Response

from afterwit.core.errors import InputError
from afterwit.web.pages.frame import changed, new_router, show
from afterwit.web.viewer import Viewing
from afterwit.workflows.views import attention, dossier

router = new_router()


@router.get("/review")
def review(viewer: Viewing, page: int = 1, at: int = 0) -> Response:
    """`at` is the place on the page that has the focus."""
    leaf = attention.queue(viewer.workspace, page)
    return show(viewer, "review", leaf=leaf, at=max(0, min(at, len(leaf.items) - 1)))


@router.post("/review/{action}")
def decide(
    viewer: Viewing, action: Literal["approve", "reject"], id: str, seen: int | None = None, page: int = 1, at: int = 0
) -> Response:
    """`seen` is the revision that was on the page: a decision is on that text, and no later one."""
    if seen is not None and dossier.dossier(viewer.workspace, id).lesson.version != seen:
        raise InputError("That lesson has changed since the page was loaded, so nothing was done. Look at it again.")
    getattr(viewer.project, action)([id])
    return changed(viewer, action, id, "review", page=page, at=at)
