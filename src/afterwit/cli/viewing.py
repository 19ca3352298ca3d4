"""`ui`."""

import socket
import threading
import webbrowser
from contextlib import suppress
from urllib.parse import quote

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console
from afterwit.client import links
from afterwit.core.errors import RunError
from afterwit.core.scope import Scope
from afterwit.workflows.workspace import Workspace


@command(
    "ui",
    click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any that is free."),
    click.option("--no-browser", is_flag=True, help="Only print the address."),
)
def ui(console: Console, port: int, no_browser: bool) -> None:
    """It serves this machine alone, until Ctrl-C. For a project on a team server, it opens the server's pages."""
    workspace = Workspace(None, console.scope)
    click.get_current_context().call_on_close(workspace.close)
    if link := links.find(workspace):
        url = _on_server(link)
        console.show({"url": url}, f"This project lives on a team server. Its dashboard is at {url}")
        console.note("If it asks you to sign in, `afterwit login --browser-link` prints a link for that.")
        if not no_browser:
            webbrowser.open(url)
        return
    with _listening(port) as listener:
        _serve(console, workspace, listener, browser=not no_browser)


def _on_server(link: links.Link) -> str:
    """Without the org, the server finds the project by its name, if a path can hold that."""
    if link.org:
        return f"{link.server}/p/{Scope(link.org, link.project).project_id}/"
    return link.server if "/" in link.project else f"{link.server}/p/{quote(link.project)}/"


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise RunError(f"Port {port} cannot be used: {error.strerror}. Leave out --port to take a free one.") from error


def _serve(console: Console, workspace: Workspace, listener: socket.socket, *, browser: bool) -> None:
    import uvicorn

    from afterwit.web.local import LocalDashboard
    from afterwit.workflows.views import catalogue, trends

    trends.catch_up(workspace)
    with catalogue.opened(workspace):  # both now, so that the first page is as quick as the rest
        pass
    local = LocalDashboard(workspace, listener.getsockname()[1])
    console.show({"url": local.url}, f"The dashboard of {workspace.scope.project} is at {local.url}")
    console.note("Keep that address to yourself. Ctrl-C stops it.")
    if browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=(local.ticket(),), daemon=True).start()
    config = uvicorn.Config(local.app, log_level="warning", access_log=False, proxy_headers=False, ws="none")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
