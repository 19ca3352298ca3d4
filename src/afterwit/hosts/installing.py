"""Putting our hooks into a host's settings, and taking them out again. A plan can be shown before it is carried out."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from difflib import unified_diff
from pathlib import Path

from afterwit import identity
from afterwit.bootstrap import git
from afterwit.core.errors import InputError
from afterwit.core.text import digest
from afterwit.files import write_atomically
from afterwit.hosts import entries, logs
from afterwit.hosts.dialects import Host
from afterwit.redaction import Redactor


@dataclass(frozen=True, slots=True)
class Edit:
    path: Path
    before: str | None
    after: str | None
    """None is no file."""

    @property
    def diff(self) -> str:
        """Settings may hold keys, and a line that only gains a comma is shown too."""
        before, after = ((text or "").splitlines() for text in (self.before, self.after))
        return Redactor()("\n".join(list(unified_diff(before, after, lineterm="", n=0))[2:]))


@dataclass(frozen=True, slots=True)
class Receipt:
    """What an install made, so that it can be undone exactly. It holds nothing of the user's settings."""

    host: str
    path: str
    keys: list[str]
    created: list[str]
    """Files and folders, the innermost first."""
    excluded: str = ""
    """The text that was added to git's list of this clone's private files."""
    blank: bool = False
    """Whether the file was there, with no JSON in it."""


@dataclass(frozen=True, slots=True)
class Plan:
    home: Path
    path: Path
    edits: list[Edit]
    receipt: Receipt | None
    """What is installed afterwards."""
    folders: tuple[str, ...] = ()
    """To delete, if nothing else is in them."""

    def carry_out(self) -> None:
        kept = _receipt_path(self.home, self.path)
        if self.receipt:
            logs.make_folder(str(kept.parent))
            write_atomically(kept, json.dumps(asdict(self.receipt)).encode())
        for edit in self.edits:
            if edit.after is None:
                edit.path.unlink()
            else:
                edit.path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(edit.path, edit.after.encode(errors="surrogateescape"))
        for folder in self.folders:
            with suppress(OSError):
                Path(folder).rmdir()
        if not self.receipt:
            kept.unlink(missing_ok=True)


def settings_path(host: Host, *, user: bool) -> Path:
    if not user:
        return identity.checkout_root(Path.cwd()) / host.own_file
    variable, folder, name = host.user_file
    return Path(os.environ.get(variable) or Path.home() / folder).expanduser().absolute() / name


def install(host: Host, home: Path, *, user: bool) -> Plan:
    path, root = settings_path(host, user=user), identity.checkout_root(Path.cwd())
    _check_place(host, path, root, user=user)
    before = _read(path)
    text, old = before if before and before.strip() else entries.EMPTY + (before or ""), _receipt(home, path)
    if entries.is_current(entries.parsed(text, path), host, home):
        return Plan(home, path, [], old or Receipt(host.name, str(path), ["hooks", *host.moments], []))
    after, keys = entries.with_ours(entries.without_ours(text, path, old.keys if old else None), path, host, home)
    created = [str(each) for each in (path, *path.parents) if not each.exists()]
    receipt = Receipt(host.name, str(path), keys, created, blank=before is not None and not before.strip())
    if old:
        receipt = replace(old, keys=sorted({*old.keys, *receipt.keys}), created=created or old.created)
    edits = [Edit(path, before, after)]
    if not user and (root / ".git").exists():
        listed, lines = git.exclude_files(root)[1], f"# Afterwit's hooks in {root}\n/{host.own_file}\n"
        if lines not in (held := _read(listed) or ""):
            receipt = replace(receipt, excluded=lines if held.endswith("\n") or not held else f"\n{lines}")
            edits.append(Edit(listed, _read(listed), held + receipt.excluded))
            receipt.created.extend(str(each) for each in (listed, listed.parent) if not each.exists())
    return Plan(home, path, edits, receipt)


def uninstall(host: Host, home: Path, *, user: bool) -> Plan:
    path = settings_path(host, user=user)
    before, receipt = _read(path), _receipt(home, path)
    created, edits = receipt.created if receipt else [], []
    if before and before.strip():
        after = entries.without_ours(before, path, receipt.keys if receipt else None)
        after = after.removeprefix(entries.EMPTY) if receipt and receipt.blank else after
        edits.append(Edit(path, before, None if after == entries.EMPTY and str(path) in created else after))
    if receipt and receipt.excluded:
        listed = git.exclude_files(identity.checkout_root(Path.cwd()))[1]
        head, found, tail = (_read(listed) or "").partition(receipt.excluded)
        left = head + ("\n" if tail and found.startswith("\n") else "") + tail
        edits += [Edit(listed, _read(listed), left if left or str(listed) not in created else None)] if found else []
    return Plan(home, path, [edit for edit in edits if edit.after != edit.before], None, tuple(created))


def receipts(home: Path) -> list[Receipt]:
    paths = sorted((home / "hooks" / "installs").glob("*.json"))
    return [Receipt(**json.loads(path.read_bytes())) for path in paths]


def commands_in(path: Path) -> list[str]:
    return [command for _, command in entries.ours(entries.parsed((_read(path) or "").strip() or "{}", path))]


def _check_place(host: Host, path: Path, root: Path, *, user: bool) -> None:
    other = settings_path(host, user=not user)
    if other != path and _holds_ours(other):
        undo = f"afterwit uninstall {host.name}{'' if user else ' --user'}"
        raise InputError(f"The hooks are in {other} already, and would run twice. Run `{undo}` first.")
    if user:
        return
    if not path.resolve().is_relative_to(root):  # a link that came with the repository may point at any file
        raise InputError(f"{path} leads out of the repository, so it was not written. Use --user.")
    if (root / ".git").exists() and git.tracks(root, host.own_file):
        raise InputError(f"{path} is in git, and the hooks name paths on this machine. Use --user.")


def _holds_ours(path: Path) -> bool:
    try:
        return bool(commands_in(path))
    except (InputError, OSError):
        return False


def _read(path: Path) -> str | None:
    """As it is, with its line ends and any mark at its start."""
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return None


def _receipt_path(home: Path, path: Path) -> Path:
    return home / "hooks" / "installs" / f"{digest(str(path))}.json"


def _receipt(home: Path, path: Path) -> Receipt | None:
    text = _read(_receipt_path(home, path))
    return Receipt(**json.loads(text)) if text else None
