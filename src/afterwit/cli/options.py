"""Options that several commands share."""

import sys
from collections.abc import Callable
from functools import reduce
from typing import Any

import click

from afterwit.cli.output import Console
from afterwit.settings import ALIASES, FIELDS

Decorator = Callable[[Callable[..., Any]], Any]
_METAVARS = {"model": "SPEC", "url": "URL", "embedder": "NAME", "personal": "true|false", "patterns": "REGEX"}
"""By the last word of a setting's name."""


def together(*decorators: Decorator) -> Decorator:
    return lambda function: reduce(lambda inner, outer: outer(inner), reversed(decorators), function)


def _share(context: click.Context, option: click.Parameter, value: Any) -> None:
    console = context.find_object(Console)
    if console is None:  # shell completion
        return
    if option.name == "json":
        console.json |= value
    elif value is not None:
        console.scope[str(option.name)] = value


shared_options = together(
    click.option("--json", is_flag=True, expose_value=False, callback=_share, help="Print one JSON value."),
    *(
        click.option(
            f"--{name}",
            metavar="NAME",
            expose_value=False,
            callback=_share,
            help=FIELDS[name].metadata["about"],
        )
        for name in ("project", "org")
    ),
)


def command(name: str, *options: Decorator, group: click.Group | None = None) -> Decorator:
    """A command that gets the `Console` first, and takes --json, --project and --org."""
    return together(group.command(name) if group else click.command(name), *options, shared_options, click.pass_obj)


def command_group(name: str, *options: Decorator) -> Decorator:
    """Holds sub-commands. Its function gets click's context, and also runs when none of them is named."""
    group = click.group(name, invoke_without_command=True, subcommand_metavar="[COMMAND]")
    return together(group, *options, shared_options, click.pass_context)


def setting_options(*names: str, aliases: bool = False) -> Decorator:
    """Each setting as a flag. It is passed on as text, and `settings` reads it like any other source."""

    def option(name: str) -> Decorator:
        known = FIELDS[name]
        default = "" if known.default in (None, ()) else f"  [default: {known.default}]"
        flags = [f"--{each.replace('_', '-')}" for each in (name, *(ALIASES.get(name, ()) if aliases else ()))]
        metavar = _METAVARS.get(name.rpartition("_")[2], "N")
        return click.option(*flags, metavar=metavar, help=known.metadata["about"] + default)

    return together(*map(option, names))


class FunctionName(click.ParamType[Any]):
    """`file.py:name` or `package.module:name`. A name without a colon is passed on as it is."""

    name = "FILE.py:FUNCTION"

    def __init__(self, *, plain: bool = False) -> None:
        self._plain = plain

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx and ctx.resilient_parsing:  # pressing Tab must not run the user's file
            return value
        if self._plain and ":" not in value:
            return value.lower()
        from afterwit.kernel.loading import load_module

        source, _, name = value.rpartition(":")
        function = getattr(load_module(source), name, None) if source else None
        if not callable(function):
            self.fail(f"{value} is not a function. Write it like agent.py:answer", param, ctx)
        return function


model_options = setting_options(
    "model",
    "base_url",
    "temperature",
    "reply_tokens",
    "rule_tokens",
    "examples",
    "max_calls",
    "max_tokens",
    "max_cost",
)
agent_option = click.option(
    "--agent", type=FunctionName(), help="Your own function(input, playbook), instead of a model."
)
version_option = click.option(
    "--version", type=click.IntRange(0), metavar="N", help="A playbook version. Default: the live one."
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
table_options = together(
    click.argument("file", type=click.Path()),
    click.option("--input", multiple=True, metavar="COLUMN", help="An input column. Repeat it for several."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, or the list in a JSON file."),
)
scoring_options = together(
    click.option("--expected", metavar="COLUMN", help="The column of right answers."),
    click.option("--verbatim", is_flag=True, help="Keep the spelling of dates and numbers in the answers."),
    click.option(
        "--metric",
        type=FunctionName(plain=True),
        metavar="NAME",
        help="exact, numeric, label, contains, json, judge, or FILE.py:FUNCTION. Default: chosen from the data.",
    ),
    setting_options("judge_model"),
)
batch_options = together(
    agent_option,
    model_options,
    setting_options("concurrency"),
    click.option("--yes", "-y", is_flag=True, help="Go above a default limit if the estimate needs it."),
    click.option("--dry-run", is_flag=True, help="Show the estimate, and call nothing."),
)


def typed_secret(prompt: str) -> str:
    """Never from the command line, which other users of the machine can see."""
    from afterwit.files import read_stdin

    return str(click.prompt(prompt, hide_input=True, err=True) if sys.stdin.isatty() else read_stdin()).strip()
