"""Our entries in the text of a host's settings."""

import json
import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from afterwit.core.errors import InputError, first_line
from afterwit.hosts import jsontext
from afterwit.hosts.dialects import Host

TIMEOUT_SECONDS = 10
"""The host's own limit, in the unit that all three use. A hook gives up well before."""
EMPTY = "{}\n"
_OURS = re.compile(r"""\bafterwit(?:\.exe)?['"]? hook [\w-]+""")


def command(host: Host, home: Path) -> str:
    """With full paths, since a host that starts from the desktop has neither the shell's PATH nor its variables."""
    script = Path(sysconfig.get_path("scripts"), "afterwit")
    program = [script.as_posix()] if script.is_file() else [Path(sys.executable).as_posix(), "-P", "-m", "afterwit"]
    words = [*program, "hook", host.name, "--home", home.as_posix()]
    return shlex.join(words) if os.name == "posix" else " ".join(f'"{w}"' if " " in w else w for w in words)


def parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        settings = json.loads(text.removeprefix("\ufeff"))
    except ValueError as error:
        raise InputError(f"{path} is not JSON ({first_line(error)}), so it was not changed. Mend it first.") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(listed, list) for listed in hooks.values()):
        raise InputError(f'{path} does not hold "hooks" as lists by event, so it was not changed. Mend it first.')
    return dict(settings)


def ours(settings: dict[str, Any]) -> Iterator[tuple[jsontext.Route, str]]:
    """Where each of our commands is, and its text. One that shares a group with the user's is picked out of it."""
    for event, listed in settings.get("hooks", {}).items():
        for place, entry in enumerate(listed):
            handlers = entry.get("hooks", [entry]) if isinstance(entry, dict) else None
            for inner, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if isinstance(handler, dict) and _OURS.search(text := str(handler.get("command"))):
                    yield ("hooks", event, place, *(("hooks", inner) if len(handlers or ()) > 1 else ())), text


def with_ours(text: str, path: Path, host: Host, home: Path) -> tuple[str, list[str]]:
    """The new text, and the keys that had to be made for it."""
    made = []
    if host.name == "cursor" and "version" not in parsed(text, path):
        text, made = jsontext.add(text, (), 1, "version"), ["version"]
    if "hooks" not in parsed(text, path):
        text, made = jsontext.add(text, (), {}, "hooks"), [*made, "hooks"]
    for event, moment in host.moments.items():
        if event not in parsed(text, path)["hooks"]:
            text, made = jsontext.add(text, ("hooks",), [], event), [*made, event]
        text = jsontext.add(text, ("hooks", event), host.entry(command(host, home), moment, TIMEOUT_SECONDS))
    return text, made


def is_current(settings: dict[str, Any], host: Host, home: Path) -> bool:
    wanted = {event: host.entry(command(host, home), moment, TIMEOUT_SECONDS) for event, moment in host.moments.items()}
    present = all(entry in settings.get("hooks", {}).get(event, ()) for event, entry in wanted.items())
    return present and len(list(ours(settings))) == len(wanted)


def without_ours(text: str, path: Path, made: Collection[str] | None) -> str:
    """Keys that were `made` for us go too, unless the user has put them to use. With no record, what we empty goes."""
    found = [route for route, _ in ours(parsed(text, path))]
    for route in reversed(found):
        text = jsontext.remove(text, route)
    if made is None:
        made = {name for route in found for name in map(str, route[:2])}
    for event, listed in reversed(parsed(text, path).get("hooks", {}).items()):
        if event in made and not listed:
            text = jsontext.remove(text, ("hooks", event))
    settings = parsed(text, path)
    if "hooks" in made and settings.get("hooks") == {}:
        text = jsontext.remove(text, ("hooks",))
    if "version" in made and "version" in settings and not any(settings.get("hooks", {}).values()):
        text = jsontext.remove(text, ("version",))
    return text
