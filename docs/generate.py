"""Writes the parts of the manual that come from the code. Run it after changing a command or a setting."""

import json
from collections.abc import Iterator
from copy import copy
from pathlib import Path

import click

from afterwit import settings
from afterwit.cli.app import COMMANDS, afterwit

DOCS = Path(__file__).parent
TABLE_MARK = "<!-- docs/generate.py writes the rest of this page. -->"
SHARED = ("json", "project", "org")
INTRODUCTION = """\
# Commands

<!-- docs/generate.py writes this page from the commands' own help. -->

Every command also takes these, before or after its name:

| Option | Meaning |
|---|---|
| `--json` | Standard output holds one JSON value and nothing else. |
| `--project NAME`, `--org NAME` | Work on another project than this folder's. See [settings](settings.md). |
| `--help` | Print the text that is shown here. |

A failure prints one line on standard error. The exit code is 1 for work that failed, 2 for a mistake in the command,
and 130 for an interrupt."""


def pages() -> dict[Path, str]:
    prose = (DOCS / "settings.md").read_text(encoding="utf-8").partition(TABLE_MARK)[0]
    return {
        DOCS / "commands.md": "\n\n".join(_commands()) + "\n",
        DOCS / "settings.md": f"{prose}{TABLE_MARK}\n\n" + "\n".join(_settings()) + "\n",
    }


def _commands() -> Iterator[str]:
    root = click.Context(afterwit, info_name="afterwit", terminal_width=110)
    yield INTRODUCTION
    rows = (f"| {title} | {', '.join(f'[{name}](#{name})' for name in names)} |" for title, names in COMMANDS.items())
    yield "\n".join(["| To | Commands |", "|---|---|", *rows])
    for title, names in COMMANDS.items():
        yield f"## {title}"
        for name in names:
            yield f"### {name}"
            yield from _helps(afterwit, name, root)


def _helps(group: click.Group, name: str, parent: click.Context) -> Iterator[str]:
    command = copy(group.get_command(parent, name))
    assert command is not None
    command.params = [option for option in command.params if option.name not in SHARED]
    command.add_help_option = False
    context = click.Context(command, parent, name)
    yield f"```text\n{command.get_help(context)}\n```"
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield f"#### {context.command_path.removeprefix('afterwit ')} {inner}"
            yield from _helps(command, inner, context)


def _settings() -> Iterator[str]:
    yield "| Setting | Default | `tune` | Meaning |"
    yield "|---|---|---|---|"
    for name, known in settings.FIELDS.items():
        default = "" if known.default is None else f"`{json.dumps(known.default)}`"
        about = known.metadata["about"] + (" A secret." if name in settings.SECRETS else "")
        about += f" Also {' or '.join(f'`{x}`' for x in settings.ALIASES[name])}." if name in settings.ALIASES else ""
        yield f"| `{name}` | {default} | {'yes' if name in settings.TUNABLE else 'no'} | {about} |"


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
