"""Printing a command's result, as text or as one JSON value."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TextIO, TypeVar, cast

import click

from afterwit.core.errors import InputError

if TYPE_CHECKING:
    from afterwit.project import Project
    from afterwit.project.opening import Opened
    from afterwit.workflows.workspace import Workspace

Part = TypeVar("Part", bound="Opened")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass
class Console:
    """One invocation: where its result goes, and the options that every command shares."""

    stdout: TextIO
    json: bool = False
    scope: dict[str, str] = field(default_factory=dict)

    def reading(self) -> "Workspace":
        """The project's own, or if it is on a team server, this machine's copy: so nothing may be written to it."""
        from afterwit.client.links import open_workspace

        opened = open_workspace(None, self.scope)
        click.get_current_context().call_on_close(opened.close)
        return opened

    def workspace(self) -> "Workspace":
        """For a command that needs the store itself."""
        from afterwit.client.links import Copied

        if isinstance(opened := self.reading(), Copied):
            raise InputError(f"This project is on {opened.link.server}, so do that on the server.")
        return opened

    def project(self, workspace: "Workspace | None" = None) -> "Project":
        from afterwit.project import Project

        return self.part(Project, workspace)

    def part(self, kind: type[Part], workspace: "Workspace | None" = None) -> Part:
        """The project, as one of the bases of `Project`: importing them all takes longer than most commands do.

        If the command changes it, the index is brought up to date afterwards, so that no search or hook has to.
        """
        from afterwit.client.links import Copied
        from afterwit.hosts import sheet

        workspace, context = workspace or self.reading(), click.get_current_context()
        if not isinstance(workspace, Copied):
            since = workspace.state()
            context.call_on_close(partial(sheet.keep_current, workspace, since))
            context.call_on_close(partial(workspace.prepare_if_changed, since))
            return kind(workspace)
        from afterwit.project.remote import RemoteProject

        remote = context.with_resource(RemoteProject(workspace))
        remote.notify = self.note
        return cast(Part, remote)

    def confirm(self, question: str, otherwise: str, *, yes: bool) -> None:
        if not (yes or agrees(question)):
            raise InputError(f"{otherwise} Pass --yes to go on without being asked.")

    def show(self, value: Any, text: str | Callable[[], str]) -> None:
        if self.json:
            click.echo(json.dumps(value), self.stdout)
        else:
            click.echo(harmless(text if isinstance(text, str) else text()), self.stdout)

    def note(self, text: str) -> None:
        click.echo(harmless(text), err=True)

    def note_redaction(self, given: str, kept: str) -> None:
        if kept.count("[secret]") + kept.count("[redacted]") > given.count("[secret]") + given.count("[redacted]"):
            self.note("Note: what looked like a secret was taken out of the text.")

    def fail(self, message: str, code: int) -> int:
        self.note(f"afterwit: {' '.join(message.split())}")
        return code


def agrees(question: str) -> bool:
    """With no terminal to ask on, the answer is no."""
    return sys.stdin.isatty() and click.confirm(question, err=True)


def harmless(text: str) -> str:
    """Users' text must not be able to drive the terminal."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text.replace("\r\n", "\n"))


def table(rows: Iterable[Sequence[object]]) -> str:
    """Columns padded to align. The last is free text, and is left as long as it is."""
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join([*map(str.ljust, row[:-1], widths), row[-1]]).rstrip() for row in cells)


def brief(text: str, width: int = 100) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else f"{line[: width - 3]}..."


def indented(text: str) -> str:
    return "  " + text.replace("\n", "\n  ")
