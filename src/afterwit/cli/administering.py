"""`admin`: what the operator does, straight on the server's store."""

from dataclasses import asdict

import click

from afterwit.cli.options import command, command_group
from afterwit.cli.output import Console, table
from afterwit.cli.serving import FIRST_ORG, PORT, url_option
from afterwit.cli.webhooks import webhook
from afterwit.core.errors import InputError, NotFoundError
from afterwit.server import people
from afterwit.server.accounts import Accounts
from afterwit.server.callers import ROLES, Org
from afterwit.store import access
from afterwit.store.access import Role
from afterwit.workflows.tenants import Tenants

LOCAL_URL = f"http://127.0.0.1:{PORT}"
_role = click.option("--role", type=click.Choice(ROLES), default="writer", show_default=True)


@command_group("admin")
def admin(context: click.Context) -> None:
    """Run it where the server runs, with the same AFTERWIT_HOME or database_url. An org's admins can do the same in
    the browser. --org is by default `team`.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


admin.add_command(webhook)


@command(
    "token",
    _role,
    click.option("--all-projects", is_flag=True, help="For every project of the org, instead of --project."),
    click.option("--name", default="service", metavar="TEXT", help="What it is for."),
    click.option("--days", type=float, metavar="N", help="Until it expires. Default: never."),
    group=admin,
)
def token(console: Console, role: Role, all_projects: bool, name: str, days: float | None) -> None:
    """Make a service token. The org and the project are made if they are missing."""
    if all_projects == ("project" in console.scope):
        raise InputError("Give either --project NAME or --all-projects.")
    accounts, org = _opened(console, creating=True)
    issued = accounts.issue_token(org, console.scope.get("project"), role, name=name, days=days)
    if not console.json:
        console.note(f"The token {issued.credential.id}, with the role {role} in {org.name}. It is not shown again.")
    console.show(issued.to_dict(), issued.secret)


@command("invite", click.argument("email"), _role, url_option, group=admin)
def invite(console: Console, email: str, role: Role, url: str | None) -> None:
    """Make a link by which one person joins the org, within seven days. The org is made if it is missing."""
    issued = people.invite(*_opened(console, creating=True), email, role)
    link, held = people.url(url or LOCAL_URL, issued.secret), issued.credential
    console.show({"id": held.id, "url": link, "expires_at": held.expires_at}, link)


@command("link", click.argument("email"), url_option, group=admin)
def link(console: Console, email: str, url: str | None) -> None:
    """Make a link that signs a member in, within ten minutes."""
    accounts, org = _opened(console)
    with accounts.database.read() as connection:
        member = people.member(connection, org, email)
    issued = people.link(accounts, member.user_id)
    with accounts.changing() as connection:
        accounts.note(connection, org, "member.link", member.email)
    address = people.url(url or LOCAL_URL, issued.secret)
    console.show({"url": address, "expires_at": issued.credential.expires_at}, address)


@command("members", group=admin)
def members(console: Console) -> None:
    """List the org's members."""
    found = people.members(*_opened(console))
    text = table((member.email, member.role, f"since {member.created_at[:10]}") for member in found)
    console.show({"members": [asdict(member) for member in found]}, text or "Nobody yet. Try `afterwit admin invite`.")


@command("role", click.argument("email"), click.argument("role", type=click.Choice(ROLES)), group=admin)
def change_role(console: Console, email: str, role: Role) -> None:
    """Give a member another role."""
    member = people.change(*_opened(console), email, role)
    console.show(asdict(member), f"{member.email} has the role {role}.")


@command("tokens", group=admin)
def tokens(console: Console) -> None:
    """List the org's service tokens and open invites."""
    accounts, org = _opened(console)
    found = accounts.tokens(org)
    rows = [
        (
            *(each[name] for name in ("id", "kind", "role")),
            each["project_name"] or "(all)",
            "active" if each["active"] else "revoked" if each["revoked_at"] else "expired",
            f"used {each['used_at'][:10]}" if each["used_at"] else "unused",
            each["name"],
        )
        for each in found
    ]
    console.show({"tokens": found}, table(rows) or "None yet. Try `afterwit admin token`.")


@command("revoke", click.argument("what", metavar="ID|EMAIL"), group=admin)
def revoke(console: Console, what: str) -> None:
    """Revoke a token or an invite by its id, or remove a member. Every server obeys within two seconds."""
    accounts, org = _opened(console)
    if "@" in what:
        people.change(accounts, org, what, None)
    else:
        accounts.revoke_token(org, what)
    console.show({"revoked": what}, f"{what} has no access to {org.name} any more.")


@command(
    "audit",
    click.option("--limit", type=click.IntRange(1, 10**6), default=50, show_default=True, metavar="N"),
    click.option("--cursor", metavar="TEXT", help="The `next_cursor` of the page before."),
    group=admin,
)
def audit(console: Console, limit: int, cursor: str | None) -> None:
    """Show who changed access or what is live, newest first. --project narrows it."""
    accounts, org = _opened(console)
    with accounts.database.read() as connection:
        names = {item.scope.project_id: item.scope.project for item in access.projects_of(connection, [org.id])}
    wanted = console.scope.get("project")
    project_id = next((key for key, name in names.items() if wanted in (key, name)), None)
    if wanted and not project_id:
        raise NotFoundError(f"The org {org.name} has no project {wanted}.")
    entries, following = accounts.audit(org, project_id, limit, cursor)
    rows = [
        (it.created_at[:19].replace("T", " "), it.actor, names.get(it.project_id or "", ""), it.action, it.subject)
        for it in entries
    ]
    console.show({"entries": list(map(asdict, entries)), "next_cursor": following}, table(rows) or "Nothing yet.")


def _opened(console: Console, *, creating: bool = False) -> tuple[Accounts, Org]:
    org, tenants = Org.of_operator(console.scope.get("org", FIRST_ORG)), Tenants()
    click.get_current_context().call_on_close(tenants.close)
    with tenants.database.read() as connection:
        known = access.org_names(connection, None)
    if not creating and org.id not in known:
        raise NotFoundError(f"This store has no org {org.name}. Give --org: {', '.join(known.values()) or 'none yet'}.")
    return Accounts(tenants.database), org
