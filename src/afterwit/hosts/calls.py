"""Which lessons a tool call sets off."""

import os

from afterwit.coding import tools
from afterwit.core import shell, triggers
from afterwit.hosts.dialects import Event
from afterwit.hosts.sheet import Sheet

MOST_OUTPUT_LENGTH = 12_000


class Call:
    def __init__(self, event: Event, root: str) -> None:
        self.kind, self.command, named = tools.described(event.tool, event.given)
        self._run = shell.commands(self.command) if self.kind == "shell" else []
        folder = event.cwd
        for words in self._run:
            named += [os.path.join(folder, path) for path in _written(words)]
            if words[0] == "cd" and "(cd " not in self.command:  # where a subshell ends is not known
                moved = os.path.join(folder, os.path.expanduser(words[-1]))
                folder = moved if os.path.isdir(moved) else folder
        self.paths = [found for path in named for found in _within(root, os.path.join(event.cwd, path))]
        output = event.output if self.kind == "shell" or event.ok is False else ""
        self.output = tools.plain(tools.ends(output, MOST_OUTPUT_LENGTH))

    def guards(self, sheet: Sheet) -> list[tuple[str, str]]:
        """A guard on a path keeps the file from being changed, not from being read."""
        return self._matching(sheet, guards=True) if self.kind in ("shell", "edit") else []

    def lessons(self, sheet: Sheet) -> list[tuple[str, str]]:
        return self._matching(sheet, guards=False)

    def _matching(self, sheet: Sheet, *, guards: bool) -> list[tuple[str, str]]:
        text = " ".join([*self.paths, *map(" ".join, self._run), self.output]).casefold()
        words = " ".join(set(text.split()))
        return [
            (key, content)
            for key, content, guard, found, clues in sheet.triggered
            if (guard or not guards)
            and any(clue in words for clue in clues)
            and triggers.matched(found, paths=self.paths, command=self._run, error=self.output)
        ]


def _written(words: list[str]) -> list[str]:
    """The files that a command changes by hand. A generator's output is left out: that is how such a file is made."""
    name, operands = shell.program(words[0]), [word for word in words[1:] if not word.startswith("-")]
    in_place = any(word.startswith(("-i", "-pi", "--in-place")) for word in words[1:])
    if name in ("rm", "mv", "tee", "truncate") or (name in ("sed", "perl") and in_place):
        return operands
    if name in ("cat", "echo", "printf"):
        targets = [
            word.lstrip(">") or after for word, after in zip(words, [*words[1:], ""], strict=True) if word[:1] == ">"
        ]
        return list(filter(None, targets))
    return operands[-1:] if name == "cp" else []


def _within(root: str, path: str) -> list[str]:
    """As the repository names the file, in the session's checkout or in a worktree. Other files have no such name."""
    path = os.path.realpath(path)
    top = os.path.dirname(path)
    while top not in (root, os.path.dirname(top)) and not _is_worktree(top):
        top = os.path.dirname(top)
    return [os.path.relpath(path, top).replace(os.sep, "/")] if top == root or _is_worktree(top) else []


def _is_worktree(folder: str) -> bool:
    if not os.path.isfile(link := os.path.join(folder, ".git")):
        return False
    with open(link, "rb") as file:
        return b"/worktrees/" in file.read(4096)
