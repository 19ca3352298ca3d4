"""The list of commands, and how any failure becomes one line and an exit code."""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from inspect import cleandoc
from typing import TYPE_CHECKING

import click

from afterwit import __version__
from afterwit.cli.options import shared_options
from afterwit.cli.output import Console
from afterwit.core.errors import AfterwitError, InputError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMMANDS = {
    "Learn from examples": {
        "train": ("training", "Learn a playbook from a table of inputs and right answers."),
        "eval": ("training", "Score the playbook on a table."),
        "ask": ("answering", "Answer one input with the playbook."),
        "predict": ("answering", "Answer every row of a table."),
    },
    "Remember what worked": {
        "search": ("searching", "Find the lessons for a task."),
        "learn": ("learning", "Report how a task went, and learn from it."),
        "bootstrap": ("bootstrapping", "Build a first playbook from a repository."),
        "traces": ("tracing", "Browse what was reported."),
    },
    "Work with a coding agent": {
        "install": ("hosting", "Give a coding agent a memory, through its hooks."),
        "uninstall": ("hosting", "Take Afterwit out of a coding agent's settings."),
        "hook": ("hosting", "Answer one hook call. The coding agent runs this."),
        "backfill": ("mining", "Learn from this repository's past transcripts."),
        "insights": ("mining", "Show which mistakes recur, and what the injected context costs."),
        "mcp": ("lending", "Serve the project to an MCP client, over stdio."),
    },
    "See and edit the playbook": {
        "ui": ("viewing", "Open the dashboard in a browser."),
        "review": ("reviewing", "Approve or reject the lessons, guards and promotions that wait."),
        "add": ("editing", "Add a rule or a worked example."),
        "patterns": ("browsing", "List the live lessons."),
        "top": ("browsing", "List the lessons with the highest reward."),
        "domains": ("browsing", "List the domains, with their sizes."),
        "delta": ("deltas", "Add, update, merge, retire or restore lessons."),
        "history": ("browsing", "List the playbook's versions, or one lesson's revisions."),
        "diff": ("browsing", "Show what changed between two versions."),
        "rollback": ("editing", "Serve an earlier version."),
        "clear": ("editing", "Empty the playbook. Rollback brings it back."),
        "erase": ("learning", "Destroy an episode, a lesson or an end user's data."),
        "import": ("transfer", "Add the lessons of a playbook file."),
        "export": ("transfer", "Write the playbook as JSON or text, or into AGENTS.md, rules or a skill."),
    },
    "Improve a prompt": {
        "prompt": ("prompting", "Keep named prompts, with versions and rollback."),
        "optimize": ("optimizing", "Search for a better prompt, and prove the gain."),
        "feedback": ("prompting", "Score an episode."),
        "experiment": ("experimenting", "Try a prompt or playbook version on live traffic."),
    },
    "Close the loop": {
        "autopilot": ("measuring", "Take one turn of the unattended loop, and show what it did."),
        "impact": ("measuring", "Show whether the playbook helps, and which lessons do."),
        "why": ("measuring", "Show the prompt, lessons, model and tool calls behind an answer."),
    },
    "Run a team server": {
        "serve": ("serving", "Serve the API and the dashboard to a team."),
        "admin": ("administering", "Manage a server's orgs, members and tokens."),
        "worker": ("working", "Run a server's background jobs."),
        "backup": ("working", "Write the whole store to one file."),
        "restore": ("working", "Fill an empty store from a backup."),
    },
    "Use a team server": {
        "login": ("accounts", "Sign in to a server. This uploads nothing."),
        "logout": ("accounts", "Sign out, and revoke this machine's token."),
        "whoami": ("accounts", "Show who is signed in."),
        "orgs": ("accounts", "List your orgs."),
        "switch-org": ("accounts", "Choose the org to work in."),
        "projects": ("accounts", "List the org's projects."),
        "devices": ("accounts", "List, rename or sign out your machines."),
        "remote": ("connecting", "Connect this project to the server, or push it there whole."),
    },
    "Run tools": {
        "tools": ("tools", "List and call your tools under the kernel, or chat with an agent that has them."),
    },
    "Set up and check": {
        "init": ("setup", "Tie this repository to a named project."),
        "context": ("setup", "Show which project this folder belongs to."),
        "config": ("configuring", "Show or change the settings of this machine."),
        "tune": ("tuning", "Show or change the settings of this project."),
        "status": ("reporting", "Show the playbook's size and worth, and what waits."),
        "usage": ("reporting", "Show the calls, tokens and money spent."),
        "cache": ("caching", "Show a pinned search again, or rebuild the indexes."),
        "prune": ("working", "Delete the episodes that are older than episode_days."),
        "doctor": ("setup", "Check the installation and the store."),
        "completion": ("setup", "Print the script for shell completion."),
    },
}
_KNOWN = {name: entry for group in COMMANDS.values() for name, entry in group.items()}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_KNOWN)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _KNOWN:
            return None
        module, summary = _KNOWN[cmd_name]
        defined = vars(import_module(f"afterwit.cli.{module}")).values()
        command = next(item for item in defined if isinstance(item, click.Command) and item.name == cmd_name)
        if not (command.help or "").startswith(summary):
            command.help = f"{summary}\n\n{cleandoc(command.help or '')}"
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=_KNOWN, ctx=ctx) from None

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        """From the list above: click's own way would import every command."""
        from click.shell_completion import CompletionItem

        names = [CompletionItem(name, help=entry[1]) for name, entry in _KNOWN.items() if name.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name, summary) for name, (_, summary) in group.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="afterwit")
@shared_options
def afterwit() -> None:
    """Make an LLM agent better from its own experience, and see whether it really got better."""


def run(arguments: Sequence[str]) -> int:
    """Exit 1 is a failed run, 2 a mistake in the command, and 130 an interrupt."""
    console = Console(sys.stdout)
    try:
        # With --json, stdout is for the result alone, whatever a user's own agent or a library prints.
        with redirect_stdout(sys.stderr if "--json" in arguments else sys.stdout):
            code = afterwit.main(list(arguments), "afterwit", standalone_mode=False, obj=console)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        return console.fail(error.format_message(), error.exit_code)
    except AfterwitError as error:
        return console.fail(str(error), 2 if isinstance(error, InputError) else 1)
    except click.Abort:
        return console.fail("Stopped. The same command goes on from here.", 130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except MemoryError:
        return console.fail("There is not enough memory for this. Use a smaller input, or allow more.", 1)
    except OSError as error:
        return console.fail(f"{error.filename or 'A file'}: {error.strerror or error}", 1)
    return code if isinstance(code, int) else 0
