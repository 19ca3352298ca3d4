"""Every command, flag, Python name and link on the page of origins exists."""

import re
from pathlib import Path
from pkgutil import resolve_name

import click

from afterwit.cli.app import afterwit

DOCS = Path(__file__).parent.parent / "docs"
TEXT = (DOCS / "origins.md").read_text(encoding="utf-8")


def test_the_commands_take_the_flags():
    lines = re.findall(r"`afterwit ([^`]+)`", TEXT)
    assert lines
    for line in lines:
        command = afterwit
        for word in line.split(" --")[0].split():
            command = command.get_command(click.Context(command), word)
            assert command, line
        flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
        assert set(re.findall(r"--[\w-]+", line)) <= flags, line


def test_the_python_names_resolve():
    names = re.findall(r"`(?:afterwit\.|(?=Project\.))([\w.]+)`", TEXT)
    assert names
    assert all(resolve_name(f"afterwit.{name}") for name in names)


def test_the_links_lead_to_headings():
    links = re.findall(r"\]\(([\w-]+\.md)#?([\w-]*)\)", TEXT)
    assert links
    for page, anchor in links:
        headings = re.findall(r"^#+ (.+)", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE)
        assert anchor in {"", *(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)}, page
