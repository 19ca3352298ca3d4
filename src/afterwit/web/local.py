"""The dashboard of one project, for this machine's user alone."""

import secrets
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from afterwit.web.origins import same_origin
from afterwit.web.rendering import assets, page
from afterwit.web.routing import dashboard
from afterwit.web.viewer import Viewer
from afterwit.workflows.workspace import Workspace

HOSTS = ("127.0.0.1", "localhost")


class LocalDashboard:
    """Other users of the machine can reach the port, so every page lies under a secret path.

    A cookie would not do: browsers send it to every port of the host, and so to those users' servers too.
    """

    def __init__(self, workspace: Workspace, port: int) -> None:
        self._origin, self._secret = f"http://{HOSTS[0]}:{port}", secrets.token_urlsafe(16)
        self._tickets: set[str] = set()
        viewer = Viewer(workspace, base=f"/{self._secret}")

        async def the_user() -> Viewer:
            return viewer

        self.app = FastAPI(openapi_url=None)
        self.app.middleware("http")(self._guard)
        self.app.mount("/static", assets())
        self.app.include_router(dashboard(the_user), prefix=viewer.base)
        self.app.add_exception_handler(404, lambda *_: _notice(404, "Not found", "There is no such page."))

    @property
    def url(self) -> str:
        return f"{self._origin}/{self._secret}/"

    def ticket(self) -> str:
        """An address that leads to the pages once. It is for a browser's command line, which anyone can read."""
        self._tickets.add(ticket := secrets.token_urlsafe(16))
        return f"{self._origin}/{ticket}"

    async def _guard(self, request: Request, serve: Callable[[Request], Awaitable[Response]]) -> Response:
        # Another site's name can be made to lead to this machine, and would then count as our origin.
        if request.headers.get("host", "").partition(":")[0] not in HOSTS:
            return _notice(403, "Not allowed", f"The dashboard answers only at {HOSTS[0]}.")
        if "origin" in request.headers and not same_origin(request):
            return _notice(403, "Not allowed", "Another site's page cannot use the dashboard.")
        first = request.scope["path"].removeprefix("/").partition("/")[0]
        if first in self._tickets:
            self._tickets.remove(first)
            return RedirectResponse(f"/{self._secret}/", 303)
        if first == "static" or secrets.compare_digest(first.encode(errors="replace"), self._secret.encode()):
            return await serve(request)
        return _notice(
            403, "Use the full link", "Open the address that `afterwit ui` printed. It is new at each start."
        )


def _notice(status: int, title: str, message: str) -> Response:
    return page("web/templates/notice.html", status, title=title, message=message)
