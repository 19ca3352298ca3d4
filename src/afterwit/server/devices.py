"""Signing a machine in by the device flow (RFC 8628), and keeping it signed in."""

import secrets
from dataclasses import dataclass, replace

from afterwit.core.errors import NotFoundError
from afterwit.server.accounts import DAY, HOUR, Accounts, Issued, label
from afterwit.server.callers import Caller
from afterwit.server.refusals import Refusal
from afterwit.store import access
from afterwit.store.access import Connection, Credential, Device

CODE_SECONDS = 600
POLL_SECONDS = 2
ACCESS_SECONDS = 48 * HOUR
REFRESH_SECONDS = 30 * DAY
REUSE_SECONDS = 60
"""Two processes on one machine may refresh at the same moment. A later reuse means that the token was copied."""
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


@dataclass(frozen=True, slots=True)
class SignedIn:
    access: Issued
    refresh: Issued
    caller: Caller


def start(accounts: Accounts, client: str, device_id: str | None, name: str | None) -> Issued:
    """The secret is the device code, and the credential's name the code that a person compares."""
    details = {"client": label(client, "The client type"), "name": label(name or client, "The device's name")}
    code = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(2))
    with accounts.changing() as connection:
        access.forget_expired(connection, accounts.now(-HOUR))
        fields = {"name": code, "device_id": device_id or f"dev_{secrets.token_hex(8)}", "details": details}
        return accounts.mint(connection, "device", CODE_SECONDS, **fields)


def waiting(accounts: Accounts, connection: Connection, code: str) -> Credential:
    letters = "".join(letter for letter in code.upper() if letter in _LETTERS)
    for found in access.credentials(connection, kind="device", name=f"{letters[:4]}-{letters[4:]}", user_id=None):
        if found.holds(accounts.now()):
            return found
    raise NotFoundError("No device is waiting with that code. Run `afterwit login` again for a new one.")


def decide(accounts: Accounts, code: str, user_id: str, *, approved: bool, most: int) -> None:
    with accounts.changing() as connection:
        found = waiting(accounts, connection, code)
        if not approved:
            access.revoke(connection, accounts.now(), id=found.id)
            return
        if len({device.id for device in _signed_in(accounts, connection, user_id)} | {found.device_id}) > most:
            raise Refusal(409, "device_limit", f"You have {most} devices signed in. Sign one out first.")
        access.save(connection, replace(found, user_id=user_id))


def poll(accounts: Accounts, device_code: str) -> SignedIn:
    with accounts.changing() as connection:
        found, now = accounts.find(connection, device_code, "device"), accounts.now()
        if found and found.revoked_at and not found.user_id:
            raise Refusal(400, "access_denied", "The sign-in was denied.")
        if found is None or not found.holds(now):
            raise Refusal(400, "expired_token", "The code has expired, or was used. Run `afterwit login` again.")
        if found.user_id:
            access.revoke(connection, now, id=found.id)
            _remember(connection, found, now)
            return _sign_in(accounts, connection, found)
        access.touch(connection, found, now)
    if (found.used_at or "") > accounts.now(-POLL_SECONDS / 2):
        raise Refusal(400, "slow_down", f"Ask at most every {POLL_SECONDS} seconds.")
    raise Refusal(400, "authorization_pending", "Nobody has approved the code yet.")


def refresh(accounts: Accounts, refresh_token: str) -> SignedIn:
    with accounts.changing() as connection:
        found = accounts.require_valid(accounts.find(connection, refresh_token, "refresh"))
        if found.used_at is None:
            access.touch(connection, found, accounts.now())
        if found.used_at is None or found.used_at > accounts.now(-REUSE_SECONDS):
            return _sign_in(accounts, connection, found)
        access.revoke(connection, accounts.now(), user_id=found.user_id, device_id=found.device_id)
    raise Refusal(401, "not_logged_in", "That refresh token was used before, so its device is signed out.")


def of_user(accounts: Accounts, user_id: str) -> list[Device]:
    with accounts.database.read() as connection:
        return _signed_in(accounts, connection, user_id)


def _signed_in(accounts: Accounts, connection: Connection, user_id: str) -> list[Device]:
    held = access.credentials(connection, user_id=user_id, kind="refresh", revoked_at=None)
    live = {item.device_id for item in held if item.holds(accounts.now())}
    return [device for device in access.devices(connection, user_id=user_id) if device.id in live]


def rename(accounts: Accounts, user_id: str, device_id: str, name: str) -> Device:
    with accounts.changing() as connection:
        renamed = replace(_device(connection, user_id, device_id), name=label(name, "The device's name"))
        access.save(connection, renamed)
    return renamed


def sign_out(accounts: Accounts, user_id: str, device_id: str) -> int:
    """Returns how many tokens that revoked."""
    with accounts.changing() as connection:
        access.remove(connection, _device(connection, user_id, device_id))
        return access.revoke(connection, accounts.now(), user_id=user_id, device_id=device_id)


def _device(connection: Connection, user_id: str, device_id: str) -> Device:
    for device in access.devices(connection, user_id=user_id, id=device_id):
        return device
    raise NotFoundError("You have no such device. `afterwit devices` lists yours.")


def _remember(connection: Connection, code: Credential, now: str) -> None:
    new = Device(str(code.user_id), str(code.device_id), code.details["name"], [], now, now)
    known = next(iter(access.devices(connection, user_id=new.user_id, id=new.id)), new)
    access.save(connection, replace(known, clients=sorted({*known.clients, code.details["client"]}), used_at=now))


def _sign_in(accounts: Accounts, connection: Connection, proof: Credential) -> SignedIn:
    owner = {"user_id": proof.user_id, "device_id": proof.device_id}
    issued = accounts.mint(connection, "access", ACCESS_SECONDS, **owner)
    renewal = accounts.mint(connection, "refresh", REFRESH_SECONDS, **owner)
    return SignedIn(issued, renewal, accounts.holder(connection, issued.credential))
