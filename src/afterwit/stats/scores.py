"""What counts as a score."""

from afterwit.core.errors import InputError


def checked(score: float) -> float:
    """The score as a float. The intervals and the test are only valid for bounded scores."""
    try:
        if 0 <= score <= 1:  # false for NaN
            return float(score)
    except (TypeError, ArithmeticError):
        pass
    raise InputError(f"A score must be a number from 0 to 1, not {score!r}.")
