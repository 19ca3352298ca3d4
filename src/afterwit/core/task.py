"""The job that a project is trained for."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    instructions: str = ""
    inputs: tuple[str, ...] = ()
    expected: str | None = None
    """With `inputs`: the table's columns."""
    metric: str = "judge"
    """A built-in metric's name, or `custom` for the user's own function."""
    labels: tuple[str, ...] = ()
    """Every valid answer, when they are few."""
    fields: tuple[str, ...] = ()
    """The keys of an answer that is a JSON object."""
    number_answers: bool = False
    """For a metric of the user's own, whose name cannot say so."""

    @property
    def numeric(self) -> bool:
        return self.number_answers or self.metric == "numeric"
