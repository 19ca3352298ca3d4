"""The public face of the library."""

from afterwit.project.project import Project

__all__ = ["Project"]
