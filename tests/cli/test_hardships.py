"""A full disk, a home that cannot be written, and no network: one clear line, and nothing lost."""

import os
import resource
import shutil
import socket
import subprocess
import sys

import pytest

RULE = "Refunds need approval."


def afterwit(*arguments, before=(), **options):
    command = [*before, sys.executable, "-m", "afterwit", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def refusal(result):
    assert (result.returncode > 0, result.stdout, len(result.stderr.splitlines())) == (True, "", 1), result.stderr
    return result.stderr


def contents(cli):
    return [pattern["content"] for pattern in cli.json("patterns")["patterns"]]


def room(size):
    """No file can grow past `size`, which to the writer is a full disk."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_disk_that_fills_during_a_write_keeps_none_of_it_and_all_the_rest(cli, folder):
    cli.text("add", RULE)
    (folder / "many.json").write_text(str([f"Rule {n}. {'word ' * 200}" for n in range(300)]).replace("'", '"'))

    assert "may be full" in refusal(afterwit("delta", "add", "--file", "many.json", **room(100_000)))

    assert contents(cli) == [RULE]
    cli.text("delta", "add", "--file", "many.json")
    assert len(contents(cli)) == 301


def test_an_export_that_does_not_fit_leaves_the_earlier_file(cli, folder):
    for number in range(5):
        cli.text("add", f"Rule {number}. {'word ' * 3000}")
    (folder / "playbook.json").write_text("The earlier export.")

    assert "playbook.json" in refusal(afterwit("export", "--output", "playbook.json", **room(50_000)))

    assert {path.name: path.read_text() for path in folder.iterdir()} == {"playbook.json": "The earlier export."}


def test_a_read_only_home_is_named_and_left_whole(cli, home):
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    if as_user and not (shutil.which("setpriv") and subprocess.call([*as_user, "true"]) == 0):
        pytest.skip("Root can write anywhere, and setpriv cannot take that away here")
    cli.text("add", RULE)
    subprocess.run(["chmod", "-R", "a-w", home], check=True)

    message = refusal(afterwit("add", "Another rule.", before=as_user))

    subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert str(home) in message
    assert "Make it writable" in message
    assert contents(cli) == [RULE]


def test_with_no_network_lessons_are_kept_and_a_search_says_how_to_go_on(cli, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
            "AFTERWIT_EMBEDDER": "Xenova/all-MiniLM-L6-v2",
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "NO_PROXY": "127.0.0.1",
        }
        assert afterwit("add", RULE, env=offline).returncode == 0
        message = refusal(afterwit("search", "refunds", env=offline))

    assert "Could not download" in message
    assert "embedder words" in message
    assert cli.json("search", "refunds")["similar_patterns"][0]["content"] == RULE
