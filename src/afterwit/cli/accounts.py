"""`login`, `logout`, `whoami`, `orgs`, `switch-org`, `projects` and `devices`. None of them sends a project's data."""

import sys
import webbrowser
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from afterwit import settings
from afterwit.cli.options import command, command_group, typed_secret, yes_option
from afterwit.cli.output import Console, table
from afterwit.client import credentials, links, signing
from afterwit.client.server import AccessError, OutageError, Server
from afterwit.client.signing import ask
from afterwit.core.errors import InputError
from afterwit.workflows.workspace import Workspace

server_option = click.option("--server", metavar="URL", help="Default: this project's, or that of the last login.")


@dataclass(frozen=True, slots=True)
class Account:
    home: Path
    server: Server
    org: str | None


def account(console: Console, url: str | None) -> Account:
    local = Workspace(None, console.scope)
    home, kept = local.home, credentials.read(local.home)
    link = None if url else links.find(local)
    if not (url := url or (link.server if link else kept.current)):
        raise InputError("You are not signed in. Run `afterwit login URL`.")
    token = link.token if link else None
    server = Server(home, url, token, allow_http=settings.load(home).allow_http)
    click.get_current_context().call_on_close(server.close)
    login = None if token else kept.servers.get(server.url)
    return Account(home, server, console.scope.get("org") or (login.org if login else link.org if link else None))


@command(
    "login",
    click.argument("url", required=False),
    click.option("--with-token", is_flag=True, help="Read a token from standard input, instead of using a browser."),
    click.option("--browser/--no-browser", default=True, help="Open the approval page, or only print its address."),
    click.option("--browser-link", is_flag=True, help="You are signed in here: print a link that signs a browser in."),
    click.option("--allow-http", is_flag=True, help="Send the token in clear to a server on another machine."),
)
def login(
    console: Console, url: str | None, with_token: bool, browser: bool, browser_link: bool, allow_http: bool
) -> None:
    """You approve a code in a browser that an invite has signed in. URL is by default the last server."""
    home = settings.default_home()
    if browser_link:
        link = ask(account(console, url).server, "POST", "/link")
        return console.show(link, link["url"])
    if not (url := url or credentials.read(home).current):
        raise InputError("Give the server's address: afterwit login https://afterwit.example.com")

    def show(page: str, code: str) -> None:
        console.note(f"Open {page} and approve the code {code}.")
        if browser and sys.stdin.isatty() and page.startswith(("https://", "http://")):
            webbrowser.open(page)

    with Server(home, url, allow_http=allow_http or settings.load(home).allow_http) as server:
        token, renewal = (_token(), None) if with_token else signing.by_device(home, server, show)
    who = signing.keep(home, server.url, token, renewal, allow_http=server.in_clear)
    text = f"Signed in to {server.url} as {_name(who)}. Nothing is uploaded until you run `afterwit remote connect`."
    return console.show(_identity(server.url, who), text)


@command("logout", server_option)
def logout(console: Console, server: str | None) -> None:
    """The copies of that server's projects are deleted. Reports that still wait are kept for the next login."""
    found = account(console, server)
    url, revoked = found.server.url, False
    if url not in credentials.read(found.home).servers:
        raise InputError(f"This machine has no login for {url}.")
    _drop_copies(console, found.home, url)
    try:
        with Server(found.home, url, allow_http=found.server.in_clear) as own, suppress(AccessError):
            revoked = ask(own, "POST", "/logout")["revoked_count"] > 0
    except OutageError as error:
        console.note(f"{error} The token is not revoked: do that with `afterwit devices remove` on another machine.")
    signing.forget(found.home, url)
    console.show({"server": url, "revoked": revoked}, f"Signed out of {url}.")


@command("whoami", server_option)
def whoami(console: Console, server: str | None) -> None:
    found = account(console, server)
    who = ask(found.server, "GET", "/me")
    rows = [("Server", found.server.url), ("Signed in as", _name(who))]
    rows += [
        ("Org", f"{org['name']} ({org['role']})") for org in who["organizations"] if found.org in (None, org["name"])
    ]
    console.show(_identity(found.server.url, who) | {"org": found.org}, table(rows))


@command("orgs", server_option)
def orgs(console: Console, server: str | None) -> None:
    found = account(console, server)
    listed = ask(found.server, "GET", "/me")["organizations"]
    chosen = next((org["org_id"] for org in listed if found.org in (None, org["name"])), None)
    rows = [("*" if org["org_id"] == chosen else "-", org["org_id"], org["role"], org["name"]) for org in listed]
    value = {"count": len(listed), "default_org_id": chosen, "organizations": listed}
    console.show(value, table(rows) or "You are in no org. Ask an admin for an invite.")


@command("switch-org", click.argument("name"), server_option)
def switch_org(console: Console, name: str, server: str | None) -> None:
    """NAME is its name or id. A project that is connected already stays where it is."""
    found = account(console, server)
    chosen = org_named(found, name)
    with credentials.changing(found.home) as kept:
        if found.server.url not in kept.servers:
            raise InputError("A service token belongs to one org.")
        kept.servers[found.server.url] = replace(kept.servers[found.server.url], org=chosen["name"])
    console.show(chosen, f"You now work in {chosen['name']}, as {chosen['role']}.")


@command("projects", click.argument("verb", type=click.Choice(["list"]), required=False), server_option)
def projects(console: Console, verb: str | None, server: str | None) -> None:
    listed = projects_of(account(console, server))
    rows = [(each["project_id"], each["org_name"], each["project_name"]) for each in listed]
    console.show({"projects": listed, "count": len(listed)}, table(rows) or "There is no project yet.")


@command_group("devices")
def devices(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        context.invoke(list_devices)


@command("list", server_option, group=devices)
def list_devices(console: Console, server: str | None) -> None:
    """List the machines that are signed in as you."""
    listed = ask(account(console, server).server, "GET", "/devices")
    rows = [
        ("*" if it["is_current"] else "-", it["device_id"], it["last_seen_at"][:16], it["device_name"]) for it in listed
    ]
    console.show({"devices": listed}, table(rows))


@command("rename", click.argument("device"), click.argument("name"), server_option, group=devices)
def rename(console: Console, device: str, name: str, server: str | None) -> None:
    """Give a machine another name."""
    renamed = ask(account(console, server).server, "PATCH", _path(device), json={"device_name": name})
    console.show(renamed, f"It is now called {renamed['device_name']}.")


@command("remove", click.argument("device"), server_option, yes_option, group=devices)
def remove(console: Console, device: str, server: str | None, yes: bool) -> None:
    """Sign a machine out."""
    console.confirm(f"Sign {device} out?", "Nothing was changed.", yes=yes)
    console.show(ask(account(console, server).server, "DELETE", _path(device)), "It is signed out.")


@command("limit", server_option, group=devices)
def limit(console: Console, server: str | None) -> None:
    """Show how many machines you may have signed in."""
    found = ask(account(console, server).server, "GET", "/device-limit")
    console.show(found, f"{found['current_devices']} of {found['max_devices']} devices are signed in.")


def org_named(found: Account, name: str | None) -> dict[str, str]:
    """With no name, the first."""
    listed: list[dict[str, str]] = ask(found.server, "GET", "/me")["organizations"]
    for org in listed:
        if name in (None, org["name"], org["org_id"]):
            return org
    raise InputError(f"You are not in {'any org' if name is None else f'the org {name}'}. `afterwit orgs` lists yours.")


def projects_of(found: Account) -> list[dict[str, str]]:
    headers = {"X-ACE-Org": org_named(found, found.org)["org_id"]}
    listed: list[dict[str, str]] = []
    query: dict[str, str] = {}
    while True:
        page = ask(found.server, "GET", "/projects", headers=headers, params=query)
        listed += page["projects"]
        if not page["next_cursor"]:
            return listed
        query = {"cursor": page["next_cursor"]}


def _drop_copies(console: Console, home: Path, url: str) -> None:
    from afterwit.project.remote import RemoteProject

    local = Workspace(home, console.scope)
    for link in links.saved(home):
        if link.server == url:
            with RemoteProject(links.Copied(link, local)) as project:
                project.keeper.forget()


def _token() -> str:
    if not (token := typed_secret("Token")):
        raise InputError("The token is empty. Pipe it in: afterwit login URL --with-token < file")
    return token


def _name(who: Any) -> str:
    return str(who["email"] or f"the service token {who['token_name']}")


def _identity(url: str, who: Any) -> dict[str, Any]:
    return {"authenticated": True, "server": url, **who}


def _path(device: str) -> str:
    if not device.strip(".") or "/" in device:
        raise InputError("You have no such device. `afterwit devices` lists yours.")
    return f"/devices/{quote(device, safe='')}"
