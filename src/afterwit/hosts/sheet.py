"""The little that a hook needs of a playbook at every tool call: pinned rules, guards and triggers, in one file.

It is checked against the store at each read, so no edit is ever missed. Deleting it loses nothing.
"""

import json
import os

from afterwit.coldstart import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from afterwit.core.state import State
    from afterwit.redaction import Redactor
    from afterwit.workflows.workspace import Workspace

NAME = "hooks.snapshot"
LAYOUT = 1
_SETTINGS = ("REDACT_PERSONAL", "REDACT_PATTERNS", "MEASURE", "HOLDOUT_RATE")


class Sheet:
    def __init__(self, home: str, held: "dict[str, Any]") -> None:
        self._home = home
        self.stamp: list[object] = held["stamp"]
        self.pinned: list[tuple[str, str]] = held["pinned"]
        """Each rule's id and text."""
        self.triggered: list[tuple[str, str, bool, dict[str, list[str]], list[str]]] = held["triggered"]
        """Each rule's id, text, guard flag and triggers, and words of which a matching call must hold one."""
        self._holdout_rate: float | None = held["holdout_rate"]
        self._redaction: dict[str, Any] = held["redaction"]

    def unwithheld(self, lessons: list[tuple[str, str]], seed: tuple[str, str]) -> list[tuple[str, str]]:
        """While measuring is on, a trigger must not show what the session's searches go without."""
        if not (self._holdout_rate and lessons):
            return lessons
        from afterwit.core.lessons import Lesson
        from afterwit.impact.withholding import Lots

        always = {key for key, _ in self.pinned} | {entry[0] for entry in self.triggered if entry[2]}
        lots = Lots(self._holdout_rate, seed)
        return [(key, text) for key, text in lessons if key in always or not lots.withholds(Lesson(content=text))]

    def redactor(self) -> "Redactor":
        """As `Workspace.redactor` for traffic. Keys are read from where they are kept, and never copied here."""
        from afterwit.redaction import Redactor, own_keys

        filed = {}
        if self._redaction["filed"]:
            import tomllib

            with open(os.path.join(self._home, "config.toml"), encoding="utf-8-sig") as file:
                filed = tomllib.loads(file.read())
        keys = own_keys(filed.get("api_key"), filed.get("token"))
        return Redactor(personal=self._redaction["personal"], values=keys, patterns=self._redaction["patterns"])


def current(home: str, place: dict[str, str]) -> Sheet | None:
    """None if it is missing, damaged or behind. A database server is too slow to ask, so it is not asked."""
    stamp = _stamp(home, place)
    try:
        with open(os.path.join(place["folder"], NAME), "rb") as file:
            sheet = Sheet(home, json.loads(file.read()))
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return sheet if sheet.stamp == stamp else None


def place_of(workspace: "Workspace") -> dict[str, str]:
    database = "" if isinstance(workspace.database, str) else str(workspace.database)
    return {
        "root": os.getcwd(),
        "id": workspace.scope.project_id,
        "folder": str(workspace.folder),
        "database": database,
    }


def refreshed(workspace: "Workspace") -> Sheet:
    home, place = str(workspace.home), place_of(workspace)
    return (current(home, place) if place["database"] else None) or _made(workspace, home, place)


def keep_current(workspace: "Workspace", since: "State") -> None:
    """After an edit, if hooks use this project, so that the next one need not open the store. On failure it will."""
    from contextlib import suppress

    from afterwit.core.errors import AfterwitError

    with suppress(AfterwitError, OSError):
        if (workspace.folder / NAME).exists() and workspace.state() != since:
            refreshed(workspace)


def _made(workspace: "Workspace", home: str, place: dict[str, str]) -> Sheet:
    from afterwit import settings
    from afterwit.files import write_atomically
    from afterwit.store import lessons

    store = workspace.store
    stamp = _stamp(home, place)  # first, so that an edit made meanwhile leaves the sheet behind and not wrong
    with store.read() as tx:
        marked = lessons.marked(tx, "triggers", pinned=True)
    rules = [lesson for lesson in marked if lesson.status == "live" and lesson.kind == "rule"]
    chosen, filed = workspace.settings(), settings.from_file(workspace.home).keys() & {"api_key", "token"}
    held = {
        "stamp": stamp,
        "pinned": [(rule.id, rule.content) for rule in rules if rule.pinned],
        "triggered": [(r.id, r.content, r.guard, found, _clues(found)) for r in rules if (found := r.triggers)],
        "holdout_rate": chosen.holdout_rate if chosen.measure else None,
        "redaction": {"personal": chosen.redact_personal, "patterns": chosen.redact_patterns, "filed": bool(filed)},
    }
    workspace.folder.mkdir(parents=True, exist_ok=True)
    write_atomically(workspace.folder / NAME, json.dumps(held).encode())
    if _stamp(home, place) != stamp:  # it may have been an erase, which missed this file
        (workspace.folder / NAME).unlink(missing_ok=True)
    return Sheet(home, held)


def _stamp(home: str, place: dict[str, str]) -> list[object]:
    config = os.path.join(home, "config.toml")
    return [
        LAYOUT,
        clock.read(place["database"], place["id"]) if place["database"] else None,
        os.stat(config).st_mtime_ns if os.path.exists(config) else None,
        *(os.environ.get(f"AFTERWIT_{name}") for name in _SETTINGS),
    ]


def _clues(triggers: dict[str, list[str]]) -> list[str]:
    """Looking for a word is far quicker than matching, and rules out nearly every lesson."""
    from afterwit.core.shell import commands, program

    texts = [text.replace("/", " ") for text in triggers.get("paths", ())] + triggers.get("errors", [])
    for pattern in triggers.get("commands", ()):
        for first, *rest in commands(pattern)[:1]:
            texts.append(" ".join([program(first), *(word for word in rest if not word.startswith("-"))]))
    return [max(text.casefold().replace("*", " ").split() or [""], key=len) for text in texts]
