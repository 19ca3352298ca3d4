"""Asking git about a repository whose configuration is not trusted to name programs."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from afterwit.core.errors import RunError, first_line

SECONDS = 120
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.follow=false", "log.showRoot=true")
# Signatures call `gpg.program`. Renames and patches read file contents, through drivers or from a remote.
_LOG = "--no-show-signature --no-ext-diff --no-textconv --no-renames --no-notes --no-mailmap --no-color --no-merges"


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    time: int
    message: str
    files: tuple[str, ...]

    @property
    def evidence(self) -> str:
        return f"commit {self.id[:7]}"


def log(folder: Path, most: int) -> list[Commit]:
    """The newest commits that touch `folder`, with paths relative to it. Authors are not read."""
    if _git(folder, "rev-parse", "--verify", "--quiet", "HEAD", allowed=(0, 1)).returncode:
        return []
    mark = os.urandom(12).hex()
    shape = (f"--format={mark}%H%x00%ct%x00%B", "-z", "--name-only", "--relative", "--encoding=UTF-8")
    within = () if (folder / ".git").exists() else (".",)
    output = _git(folder, "log", *_LOG.split(), *shape, f"--max-count={most}", "HEAD", "--", *within).stdout
    records = (record.split("\0") for record in output.split(mark)[1:])
    return [
        Commit(key, int(time or 0), message.strip(), tuple(name.lstrip("\n") for name in files if name.strip()))
        for key, time, message, *files in records
    ]


def abandoned(folder: Path, evidence: str) -> bool:
    """Whether a commit is known, and not behind HEAD. One that a shallow clone lacks is not abandoned."""
    key = evidence.removeprefix("commit ")
    return key.isalnum() and _git(folder, "merge-base", "--is-ancestor", key, "HEAD", allowed=None).returncode == 1


def head(folder: Path) -> dict[str, str]:
    """As a trace's `git` names them. A detached HEAD has no branch, and a new repository no commit."""
    branch = _git(folder, "branch", "--show-current").stdout.strip()
    commit = _git(folder, "rev-parse", "--verify", "--quiet", "HEAD", allowed=(0, 1)).stdout.strip()
    return {name: value for name, value in (("commit_hash", commit), ("branch", branch)) if value}


def tracks(folder: Path, name: str) -> bool:
    return not _git(folder, "ls-files", "--error-unmatch", "--", name, allowed=None).returncode


def exclude_files(folder: Path) -> list[Path]:
    """The ignore files besides `.gitignore`: the user's own, then the clone's."""
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
    try:
        own = _git(folder, "config", "--global", "--path", "core.excludesFile", allowed=None).stdout.strip()
        clone = _git(folder, "rev-parse", "--git-path", "info/exclude").stdout.strip()
    except RunError:
        return [usual, folder / ".git" / "info" / "exclude"]
    return [Path(own) if own else usual, folder / clone]


def _git(folder: Path, *arguments: str, allowed: tuple[int, ...] | None = (0,)) -> subprocess.CompletedProcess[str]:
    program = shutil.which("git")
    if program is None:
        raise RunError("git is not installed.")
    # Inside a git hook, GIT_DIR and its kin point at another repository.
    variables = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith("GIT_CONFIG_")}
    # A partial clone fetches what it lacks, by a command that its configuration chooses.
    variables |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            [program, "--no-pager", "-C", str(folder), *settings, *arguments],
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise RunError(f"git gave no answer within {SECONDS} seconds.") from None
    if allowed and done.returncode not in allowed:
        raise RunError(f"git failed: {first_line(RuntimeError(done.stderr))}")
    return done
