"""The methods of `Project` that import and export its playbook."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from afterwit.exchange import read_text, team
from afterwit.project.browsing import Browsing
from afterwit.project.twins import awaitable
from afterwit.workflows.playbook import instructing, sharing, transfer
from afterwit.workflows.playbook.instructing import Exported, Target
from afterwit.workflows.playbook.transfer import Format, Imported


class Transferring(Browsing):
    def import_file(self, path: str | PathLike[str]) -> Imported:
        """Read a JSON playbook, the ACE paper's text format, or a team file."""
        text, folder = read_text(Path(path)), self._workspace.folder
        if not team.recognises(text):
            return self.import_text(text, source=str(path))
        done = self.import_text(text, source=str(path), seen=sharing.seen(folder, Path(path)))
        sharing.remember(folder, Path(path), text)
        return done

    def import_text(
        self, text: str, *, source: str = "The text", seen: Mapping[str, Sequence[str]] | None = None
    ) -> Imported:
        """As `import_file`, which also passes what it has `seen` of a team file, so that deletions take effect."""
        if team.recognises(text):
            return sharing.take_in(self._workspace, text, source, seen or {})
        return transfer.import_text(self._workspace, text, source)

    def export(self, format: Format = "json") -> str:
        """`json` and `paper` can be imported again; `prompt` is text to paste."""
        return transfer.export(self._workspace, format)

    def export_to(
        self, target: Target, path: str | PathLike[str] | None = None, *, max_bytes: int | None = None
    ) -> Exported:
        """Write the live rules into this repository: by default, where the coding agent looks for them."""
        place = None if path is None else Path(path)
        return instructing.export(self.lessons(), self._workspace.folder, target, place, max_bytes)

    aimport_file = awaitable(import_file)
    aimport_text = awaitable(import_text)
    aexport_to = awaitable(export_to)
    aexport = awaitable(export)
