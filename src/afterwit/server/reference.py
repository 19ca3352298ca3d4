"""The OpenAPI document, and a page of it that loads nothing from elsewhere."""

from collections import defaultdict
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel, Field

from afterwit.web import page

DESCRIPTION = (
    "It implements the observed ACE 1.5 protocol, and adds prompts, experiments, feedback and jobs. "
    "Send `Authorization: Bearer TOKEN`. Unless the token is for one project, name the project in the header "
    "`X-ACE-Project` or the parameter `project_id`, and if need be the org in `X-ACE-Org`, by id or by name."
)
router = APIRouter(include_in_schema=False)


class Failure(BaseModel):
    """The body of every reply with a status of 400 or more."""

    code: str = Field(description="For programs. `error` is the same.")
    message: str = Field(description="For people. `detail` is the same.")


FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "Refused."},
    503: {"model": Failure, "description": "The store is away. Send it again after `Retry-After`."},
}


@router.get("/docs")
def reference(request: Request) -> Response:
    app: FastAPI = request.app
    document, groups = app.openapi(), defaultdict(list)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            groups[operation.get("tags", ["Project"])[0]].append((method, path, operation))
    return page("server/templates/reference.html", document=document, groups=groups)
