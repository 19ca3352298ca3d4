"""The public face of the library."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from afterwit.project.project import Project

__all__ = ["Project"]


def __getattr__(name: str) -> object:
    """It loads on first use, so that a command can import the one part of it that it needs."""
    if name != "Project":
        raise AttributeError(f"module 'afterwit.project' has no attribute {name!r}")
    from afterwit.project.project import Project

    return Project
