"""Whether a project lives on a server. Every cold search asks, so this imports nothing new."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from afterwit import settings
from afterwit.core.errors import InputError, first_line
from afterwit.core.text import digest
from afterwit.files import write_atomically
from afterwit.workflows.workspace import Workspace

LINK = "remote.json"


class Link:
    """A project on a server. Without a `token`, the one from `afterwit login` is used."""

    def __init__(self, home: Path, server: str, org: str | None, project: str, token: str | None = None) -> None:
        self.home, self.server, self.org, self.project, self.token = home, server.rstrip("/"), org, project, token
        # With no org named, only the token tells two orgs' projects of one name apart.
        self.folder = home / "remote" / digest(self.server, org or token, project)


class Copied(Workspace):
    """A workspace on this machine's copy of a server's project."""

    def __init__(self, link: Link, local: Workspace, part: str = "copy") -> None:
        link.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        link.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (link.folder / part).mkdir(exist_ok=True)
        named = {**local.arguments, "org": link.org or "local", "project": link.project}
        super().__init__(link.home, named, folder=link.folder / part)
        self.link, self.local = link, local


def open_workspace(home: Path | None, arguments: Mapping[str, Any]) -> Workspace:
    """The project's own workspace, or if it is connected, a `Copied` one."""
    local = Workspace(home, arguments)
    link = find(local)
    return Copied(link, local) if link else local


def find(local: Workspace) -> Link | None:
    """The settings `server_url` and `token` beat what `afterwit remote connect` wrote."""
    if local.names_server:
        return _from_settings(local)
    return _read(local.home, local.folder / LINK)


def saved(home: Path) -> list[Link]:
    return [link for path in home.glob(f"projects/*/{LINK}") if (link := _read(home, path))]


def _read(home: Path, path: Path) -> Link | None:
    try:
        kept = json.loads(path.read_bytes())
        return Link(home, kept["server"], kept["org"], kept["project"])
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} cannot be read: {first_line(error)}. Delete it, and connect again.") from error


def save(local: Workspace, link: Link) -> None:
    local.folder.mkdir(parents=True, exist_ok=True)
    kept = {"server": link.server, "org": link.org, "project": link.project}
    write_atomically(local.folder / LINK, json.dumps(kept).encode())


def remove(local: Workspace) -> None:
    (local.folder / LINK).unlink(missing_ok=True)


def _from_settings(local: Workspace) -> Link:
    server = token = issuer = None
    for layer in settings.layers(local.home, local.arguments).values():
        server = layer.get("server_url", server)
        if "token" in layer:
            token, issuer = layer["token"], layer.get("server_url")
    if not (server and token):
        raise InputError("The settings server_url and token go together. Give both, or neither.")
    if issuer and issuer.rstrip("/") != server.rstrip("/"):
        raise InputError("The token was set for another server_url. Give this server's token beside its address.")
    org = local.scope.org
    return Link(local.home, server, None if org == settings.Settings.org else org, local.scope.project, token)
