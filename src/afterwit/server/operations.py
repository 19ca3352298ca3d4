"""A typed route for each operation of a project, made from the method's own signature."""

import inspect
import json
from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Body, Depends, Path, Query, Response
from pydantic import AfterValidator

from afterwit.project.remote.operations import GROUPS, LARGEST_PAGE, Listing, Operation
from afterwit.project.remote.served import Served
from afterwit.server import reviewers
from afterwit.server.gate import requires
from afterwit.server.grants import Grant
from afterwit.server.idempotency import IdempotencyKey
from afterwit.workflows.playbook.edit import Edited

_PAGING = {
    "page_size": (Annotated[int, Query(ge=1, le=LARGEST_PAGE)], 200),
    "offset": (Annotated[int, Query(ge=0, lt=2**31)], 0),
}
_SUBJECTS = ("slug", "id", "number", "version", "live", "status", "episodes")


def _endpoint(operation: Operation) -> Callable[..., Response]:
    def endpoint(grant: Grant, body: Any = None, idempotency_key: str | None = None, **given: Any) -> Response:
        if operation.reviews and not grant.may_review:
            reviewers.refuse("approve or reject")
        size, offset = given.pop("page_size", 0), given.pop("offset", 0)
        body = operation.body() if operation.has_body and body is None else body
        arguments = given | (dict(body) if body else {})
        if "untrusted" in arguments:  # a program's traffic is its end users' text, whatever it says
            arguments["untrusted"] |= grant.service
        if "gone" in arguments:  # only a client has the checkout
            arguments["gone"] = arguments["gone"] or []

        def act() -> str:
            result = operation.run(Served(grant.workspace), arguments)
            if operation.audited:
                grant.audit(operation.name, _subject(operation, arguments, result))
            if operation.paged:
                result = Listing(result[offset : offset + size], len(result))
            return operation.reply.model_construct(result).model_dump_json(warnings=False)

        request = idempotency_key and [operation.name, given, body.model_dump_json(exclude_unset=True, warnings=False)]
        reply = grant.change(act, idempotency_key, request, audits=operation.audited) if operation.writes else act()
        return Response(reply, media_type="application/json")

    endpoint.__signature__ = inspect.Signature(_parameters(operation))  # type: ignore[attr-defined]
    return endpoint


def _parameters(operation: Operation) -> list[Parameter]:
    found: dict[str, tuple[Any, Any]] = {
        "grant": (Annotated[Grant, Depends(requires(operation.role))], Parameter.empty)
    }
    for name, parameter in operation.signature.parameters.items():
        kind, default = parameter.annotation, parameter.default
        if name in operation.in_path:
            found[name] = (Annotated[kind, Path()], Parameter.empty)
        elif not operation.has_body and default is not None and type(None) in get_args(kind):
            found[name] = (
                Annotated[kind | Literal[""], Query(description="Empty for any."), AfterValidator(_none)],
                default,
            )
        elif not operation.has_body:
            found[name] = (Annotated[kind, Query()], default)
    if operation.has_body:
        needed = any(field.is_required() for field in operation.body.model_fields.values())
        found["body"] = (Annotated[operation.body, Body()], Parameter.empty if needed else None)
    if operation.writes:
        found["idempotency_key"] = (IdempotencyKey, None)
    found |= _PAGING if operation.paged else {}
    return [Parameter(name, Parameter.KEYWORD_ONLY, annotation=k, default=d) for name, (k, d) in found.items()]


def _none(value: Any) -> Any:
    """A query string has no null."""
    return value or None


def _subject(operation: Operation, arguments: Mapping[str, Any], result: Any) -> str:
    """Ids, numbers and settings, and none of the users' text: erasing does not reach the log."""
    said = {name: arguments[name] for name in (*operation.in_path, "action", "ids", "values") if name in arguments}
    if isinstance(result, int):
        said["version"] = result
    if isinstance(result, Edited):
        said["lessons"] = [lesson.id for lesson in result.lessons[:20]]
    said |= {name: value for name in _SUBJECTS if isinstance(value := getattr(result, name, None), str | int)}
    return " ".join(f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in said.items())


def _routes() -> APIRouter:
    routes = APIRouter()
    for title, group in GROUPS.items():
        for operation in group:
            routes.add_api_route(
                operation.path,
                _endpoint(operation),
                methods=[operation.verb],
                name=operation.name,
                operation_id=operation.name,
                description=inspect.getdoc(operation.function) or "",
                response_model=operation.reply,
                tags=[title],
            )
    return routes


router = _routes()
