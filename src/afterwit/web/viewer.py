"""Who is looking at the pages, and at which project."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import call
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from fastapi import Depends, Request

from afterwit.project import Project
from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True)
class Link:
    label: str
    href: str


@dataclass(frozen=True)
class Viewer:
    workspace: Workspace
    role: Literal["reader", "writer", "admin"] = "admin"
    actor: str = ""
    base: str = ""
    """The path that the pages are served under, with no slash at its end."""
    audit: Callable[[str, str], None] | None = None
    """Told of each change once it is made: the name of the `Project` method, and what it changed."""
    change: Callable[[Callable[[], Any]], Any] = call
    """Runs each action, so that a server can commit it together with its audit entry."""
    projects: Sequence[Link] = ()
    """Those that the viewer may switch to."""
    sign_out: str | None = None
    """Where the sign-out button posts to."""
    notice: str = ""
    """What the viewer's last action did. The dashboard fills it in."""

    @property
    def project(self) -> Project:
        return Project(self.workspace)

    @property
    def may_change(self) -> bool:
        return self.role != "reader"

    def url(self, *parts: object, **query: object) -> str:
        path = "/".join(quote(str(part), safe="") for part in parts)
        asked = urlencode({name: value for name, value in query.items() if value not in (None, "")})
        return f"{self.base}/{path}{'?' if asked else ''}{asked}"


async def _admitted(request: Request) -> Viewer:
    viewer: Viewer = request.state.viewer
    return viewer


Viewing = Annotated[Viewer, Depends(_admitted)]
