"""The wording of every prompt, as data files."""

from functools import cache
from importlib.resources import files
from string import Template


def prompt(name: str, /, **values: object) -> str:
    """A missing variable fails. Values are substituted once, so users' text is never read as a template."""
    return _template(name).substitute(values).strip()


@cache
def _template(name: str) -> Template:
    return Template(files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8"))
