"""No test here can reach a real host's program, settings or transcripts."""

import json
import shutil
import subprocess
import sys

import pytest

from afterwit import Project
from afterwit.hosts import background, launching
from tests.hosts.standins import settle


@pytest.fixture(autouse=True)
def user(tmp_path, home, monkeypatch):
    (programs := tmp_path / "user" / "bin").mkdir(parents=True)
    (programs / "git").symlink_to(shutil.which("git"))
    places = {"HOME": "", "CLAUDE_CONFIG_DIR": ".claude", "CODEX_HOME": ".codex", "XDG_CONFIG_HOME": ".config"}
    for name, place in (places | {"XDG_CACHE_HOME": ".cache", "XDG_DATA_HOME": ".data", "PATH": "bin"}).items():
        monkeypatch.setenv(name, str(programs.parent / place))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("AFTERWIT_HOOK_SECONDS", "100")  # the machine may be busy
    yield programs.parent
    settle()


@pytest.fixture
def git(folder):
    def run(*arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True).stdout

    return run


@pytest.fixture
def repo(folder, git):
    (folder / "README.md").write_text("A shop.\n")
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Start")
    return folder.resolve()


@pytest.fixture
def shop(repo, monkeypatch):
    """The repository's project. Background work is done at once, in this process."""
    monkeypatch.setattr(launching, "start", lambda home, place: background.work(home))
    with Project.open() as project:
        yield project


@pytest.fixture
def program(user, tmp_path):
    """Puts a stand-in for a host's program on the PATH. Returns a function that lists the calls to it."""

    def make(name, *lines, code=0):
        log = tmp_path / f"{name}.calls"
        (user / "bin" / name).write_text(
            f"#!{sys.executable}\nimport json, os, sys\n"
            "call = dict(arguments=sys.argv[1:], stdin=sys.stdin.read(), env=dict(os.environ), files=os.listdir())\n"
            f"print(json.dumps(call), file=open({str(log)!r}, 'a'))\n"
            f"print({chr(10).join(map(json.dumps, lines))!r})\nsys.exit({code})\n"
        )
        (user / "bin" / name).chmod(0o700)
        return lambda: [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    return make
