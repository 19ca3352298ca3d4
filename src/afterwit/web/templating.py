"""The templates, and what they may call. Every value is escaped, and one that is missing is an error."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from afterwit.learning.report import VERDICTS
from afterwit.web import charts, wording
from afterwit.web.differences import compared

STATIC = Path(__file__).with_name("static")

templates = Environment(
    loader=PackageLoader("afterwit", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
"""A template is named by its path in the package, so other doors keep their own: `server/templates/invite.html`."""
templates.filters.update(wording.FILTERS)
templates.globals.update(charts=charts, compared=compared, VERDICTS=VERDICTS)
