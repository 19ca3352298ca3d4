"""Lessons and their neighbours."""

from typing import Annotated

from fastapi import Query, Response

from afterwit.web.pages.frame import new_router, show
from afterwit.web.viewer import Viewing
from afterwit.workflows.views import leafing, neighbourhood
from afterwit.workflows.views.leafing import Sieve

router = new_router()


@router.get("/graph")
def graph(viewer: Viewing, id: str = "", q: Annotated[str, Query(max_length=500)] = "") -> Response:
    """It starts at the best rewarded lesson that has the words of `q`."""
    if not id and (found := leafing.listing(viewer.workspace, Sieve(words=q, order="best"), 1).leaf.items):
        id = found[0].id
    return show(viewer, "graph", around=neighbourhood.around(viewer.workspace, id) if id else None, q=q)
