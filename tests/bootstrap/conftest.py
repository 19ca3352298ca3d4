import os
import subprocess
import time

import pytest


class Repo:
    """A folder to bootstrap from. It becomes a git repository at its first commit."""

    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)

    def write(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.path

    def git(self, *arguments, days_ago=0, given=None):
        date = f"{int(time.time() - days_ago * 86_400)} +0000"
        variables = os.environ | {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        done = subprocess.run(
            command, cwd=self.path, env=variables, input=given, check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def commit(self, message, *names, days_ago=0):
        if not (self.path / ".git").exists():
            self.git("init", "-q")
        for name in names:
            old = self.path / name
            self.write({name: (old.read_text() if old.exists() else "") + "x = 1\n"})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, days_ago=days_ago)
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def make_repo(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return lambda name: Repo(tmp_path / name)


@pytest.fixture
def repo(make_repo):
    return make_repo("repo")


@pytest.fixture
def learned(project, repo):
    """Writes files, bootstraps, and gives the live lessons by their text."""

    def run(files=None, **options):
        project.bootstrap(repo.write(files or {}), **options)
        return {lesson.content: lesson for lesson in project.lessons()}

    return run
