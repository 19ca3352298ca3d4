import subprocess
import sys
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.core import triggers
from afterwit.core.errors import InputError


@pytest.mark.parametrize(
    ("trigger", "line", "expected"),
    [
        ("pip install", "cd app && PIP_QUIET=1 sudo -u me /usr/bin/pip3 install rich", True),
        ("pip install", "python3.12 -m pip -q install rich 2>&1 | tail", True),
        ("pip install", "bash -lc 'make; pip install rich'", True),
        ("pip install", "for p in a b; do timeout 60 pip install $p; done", True),
        ("pip install", "x=$(pip \\\n install rich)", True),
        ("pip install", "uv pip install rich", False),
        ("pip", "pipx install rich", False),
        ("pip", "command -v pip", False),
        ("pip install", "echo 'a && pip install rich'  # ; pip install", False),
        ("pip install", "git commit -F - <<'EOF'\nDon't\npip install\nEOF\ngit status", False),
        ("git status", "git commit -F - <<'EOF'\nDon't\npip install\nEOF\ngit status", True),
        ("git push --force", "git -C app push origin main --force", True),
        ("git push --force", "git push --force-with-lease", False),
        ("git push", "git stash push", False),
        ("rm -rf", "rm -f -r build", True),
        ("rm -rf", "rm -r build", False),
        ("rm *.lock", "rm notes.txt uv.lock", True),
    ],
)
def test_a_command_trigger_reads_the_line_as_a_shell_does(trigger, line, expected):
    assert bool(triggers.matched({"commands": [trigger]}, command=line)) is expected


@pytest.mark.parametrize(
    ("trigger", "path", "expected"),
    [
        ("*_pb2.py", "src/api/user_pb2.py", True),
        ("generated/", "src/generated/a/b.ts", True),
        ("src/gen", "./src/gen/a.py", True),
        ("src/gen", "lib/src/gen/a.py", False),
        ("src/gen", "src/generic.py", False),
        ("src/*.py", "src/deep/a.py", False),
        ("src/**/*.py", "src/a.py", True),
        ("/uv.lock", "app/uv.lock", False),
    ],
)
def test_a_path_trigger_reads_like_gitignore(trigger, path, expected):
    assert bool(triggers.matched({"paths": [trigger]}, paths=[path])) is expected


@given(st.text("ab*", min_size=1, max_size=7), st.text("ab", min_size=1, max_size=9))
def test_an_error_trigger_agrees_with_fnmatch(trigger, error):
    assert bool(triggers.matched({"errors": [trigger]}, error=error.upper())) is fnmatchcase(error, f"*{trigger}*")


@given(st.text("a'\"\\ \n;&|<#$()`=", max_size=30))
def test_any_line_can_be_read(line):
    assert triggers.matched({"commands": ["pip"]}, command=line) is None


def test_a_pattern_that_would_hang_a_regex_gets_an_answer():
    hard = {"errors": ["*a" * 200 + "b"], "paths": ["**/a/" * 90 + "b"]}
    assert triggers.matched(hard, error="a" * 100_000, paths=["a/" * 500]) is None


@pytest.mark.parametrize("given", [{"paths": ["**/*"]}, {"commands": ["a && b"]}, {"errors": ["x" * 501]}, {"url": []}])
def test_a_trigger_that_makes_no_sense_is_refused(given):
    with pytest.raises(InputError):
        triggers.checked(given)


def test_another_tools_metadata_is_not_taken_for_triggers():
    assert triggers.of({"triggers": ["x"]}) == triggers.of({"triggers": {"paths": [3, "*"], "errors": "x"}}) == {}


def test_matching_imports_no_library():
    code = "import sys, afterwit; old = set(sys.modules); import afterwit.core.triggers; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[0] for name in loaded} == {"afterwit"}
