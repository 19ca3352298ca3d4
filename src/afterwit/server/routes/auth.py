"""Signing in, and a user's own orgs, projects and devices."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Request
from pydantic import AliasChoices, BaseModel, Field

from afterwit.server import devices, people
from afterwit.server.callers import Caller
from afterwit.server.devices import SignedIn
from afterwit.server.gate import Authenticated, Gated, address_of
from afterwit.server.paging import Paging
from afterwit.server.refusals import Refusal
from afterwit.store.access import Device, Listed


async def _paced(request: Request, gate: Gated) -> None:
    gate.pace_anonymous(request)


async def _person(caller: Authenticated) -> Caller:
    if caller.service:
        raise Refusal(403, "no_access", "This is for a person, and a service token is none. Run `afterwit login`.")
    return caller


router = APIRouter(prefix="/api/v1/auth", tags=["Signing in"])
Person = Annotated[Caller, Depends(_person)]
InOrg = Annotated[str | None, Header(alias="X-ACE-Org")]
_PACED = [Depends(_paced)]


class DeviceRequest(BaseModel):
    client_type: str = "cli"
    device_id: str | None = Field(None, pattern=r"^[A-Za-z0-9_:-][A-Za-z0-9_.:-]{0,63}$")
    device_name: str | None = None


class DeviceCode(BaseModel):
    device_code: str


class Renewal(BaseModel):
    refresh_token: str = Field(validation_alias=AliasChoices("refresh_token", "refreshToken"))


class DeviceName(BaseModel):
    device_name: str


@router.post("/device", dependencies=_PACED)
def start_sign_in(request: Request, gate: Gated, body: DeviceRequest) -> dict[str, Any]:
    """The device flow of RFC 8628: show the code and the address, then poll for the token."""
    issued = devices.start(gate.accounts, body.client_type, body.device_id, body.device_name)
    page, code = f"{address_of(request)}/device", issued.credential.name
    return {
        "device_code": issued.secret,
        "user_code": code,
        "verification_uri": page,
        "verification_uri_complete": f"{page}?code={code}",
        "expires_in": devices.CODE_SECONDS,
        "interval": devices.POLL_SECONDS,
    }


@router.post("/device/token", dependencies=_PACED)
def finish_sign_in(gate: Gated, body: DeviceCode) -> dict[str, Any]:
    """Until then 400, with the `error` authorization_pending, slow_down, expired_token or access_denied."""
    return _tokens(devices.poll(gate.accounts, body.device_code))


@router.post("/refresh", dependencies=_PACED)
def refresh(gate: Gated, body: Renewal) -> dict[str, Any]:
    """A new pair of tokens. Sending the old refresh token again after a minute signs its device out."""
    return _tokens(devices.refresh(gate.accounts, body.refresh_token))


@router.get("/me")
async def me(caller: Authenticated) -> dict[str, Any]:
    held = caller.credential
    token = {"token_name": held.name or None, "project_id": held.project_id, "expires_at": held.expires_at}
    return _who(caller) | token | {"service": caller.service}


@router.post("/logout")
def log_out(gate: Gated, caller: Authenticated) -> dict[str, int]:
    """Sign this device out. A service token may be in use elsewhere, so only an admin revokes one."""
    device = caller.credential.device_id
    revoked = devices.sign_out(gate.accounts, caller.id, device) if device else 0
    gate.forget()
    return {"revoked_count": revoked}


@router.post("/link")
def browser_link(request: Request, gate: Gated, caller: Person) -> dict[str, Any]:
    """An address that signs one browser in as you."""
    secret = people.link(gate.accounts, caller.id).secret
    return {"url": people.url(address_of(request), secret), "expires_in": people.LINK_SECONDS}


@router.get("/projects")
def projects(gate: Gated, caller: Authenticated, paging: Paging, org: InOrg = None) -> dict[str, Any]:
    return paging("projects", [project_json(item) for item in gate.accounts.projects(caller, org or None)])


@router.get("/devices")
def list_devices(gate: Gated, caller: Person) -> list[dict[str, Any]]:
    return [_device(device, caller) for device in devices.of_user(gate.accounts, caller.id)]


@router.patch("/devices/{device_id}")
def rename_device(gate: Gated, caller: Person, device_id: str, body: DeviceName) -> dict[str, Any]:
    return _device(devices.rename(gate.accounts, caller.id, device_id, body.device_name), caller)


@router.delete("/devices/{device_id}")
def sign_device_out(gate: Gated, caller: Person, device_id: str) -> dict[str, int]:
    revoked = devices.sign_out(gate.accounts, caller.id, device_id)
    gate.forget()
    return {"revoked_count": revoked}


@router.get("/device-limit")
def device_limit(gate: Gated, caller: Person) -> dict[str, Any]:
    held = devices.of_user(gate.accounts, caller.id)
    return {"current_devices": len(held), "max_devices": gate.limits.devices, "is_custom": False}


def project_json(item: Listed) -> dict[str, str]:
    scope = item.scope
    names = {"project_name": scope.project, "org_name": scope.org}
    return {"project_id": scope.project_id, "org_id": scope.org_id, "created_at": item.created_at} | names


def _who(caller: Caller) -> dict[str, Any]:
    user = {"user_id": caller.credential.user_id, "email": caller.email}
    return user | {"user": user, "organizations": [org.to_dict() for org in caller.orgs.values()]}


def _tokens(signed: SignedIn) -> dict[str, Any]:
    return _who(signed.caller) | {
        "access_token": signed.access.secret,
        "token_type": "Bearer",
        "expires_in": devices.ACCESS_SECONDS,
        "expires_at": signed.access.credential.expires_at,
        "refresh_token": signed.refresh.secret,
        "refresh_expires_in": devices.REFRESH_SECONDS,
        "refresh_expires_at": signed.refresh.credential.expires_at,
        "device_id": signed.access.credential.device_id,
    }


def _device(device: Device, caller: Caller) -> dict[str, Any]:
    return {
        "device_id": device.id,
        "device_name": device.name,
        "first_seen_at": device.created_at,
        "last_seen_at": device.used_at,
        "clients": device.clients,
        "is_current": device.id == caller.credential.device_id,
    }
