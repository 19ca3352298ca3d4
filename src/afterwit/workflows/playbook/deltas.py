"""Edits to many lessons at once, written as the ACE pattern CLI's bullets."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, JsonValue, ValidationError

from afterwit.core import anchors, ids, triggers
from afterwit.core.errors import InputError
from afterwit.core.lessons import DEFAULT_SECTION, EXAMPLES_SECTION, Lesson
from afterwit.exchange.entries import fitted_id
from afterwit.workflows.playbook import edit
from afterwit.workflows.playbook.edit import Edited, Revision
from afterwit.workflows.workspace import Workspace

Action = Literal["add", "update", "remove", "restore"]
_NOTES = {"add": "add", "update": "update", "remove": "retire", "restore": "restore"}
_FIELDS = {"content", "answer", "section", "domain", "pinned"}
_DETAILS = {"root_cause", "error_context", "evidence", "confidence"}
_GUARD = {True: triggers.APPROVED, False: triggers.DECLINED, "proposed": triggers.PROPOSED}


class _Bullet(BaseModel):
    """Other keys are ignored, so that what `patterns --json` prints can be edited and sent back."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    type: str | None = None
    id: str | None = Field(None, validation_alias=AliasChoices("id", "bullet_id"))
    content: str | None = None
    answer: str | None = None
    section: str | None = None
    domain: str | None = None
    pinned: bool | None = None
    triggers: dict[str, list[str] | str] | None = None
    guard: bool | Literal["proposed"] | None = None
    files: list[str] | None = Field(None, max_length=anchors.MOST_ANCHORS)
    reason: str | None = None
    root_cause: str | None = None
    error_context: str | None = None
    evidence: JsonValue = None
    confidence: float | None = Field(None, ge=0, le=1)


def apply(workspace: Workspace, action: Action, document: object, shared: Mapping[str, Any]) -> Edited:
    if action not in _NOTES:
        raise InputError(f"The action must be one of {', '.join(_NOTES)}, not {action!r}.")
    if unknown := shared.keys() - _Bullet.model_fields.keys():
        raise InputError(f"A bullet has no key {min(unknown)!r}.")
    shared = {name: value for name, value in shared.items() if value is not None}
    items = _items(document)
    edits = []
    for number, item in enumerate(items, 1):
        try:
            edits.append(_edit(action, _read(action, item, shared)))
        except InputError as error:
            where = f"Bullet {number} is wrong, so nothing changed. " if len(items) > 1 else ""
            raise InputError(f"{where}{error}") from None
    return edit.apply(workspace, edits, _NOTES[action])


def _items(document: object) -> list[Any]:
    if isinstance(document, Mapping):
        document = next((document[key] for key in ("bullets", "patterns") if key in document), [document])
    if not isinstance(document, list | tuple):
        raise InputError('Give a list of bullets, or an object that has one under "bullets".')
    return list(document)


def _edit(action: Action, bullet: _Bullet) -> Lesson | Revision:
    if bullet.type and bullet.type.lower().replace("delete", "remove") != action:
        raise InputError(f"Its type is {bullet.type}, but the action is {action}.")
    fields, reason = bullet.model_dump(include=_FIELDS, exclude_none=True), bullet.reason or ""
    details = bullet.model_dump(include=_DETAILS, exclude_none=True) | _conditions(bullet)
    if action == "add":
        fields["section"] = bullet.section or (DEFAULT_SECTION if bullet.answer is None else EXAMPLES_SECTION)
        key = fitted_id(bullet.id) if bullet.id else ids.lesson_id()
        return Lesson(content=fields.pop("content", ""), **fields, id=key, reason=reason, details=details).checked()
    if not bullet.id:
        raise InputError(f"To {action} a lesson, give its id.")
    if action != "update":
        return Revision(bullet.id, {"status": "retired" if action == "remove" else "live"}, reason)
    if not (fields or details):
        raise InputError(f"Say what to change in {bullet.id}: its content, answer, section, domain, pin or triggers.")
    return Revision(bullet.id, fields, reason, details)


def _conditions(bullet: _Bullet) -> dict[str, Any]:
    details: dict[str, Any] = {}
    if bullet.triggers is not None:
        details["triggers"] = triggers.checked(bullet.triggers)
    if bullet.guard is not None:
        details["guard"] = _GUARD[bullet.guard]
    if bullet.files is not None:
        if outside := [name for name in bullet.files if not anchors.inside(name)]:
            raise InputError(f"Name a file from the top of the repository, not as {outside[0]!r}.")
        details["files"] = bullet.files
    return details


def _read(action: Action, item: object, shared: Mapping[str, Any]) -> _Bullet:
    if isinstance(item, str):
        item = {"content" if action == "add" else "id": item}
    if not isinstance(item, Mapping):
        raise InputError("A bullet is an object or a text.")
    try:
        return _Bullet.model_validate({**item, **shared})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][0]}: {first['msg']}.") from None
