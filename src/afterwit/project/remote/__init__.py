"""`Project` on a team server. One table, in `operations`, gives both the server's routes and the client's methods."""

from afterwit.project.remote.project import RemoteProject

__all__ = ["RemoteProject"]
