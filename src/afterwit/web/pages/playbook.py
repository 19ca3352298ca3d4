"""The playbook, its lessons and its versions."""

from typing import Annotated, Literal

from fastapi import Form, Query, Response

from afterwit.core.errors import InputError
from afterwit.core.lessons import Status
from afterwit.web.pages.frame import changed, new_router, show
from afterwit.web.viewer import Viewer, Viewing
from afterwit.workflows.views import dossier, leafing
from afterwit.workflows.views.leafing import PER_PAGE, Order, Sieve

router = new_router()
Field = Annotated[str, Form()]
Number = Annotated[int | None, Query(ge=0, lt=2**31)]


@router.get("/playbook")
def playbook(
    viewer: Viewing,
    q: Annotated[str, Query(max_length=500)] = "",
    status: Status = "live",
    section: str = "",
    kind: Literal["", "rule", "example", "pinned"] = "",
    order: Order = "newest",
    page: int = 1,
) -> Response:
    return _playbook(viewer, Sieve(words=q, status=status, section=section, kind=kind, order=order), page)


@router.post("/playbook")
def add(viewer: Viewing, content: Field = "") -> Response:
    try:
        lesson = viewer.project.add(_typed(content))
    except InputError as error:
        return _playbook(viewer, Sieve(), 1, 400, draft=content, problem=str(error))
    return changed(viewer, "add", lesson.id, "lesson", id=lesson.id)


@router.get("/lesson")
def lesson(viewer: Viewing, id: str) -> Response:
    return show(viewer, "lesson", found=dossier.dossier(viewer.workspace, id), draft=None, problem=None)


@router.post("/lesson/update")
def update(
    viewer: Viewing,
    id: str,
    seen: Annotated[int, Form()],
    content: Field = "",
    answer: Field = "",
    section: Field = "",
) -> Response:
    """If it is refused, what was typed comes back in the form."""
    found = dossier.dossier(viewer.workspace, id)
    draft = {"content": _typed(content), "answer": _typed(answer), "section": section.strip()}
    try:
        if seen != found.lesson.version:
            raise InputError("The lesson changed while you were editing. Read it above, then save again to replace it.")
        new_answer = None if found.lesson.answer is None else draft["answer"]
        viewer.project.update(id, draft["content"], answer=new_answer, section=draft["section"])
    except InputError as error:
        return show(viewer, "lesson", 400, found=found, draft=draft, problem=str(error))
    return changed(viewer, "update", id, "lesson", id=id)


@router.post("/lesson/pin")
def pin(viewer: Viewing, id: str, pinned: bool) -> Response:
    viewer.project.update(id, pinned=pinned)
    return changed(viewer, "update", id, "lesson", id=id)


@router.post("/lesson/{action}")
def retire_or_restore(viewer: Viewing, id: str, action: Literal["retire", "restore"]) -> Response:
    getattr(viewer.project, action)(id)
    return changed(viewer, action, id, "lesson", id=id)


@router.get("/versions")
def versions(viewer: Viewing, before: Number = None) -> Response:
    found = leafing.versions(viewer.workspace, before, PER_PAGE + 1)
    return show(
        viewer,
        "versions",
        versions=found[:PER_PAGE],
        more=len(found) > PER_PAGE,
        before=before,
        serving=viewer.project.version,
    )


@router.get("/compare")
def compare(viewer: Viewing, old: Number = None, new: Number = None, page: int = 1) -> Response:
    return show(viewer, "compare", contrast=leafing.contrast(viewer.workspace, old, new, page))


@router.post("/versions/rollback")
def rollback(viewer: Viewing, to: Annotated[int, Query(ge=0, lt=2**31)]) -> Response:
    return changed(viewer, "rollback", viewer.project.rollback(to), "versions")


def _playbook(
    viewer: Viewer, sieve: Sieve, page: int, status: int = 200, draft: str = "", problem: str = ""
) -> Response:
    listing = leafing.listing(viewer.workspace, sieve, page)
    return show(viewer, "playbook", status, listing=listing, sieve=sieve, draft=draft, problem=problem)


def _typed(text: str) -> str:
    """Browsers send every line break as CR LF."""
    return text.replace("\r\n", "\n")
