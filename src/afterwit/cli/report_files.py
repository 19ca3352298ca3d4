"""`--report`: a run's result as an HTML file."""

from pathlib import Path

import click

from afterwit.cli.output import Console
from afterwit.core.errors import RunError
from afterwit.files import write_atomically


def _checked(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Before the run, so that a slip costs no calls and overwrites no table."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"A report is an HTML file. Name it like report.html, not {path}.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"There is no folder {path.parent}.")
    return path


report_option = click.option(
    "--report",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_checked,
    metavar="FILE.html",
    help="Also write the result as one page that needs no other file.",
)


def write_report(console: Console, path: Path, page: str) -> None:
    try:
        write_atomically(path, page.encode(errors="replace"))
    except OSError as error:
        raise RunError(f"The result is kept, but {path} cannot be written: {error.strerror}.") from error
    console.note(f"The report is in {path}.")
