"""The command line, run in the test's own process."""

import json
from dataclasses import dataclass

from afterwit.cli.app import run


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str


class Terminal:
    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments):
        self._capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Ran(code, *self._capsys.readouterr())

    def text(self, *arguments):
        ran = self(*arguments)
        assert ran.code == 0, ran.err
        return ran.out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def error(self, *arguments, code=2):
        """The one line that a failure prints."""
        ran = self(*arguments)
        assert (ran.code, ran.out, ran.err.count("\n")) == (code, "", 1), ran
        assert ran.err.startswith("afterwit: ")
        return ran.err
