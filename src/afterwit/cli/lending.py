"""`mcp`."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console
from afterwit.core.errors import InputError

if TYPE_CHECKING:
    from afterwit.mcp.offers import Power
    from afterwit.project import Project


@command(
    "mcp",
    click.option(
        "--allow",
        "powers",
        multiple=True,
        type=click.Choice(["edit", "spend"]),
        help="edit: change live lessons without review. spend: call the project's model. Repeat it for both.",
    ),
    click.option(
        "--folder",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="Work here, if the client starts the server outside the repository.",
    ),
    click.option("--tools", "module", metavar="MODULE", help="Also serve the kernel tools of this file or module."),
    click.option("--approve", "approved", multiple=True, metavar="TOOL", help="Let this dangerous tool run."),
    click.option("--permission", "permissions", multiple=True, metavar="NAME", help="One that the client has."),
)
def mcp(
    console: Console,
    powers: "tuple[Power, ...]",
    folder: Path | None,
    module: str | None,
    approved: tuple[str, ...],
    permissions: tuple[str, ...],
) -> None:
    """By default the client's model can search, report and propose. It cannot spend, approve, pin or destroy."""
    import asyncio

    from afterwit.mcp.server import Access, Lent, build, serve

    def opened() -> "Project":
        from afterwit.project import Project

        return Project.open(console.scope.get("project"), org=console.scope.get("org"))

    if module is None and (approved or permissions):
        raise InputError("--approve and --permission are about your own tools. Name those with --tools.")
    if folder:
        os.chdir(folder)
    if sys.stdin.isatty():
        console.note("Waiting for an MCP client on standard input. Ctrl-D ends it.")
    wire, access, lent = _take(console.stdout.fileno()), Access(opened, powers), None
    with ExitStack() as cleanup:
        cleanup.callback(access.close)
        if module is not None:
            from afterwit.kernel import open_kernel

            lent = Lent(cleanup.enter_context(open_kernel(module)), approved=approved, permissions=permissions)
        asyncio.run(serve(build(access, lent), wire))


def _take(stdout: int) -> BinaryIO:
    """From now on, all other output goes to stderr, even a child process's, or a module's as it loads or exits."""
    wire = os.fdopen(os.dup(stdout), "wb")
    os.dup2(2, stdout)
    return wire
