"""Keeping a local model to a set of choices, and reading the odds of each from one decoded path."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Step:
    """One decoded token, and the log-probabilities of the likeliest ones there. The end of the text is ''."""

    token: str
    likeliest: Mapping[str, float]


def one_of(choices: Sequence[str]) -> str:
    """A regular expression, in Rust's dialect, that matches exactly these texts."""
    return "|".join(
        "".join(char if char.isalnum() else f"\\x{{{ord(char):x}}}" for char in choice) for choice in choices
    )


def odds(choices: Sequence[str], path: Sequence[Step]) -> dict[str, float]:
    """Each choice's probability under constrained decoding.

    A choice is priced at the step where it leaves the decoded path, so one call prices them all.
    Choices that leave by the same token share its probability.
    """
    priced: dict[str, float] = {}
    rests = {choice: choice for choice in choices}
    mass = 1.0
    for step in path:
        if len(rests) == 1:
            break
        branches: dict[str, list[str]] = {}
        for choice, rest in rests.items():
            branches.setdefault(_branch(rest, step), []).append(choice)
        if step.token not in branches:  # part of a character: the path can be followed no further
            break
        rarest = min(step.likeliest.values(), default=0.0)
        weights = {token: math.exp(step.likeliest.get(token, rarest)) + 1e-12 for token in branches}
        share = mass / sum(weights.values())
        rests = {choice: rests[choice][len(step.token) :] for choice in branches.pop(step.token)}
        for token, leaving in branches.items():
            priced.update(dict.fromkeys(leaving, share * weights[token] / len(leaving)))
        mass = share * weights[step.token]
    return priced | dict.fromkeys(rests, mass / len(rests))


def _branch(rest: str, step: Step) -> str:
    if not rest:
        return ""
    if step.token and rest.startswith(step.token):
        return step.token
    starts = [token for token in step.likeliest if token and rest.startswith(token)]
    return max(starts, key=step.likeliest.__getitem__, default=rest)
