"""A playbook as a plain value, to be edited in memory and saved as JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Self

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.json_text import parse_json
from afterwit.exchange import Entry, bullets, read_text
from afterwit.exchange.entries import fitted_id
from afterwit.files import write_atomically


@dataclass
class Bullet:
    id: str
    content: str
    section: str
    helpful_count: float = 0
    harmful_count: float = 0
    created_at: str = field(default_factory=ids.now)
    updated_at: str = field(default_factory=ids.now)
    metadata: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def generate_id() -> str:
        return ids.lesson_id()

    def mark_helpful(self) -> None:
        self.helpful_count += 1
        self.updated_at = ids.now()

    def mark_harmful(self) -> None:
        self.harmful_count += 1
        self.updated_at = ids.now()

    def get_score(self) -> float:
        return self.helpful_count - self.harmful_count

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        checked = bullets.to_bullet(bullets.from_bullet(data, "A bullet"))
        return cls(**checked | {name: data[name] for name in ("id", "updated_at") if data.get(name)})


class ContextPlaybook:
    def __init__(self, bullets: Iterable[Bullet] = ()) -> None:
        self.bullets = list(bullets)

    @property
    def sections(self) -> dict[str, list[str]]:
        """The ids in each section."""
        return bullets.sections_of(bullet.to_dict() for bullet in self.bullets)

    def add_bullet(self, bullet: Bullet) -> None:
        if self.get_bullet(bullet.id):
            raise InputError(f"The playbook already has a bullet {bullet.id}. Use update_bullet to change it.")
        self.bullets.append(bullet)

    def update_bullet(
        self,
        bullet_id: str,
        content: str | None = None,
        section: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> bool:
        """Whether there was such a bullet."""
        if bullet := self.get_bullet(bullet_id):
            bullet.content = bullet.content if content is None else content
            bullet.section = section or bullet.section
            bullet.metadata.update(metadata or {})
            bullet.updated_at = ids.now()
        return bullet is not None

    def remove_bullet(self, bullet_id: str) -> bool:
        if bullet := self.get_bullet(bullet_id):
            self.bullets.remove(bullet)
        return bullet is not None

    def get_bullet(self, bullet_id: str) -> Bullet | None:
        """An id of the caller's own still finds its bullet once the store has given that an id of its form."""
        names = bullet_id, fitted_id(bullet_id)
        return next((bullet for bullet in self.bullets if bullet.id in names), None)

    def get_bullets_by_section(self, section: str) -> list[Bullet]:
        return [bullet for bullet in self.bullets if bullet.section == section]

    def to_prompt(self, include_scores: bool = False) -> str:
        def line(bullet: Bullet) -> str:
            score = f" (score {bullet.get_score():+g})" if include_scores else ""
            return f"[{bullet.id}] {bullet.content}{score}"

        blocks = ([f"## {name}", *map(line, self.get_bullets_by_section(name))] for name in self.sections)
        return "\n\n".join("\n".join(block) for block in blocks)

    def to_dict(self) -> dict[str, Any]:
        return {"bullets": [bullet.to_dict() for bullet in self.bullets], "sections": self.sections}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(map(Bullet.from_dict, bullets.items_of(data, "The playbook")))

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(Path(path), json.dumps(self.to_dict(), ensure_ascii=False, indent=2).encode())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls.from_dict(parse_json(read_text(Path(path)), str(path)))

    def entries(self) -> list[Entry]:
        return bullets.from_document(self.to_dict(), "the playbook")[0]

    def __iter__(self) -> Iterator[Bullet]:
        return iter(self.bullets)

    def __len__(self) -> int:
        return len(self.bullets)

    def __repr__(self) -> str:
        return f"ContextPlaybook({len(self)} bullets)"
