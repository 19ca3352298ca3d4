"""Templates, the headers of every page, and the static files."""

from typing import Any

from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from afterwit.web.templating import STATIC, templates

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def page(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(templates.get_template(template).render(values), status, HEADERS)


def assets() -> StaticFiles:
    """To be mounted at `/static`. It holds no data, so it needs no sign-in."""
    return StaticFiles(directory=STATIC)
