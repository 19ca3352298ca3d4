"""One row to learn from or to be scored on."""

from dataclasses import dataclass

from afterwit.core.text import digest, fold


@dataclass(frozen=True, slots=True)
class Case:
    """An input and, where it is known, the right answer."""

    input: str
    expected: str | None = None

    @property
    def id(self) -> str:
        """Made from the input, never from a position, so that rows of two tables cannot be confused."""
        return digest(fold(self.input))
