"""Pages of a list that is read whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query

Item = TypeVar("Item")
Limit = Annotated[int, Query(ge=1, le=1_000)]
Offset = Annotated[str | None, Query(pattern=r"^[0-9]{1,9}$", description="The `next_cursor` of the page before.")]
Cursor = Annotated[str | None, Query(max_length=200, description="The `next_cursor` of the page before.")]


def paged(items: Sequence[Item], limit: int, cursor: str | None) -> tuple[Sequence[Item], str | None]:
    end = int(cursor or 0) + limit
    return items[end - limit : end], str(end) if end < len(items) else None


@dataclass(frozen=True)
class _Paging:
    limit: Limit = 1_000
    cursor: Offset = None

    def __call__(self, name: str, items: Sequence[Any]) -> dict[str, Any]:
        shown, cursor = paged(items, self.limit, self.cursor)
        return {name: shown, "count": len(items), "next_cursor": cursor}


Paging = Annotated[_Paging, Depends(_Paging)]
