"""Members: inviting them, signing their browsers in, and removing them.

No mail is sent, so an address proves nothing. An invite therefore never opens an account that exists: if it did,
the admin of one org could invite a member of another, and follow the link themself.
"""

import re
import secrets
from dataclasses import replace

from afterwit.core.errors import InputError, NotFoundError
from afterwit.core.text import is_name
from afterwit.server.accounts import DAY, Accounts, Issued
from afterwit.server.callers import Org
from afterwit.server.refusals import Refusal
from afterwit.store import access
from afterwit.store.access import Connection, Credential, Member, Role

INVITE_SECONDS = 7 * DAY
FIRST_LINK_SECONDS = DAY
LINK_SECONDS = 600
BROWSER_SECONDS = 30 * DAY


def address(email: str) -> str:
    email = email.strip().lower()
    if not is_name(email) or not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise InputError("Give an email address, like ada@example.com.")
    return email


def url(server: str, secret: str) -> str:
    return f"{server.rstrip('/')}/join/{secret}"


def first_link(accounts: Accounts, org: Org) -> Issued | None:
    """An admin's invite with no address on it, as long as the server has no member."""
    with accounts.changing() as connection:
        if access.members(connection):
            return None
        access.add_org(connection, org.id, org.name, accounts.now())
        return accounts.mint(connection, "invite", FIRST_LINK_SECONDS, org_id=org.id, role="admin")


def invite(accounts: Accounts, org: Org, email: str, role: Role) -> Issued:
    """It replaces an open invite to the same address."""
    email = address(email)
    with accounts.changing() as connection:
        access.add_org(connection, org.id, org.name, accounts.now())
        access.revoke(connection, accounts.now(), kind="invite", org_id=org.id, name=email)
        accounts.note(connection, org, "member.invite", f"{email} as {role}")
        fields = {"org_id": org.id, "role": role, "name": email, "details": {"by": org.actor}}
        return accounts.mint(connection, "invite", INVITE_SECONDS, **fields)


def link(accounts: Accounts, user_id: str) -> Issued:
    """Signs one more browser in."""
    with accounts.changing() as connection:
        return accounts.mint(connection, "link", LINK_SECONDS, user_id=user_id)


def offer(accounts: Accounts, secret: str) -> tuple[Credential, str]:
    """An invite and its org's name, or a link and its user's address. Looking does not spend it."""
    with accounts.database.read() as connection:
        found = _unspent(accounts, connection, secret)
        if found.org_id:
            return found, access.org_names(connection, [found.org_id])[found.org_id]
        return found, access.email_of(connection, str(found.user_id))


def accept(accounts: Accounts, secret: str, *, email: str = "", user_id: str | None = None) -> Issued:
    """Spend an invite or a link, for a browser's session. `user_id` is who that browser is signed in as."""
    with accounts.changing() as connection:
        found = _unspent(accounts, connection, secret)
        access.revoke(connection, accounts.now(), id=found.id)
        user_id = found.user_id or _join(accounts, connection, found, address(found.name or email), user_id)
        return accounts.mint(connection, "browser", BROWSER_SECONDS, user_id=user_id)


def sign_out(accounts: Accounts, user_id: str, session: str | None) -> None:
    """One browser, by its credential's id, or with None all of them."""
    with accounts.changing() as connection:
        only = {"id": session} if session else {}
        access.revoke(connection, accounts.now(), kind="browser", user_id=user_id, **only)


def members(accounts: Accounts, org: Org) -> list[Member]:
    with accounts.database.read() as connection:
        return access.members(connection, org_id=org.id)


def member(connection: Connection, org: Org, named: str) -> Member:
    """By user id or address."""
    for each in access.members(connection, org_id=org.id):
        if named.strip().lower() in (each.user_id, each.email):
            return each
    raise NotFoundError(f"The org {org.name} has no such member.")


def change(accounts: Accounts, org: Org, named: str, role: Role | None) -> Member:
    """Give a member another role, or with None remove them. Invites to them or from them are withdrawn."""
    with accounts.changing() as connection:
        found = member(connection, org, named)
        if role != "admin" and access.members(connection, org_id=org.id, role="admin") == [found]:
            raise Refusal(409, "last_admin", f"{found.email} is the only admin. Make another member an admin first.")
        for offered in access.credentials(connection, kind="invite", org_id=org.id, revoked_at=None):
            if role != "admin" and found.email in (offered.name, offered.details.get("by")):
                access.revoke(connection, accounts.now(), id=offered.id)
        if role is None:
            access.remove(connection, found)
            accounts.note(connection, org, "member.remove", found.email)
            return found
        access.save(connection, changed := replace(found, role=role))
        accounts.note(connection, org, "member.role", f"{found.email} as {role}")
        return changed


def _unspent(accounts: Accounts, connection: Connection, secret: str) -> Credential:
    found = accounts.find(connection, secret, "invite", "link")
    if found is None or not found.holds(accounts.now()):
        raise Refusal(410, "link_spent", "This link was used or withdrawn, or has expired. Ask for a new one.")
    return found


def _join(accounts: Accounts, connection: Connection, offered: Credential, email: str, user_id: str | None) -> str:
    """Whoever had this address in the org gives way: that is how a member with no session left gets back in."""
    now, org_id, role = accounts.now(), str(offered.org_id), offered.role or "reader"
    if user_id is None:
        access.add_user(connection, user_id := f"usr_{secrets.token_hex(10)}", email, now)
    elif any(held.email != email for held in access.members(connection, org_id=org_id, user_id=user_id)):
        raise Refusal(409, "already_member", f"This invite is for {email}, and you are a member already. Pass it on.")
    had_admin = bool(access.members(connection, org_id=org_id, role="admin"))
    for former in access.members(connection, org_id=org_id, email=email):
        access.remove(connection, former)
    access.save(connection, Member(org_id, user_id, email, role, now))
    if had_admin and not access.members(connection, org_id=org_id, role="admin"):
        raise Refusal(409, "last_admin", f"{email} is the only admin, and this invite is for a {role}.")
    access.revoke(connection, now, kind="invite", name="")  # each start without a member printed a first link
    accounts.note(connection, Org(org_id, "", role, email), "member.join", f"{email} as {role}")
    return user_id
