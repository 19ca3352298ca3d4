"""The JSON format: `{"bullets": [...]}`. What only Afterwit has goes in each bullet's `metadata`."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.lessons import DEFAULT_SECTION, Lesson
from afterwit.core.patterns import EXPLANATIONS
from afterwit.core.task import Task
from afterwit.core.triggers import APPROVED, PROPOSED
from afterwit.exchange.entries import Entry, checked, fitted_id, plain_number

OURS = "afterwit"
_INPUT, _ANSWER = "Input: ", "\nAnswer: "


class _Ours(BaseModel):
    answer: str | None = None
    domain: str | None = None
    pinned: bool = False
    status: Literal["live", "pending"] = "live"
    reason: str = ""


class _Bullet(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False)

    id: str | None = None
    content: str
    section: str | None = None
    domain: str | None = None
    helpful: float = Field(0, ge=0, validation_alias=AliasChoices("helpful_count", "helpful"))
    harmful: float = Field(0, ge=0, validation_alias=AliasChoices("harmful_count", "harmful"))
    created_at: str | None = Field(None, max_length=32)
    metadata: dict[str, Any] | None = None


def to_document(entries: Iterable[Entry], task: Task | None = None) -> dict[str, Any]:
    bullets = [to_bullet(entry) for entry in entries]
    return {"bullets": bullets, "sections": sections_of(bullets)} | ({"task": asdict(task)} if task else {})


def sections_of(bullets: Iterable[Mapping[str, Any]]) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for bullet in bullets:
        sections.setdefault(bullet["section"], []).append(bullet["id"])
    return sections


def to_bullet(entry: Entry) -> dict[str, Any]:
    lesson = entry.lesson
    ours = _Ours(**{name: getattr(lesson, name) for name in _Ours.model_fields}).model_dump(exclude_defaults=True)
    return {
        "id": lesson.id,
        # An example is spelled out, so that it means something to a reader that knows only rules.
        "content": lesson.content if lesson.answer is None else f"{_INPUT}{lesson.content}{_ANSWER}{lesson.answer}",
        "section": lesson.section,
        "helpful_count": plain_number(entry.helpful),
        "harmful_count": plain_number(entry.harmful),
        "created_at": lesson.created_at,
        "updated_at": lesson.updated_at or lesson.created_at,
        "metadata": dict(lesson.details) | ({OURS: ours} if ours else {}),
    }


def from_document(document: object, source: str) -> tuple[list[Entry], Task | None]:
    """Also reads a bare list, and the pattern CLI's `patterns` list and `playbook` of sections."""
    entries = [
        from_bullet(item, f"Bullet {number} of {source}") for number, item in enumerate(items_of(document, source), 1)
    ]
    stored = document.get("task") if isinstance(document, Mapping) else None
    try:
        return entries, TypeAdapter(Task).validate_python(stored) if stored else None
    except ValidationError as error:
        raise InputError(f"The task in {source} is wrong: {_problem(error)}.") from None


def from_bullet(item: object, where: str) -> Entry:
    try:
        bullet = _Bullet.model_validate({"content": item} if isinstance(item, str) else item)
        details = dict(bullet.metadata or {})
        ours = _Ours.model_validate(details.pop(OURS, {}))
    except ValidationError as error:
        raise InputError(f"{where} is wrong: {_problem(error)}.") from None
    extra = bullet.model_extra or {}
    content, answer = _example(bullet.content, ours.answer)
    if details.get("guard") == APPROVED:  # a file can only propose a guard
        details["guard"] = PROPOSED
    lesson = Lesson(
        id=fitted_id(bullet.id) if bullet.id else ids.lesson_id("bullet", bullet.content),
        content=content,
        answer=answer,
        section=bullet.section or DEFAULT_SECTION,
        domain=ours.domain or bullet.domain,
        status=ours.status,
        pinned=ours.pinned,
        source="import",
        reason=ours.reason,
        details=details | {name: extra[name] for name in EXPLANATIONS if extra.get(name)},
        created_at=bullet.created_at or ids.now(),
    )
    return checked(Entry(lesson, bullet.helpful, bullet.harmful), where)


def items_of(document: object, source: str) -> list[Any]:
    if isinstance(document, list):
        return document
    if isinstance(document, Mapping):
        found = next((document[key] for key in ("bullets", "patterns", "playbook") if key in document), None)
        if isinstance(found, list):
            return found
        if isinstance(found, Mapping) and all(isinstance(part, list) for part in found.values()):
            return [item for part in found.values() for item in part]
        if isinstance(found, Mapping):
            return list(found.values())
    raise InputError(f'{source} is not a playbook: it has no list of "bullets". For a table, use `afterwit train`.')


def _example(content: str, answer: str | None) -> tuple[str, str | None]:
    """The answer stands twice in a bullet. If a person has edited one, it is the one that they could see."""
    if answer is None:
        return content, None
    content = content.removeprefix(_INPUT)
    if content.endswith(_ANSWER + answer) or _ANSWER not in content:
        return content.removesuffix(_ANSWER + answer), answer
    content, _, answer = content.rpartition(_ANSWER)
    return content, answer


def _problem(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
