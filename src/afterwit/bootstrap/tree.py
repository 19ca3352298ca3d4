"""The files that are a repository's own. No link is followed, wherever it leads."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from afterwit import identity
from afterwit.bootstrap import git, kinds
from afterwit.core.errors import InputError

MOST_ENTRIES = 500_000

Ignores = tuple[tuple[Path, GitIgnoreSpec], ...]
"""Each file's patterns with the folder that they are relative to. Later ones win."""


@dataclass
class Tree:
    root: Path
    in_git: bool
    sizes: dict[str, int] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    """Files and folders that were left out, by reason."""
    unreadable: list[str] = field(default_factory=list)

    def lacks(self, path: str) -> bool:
        return path not in self.sizes and not path.startswith(tuple(self.unreadable))


def walk(root: Path) -> Tree:
    inherited = _inherited(root)
    tree = Tree(root, in_git=inherited is not None)
    waiting, seen = [(root, inherited or ())], 0
    while waiting:
        folder, ignores = waiting.pop()
        prefix = "" if folder == root else f"{folder.relative_to(root).as_posix()}/"
        try:
            ignores += _patterns(folder, folder / ".gitignore")
            entries = list(os.scandir(folder))
            if (seen := seen + len(entries)) > MOST_ENTRIES:
                raise InputError(f"{root} holds over {MOST_ENTRIES:,} files. Point --repo-path at a part of it.")
            for entry in entries:
                if entry.name == ".git":
                    continue
                if reason := _reason_to_skip(entry, prefix + entry.name, ignores):
                    tree.skipped[reason] += 1
                elif entry.is_dir():
                    waiting.append((Path(entry), ignores))
                else:
                    tree.sizes[prefix + entry.name] = entry.stat().st_size
        except OSError:
            tree.skipped["unreadable"] += 1
            tree.unreadable.append(prefix)
    return tree


def _reason_to_skip(entry: os.DirEntry[str], path: str, ignores: Ignores) -> str | None:
    if entry.is_symlink():
        return "link"
    if _ignored(entry.path, entry.is_dir(), ignores):
        return "ignored"
    if not entry.name.isprintable() or not (entry.is_dir() or entry.is_file()):
        return "unreadable"
    if entry.is_dir():
        apart = any(os.path.lexists(Path(entry, mark)) for mark in (".git", "pyvenv.cfg"))
        return "vendored" if apart or kinds.is_foreign(path) else None
    return "secret" if kinds.holds_secrets(entry.name) else None


def _inherited(root: Path) -> Ignores | None:
    """What the repository around `root` ignores. None outside one, and in a folder that it ignores whole."""
    folder = identity.checkout_root(root)
    if not (folder / ".git").exists():
        return None
    ignores = tuple(item for file in git.exclude_files(folder) for item in _patterns(folder, file.resolve()))
    for name in root.relative_to(folder).parts:
        ignores += _patterns(folder, folder / ".gitignore")
        folder /= name
        if _ignored(str(folder), True, ignores):
            return None
    return ignores


def _patterns(base: Path, file: Path) -> Ignores:
    if file.is_symlink() or not file.is_file():
        return ()
    patterns: list[GitIgnoreSpecPattern] = []
    for line in file.read_text(encoding="utf-8-sig", errors="replace").splitlines():
        with suppress(ValueError):  # git lets a malformed pattern match nothing
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return ((base, GitIgnoreSpec(patterns)),)


def _ignored(path: str, is_folder: bool, ignores: Ignores) -> bool:
    for base, spec in reversed(ignores):
        verdict = spec.check_file(path[len(str(base)) :] + ("/" if is_folder else "")).include
        if verdict is not None:
            return verdict
    return False
