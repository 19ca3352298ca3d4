import subprocess

import pytest


@pytest.fixture(autouse=True)
def hosts(tmp_path, monkeypatch):
    """No test may see a real host's files."""
    for name, place in {"HOME": "user", "CLAUDE_CONFIG_DIR": "claude", "CODEX_HOME": "codex"}.items():
        monkeypatch.setenv(name, str(tmp_path / place))


@pytest.fixture
def git(folder):
    def run(*words):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout

    run("init", "-q")
    run("commit", "-q", "--allow-empty", "-m", "Start")
    return run
