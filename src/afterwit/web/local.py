"""The dashboard of one project, for this machine's user alone."""

import secrets
import time
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from afterwit.web.origins import same_origin
from afterwit.web.rendering import HEADERS, assets, page
from afterwit.web.routing import dashboard
from afterwit.web.viewer import Viewer
from afterwit.workflows.workspace import Workspace

HOSTS = ("127.0.0.1", "localhost")
COOKIE = "afterwit_ui"
TICKET_SECONDS = 120


class LocalDashboard:
    """Other users of the machine can reach the port, so a browser must hold the secret, as a cookie.

    Browsers send a cookie to every port of the host. So it is tied to a random path, which those users' servers do
    not know, and the pages lie under that. The path alone, as an address bar shows it, opens nothing.
    """

    def __init__(self, workspace: Workspace, port: int) -> None:
        self._origin, self._secret = f"http://{HOSTS[0]}:{port}", secrets.token_urlsafe(16)
        self._base = f"/{secrets.token_urlsafe(9)}"
        self._tickets: dict[str, float] = {}
        viewer = Viewer(workspace, base=self._base)

        async def the_user() -> Viewer:
            return viewer

        self.app = FastAPI(openapi_url=None)
        self.app.middleware("http")(self._guard)
        self.app.mount("/static", assets())
        self.app.include_router(dashboard(the_user), prefix=self._base)
        self.app.add_exception_handler(404, lambda *_: _notice(404, "Not found", "There is no such page.", self._base))

    @property
    def url(self) -> str:
        """It lets a browser in, and leads on to whatever page is added to it."""
        return f"{self._origin}/{self._secret}/"

    def ticket(self, seconds: float = TICKET_SECONDS) -> str:
        """An address that leads to the pages once. It is for a browser's command line, which anyone can read."""
        self._tickets[ticket := secrets.token_urlsafe(16)] = time.monotonic() + seconds
        return f"{self._origin}/{ticket}"

    async def _guard(self, request: Request, serve: Callable[[Request], Awaitable[Response]]) -> Response:
        # Another site's name can be made to lead to this machine, and would then count as our origin.
        if request.headers.get("host", "").partition(":")[0] not in HOSTS:
            return _notice(403, "Not allowed", f"The dashboard answers only at {HOSTS[0]}.")
        if "origin" in request.headers and not same_origin(request):
            return _notice(403, "Not allowed", "Another site's page cannot use the dashboard.")
        first, _, rest = request.scope["path"].removeprefix("/").partition("/")
        if self._is_secret(first) or time.monotonic() < self._tickets.pop(first, 0):
            then = f"{self._base}/{rest}?{request.url.query}".removesuffix("?")
            response = RedirectResponse(then, 303, HEADERS)
            response.set_cookie(COOKIE, self._secret, path=self._base, httponly=True, samesite="lax")
            return response
        if first == "static" or self._is_secret(request.cookies.get(COOKIE, "")):
            return await serve(request)
        return _notice(
            403, "Use the full link", "Open the address that `afterwit ui` printed. It is new at each start."
        )

    def _is_secret(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self._secret.encode())


def _notice(status: int, title: str, message: str, base: str | None = None) -> Response:
    return page("web/templates/notice.html", status, title=title, message=message, base=base)
