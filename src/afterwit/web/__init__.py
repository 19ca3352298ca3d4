"""The dashboard: pages that `afterwit ui` serves on loopback, and the team server behind sign-in."""

from afterwit.web.origins import same_origin
from afterwit.web.rendering import assets, page
from afterwit.web.routing import dashboard
from afterwit.web.viewer import Link, Viewer

__all__ = ["Link", "Viewer", "assets", "dashboard", "page", "same_origin"]
