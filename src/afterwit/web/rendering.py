"""Templates, the headers of every page, and the static files."""

from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined

STATIC = Path(__file__).with_name("static")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

templates = Environment(
    loader=PackageLoader("afterwit", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
"""A template is named by its path in the package, so other doors keep their own: `server/templates/invite.html`."""


def page(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(templates.get_template(template).render(values), status, HEADERS)


def assets() -> StaticFiles:
    """To be mounted at `/static`. It holds no data, so it needs no sign-in."""
    return StaticFiles(directory=STATIC)
