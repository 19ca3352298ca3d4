"""The methods of `Project` for prompts."""

from collections.abc import Mapping, Sequence
from typing import Any

from afterwit.project.experimenting import Experimenting
from afterwit.project.twins import awaitable
from afterwit.store.prompts import Prompt, PromptVersion
from afterwit.workflows.memory.outcomes import Outcome, score_of
from afterwit.workflows.prompts import registry, serving
from afterwit.workflows.prompts.registry import Measured
from afterwit.workflows.prompts.serving import Heard, Resolved


class Prompting(Experimenting):
    def create_prompt(
        self, slug: str, text: str, *, description: str = "", locked: Sequence[str] = ()
    ) -> PromptVersion:
        """Version 1, which is live. The optimiser must keep each `locked` passage word for word."""
        return registry.create(self._workspace, slug, text, description, locked)

    def edit_prompt(
        self,
        slug: str,
        text: str | None = None,
        *,
        locked: Sequence[str] | None = None,
        note: str = "",
        promote: bool = False,
    ) -> PromptVersion:
        """A new version, with the live one's text or locks where none are given. It is live only with `promote`."""
        return registry.edit(self._workspace, slug, text, locked, note, promote=promote)

    def prompts(self) -> list[Prompt]:
        return registry.listed(self._workspace)

    def prompt(self, slug: str, version: int | None = None) -> PromptVersion:
        """The live version by default. Nothing is logged."""
        return registry.version(self._workspace, slug, version)

    def prompt_history(self, slug: str) -> list[PromptVersion]:
        """Oldest first."""
        return registry.history(self._workspace, slug)

    def prompt_scores(self, slug: str) -> list[Measured]:
        """Recent feedback by version and metric. Versions met different users, so only an experiment compares them."""
        return registry.measured(self._workspace, slug)

    def diff_prompt(self, slug: str, old: int | None = None, new: int | None = None) -> str:
        """A unified diff. `new` is by default the newest version, and `old` the one that it was made from."""
        return registry.difference(self._workspace, slug, old, new)

    def promote_prompt(self, slug: str, version: int) -> PromptVersion:
        return registry.promote(self._workspace, slug, version)

    def rollback_prompt(self, slug: str) -> PromptVersion:
        """Withdraw the open canary, or else serve the version that was live before. Returns the live one."""
        return registry.rollback(self._workspace, slug)

    def resolve(
        self,
        slug: str,
        variables: Mapping[str, object] | None = None,
        *,
        input: str = "",
        user: str | None = None,
        key: str | None = None,
        version: int | None = None,
    ) -> Resolved:
        """The text for this user, and an episode. Give `feedback` its `id`, or your own `key`, such as a ticket's.

        `input` is the user's message, if the prompt is a system prompt: it lets `optimize` replay the episode.
        """
        return serving.resolve(
            self._workspace, slug, variables or {}, message=input, user=user, key=key, version=version
        )

    def feedback(
        self,
        episode: str | None = None,
        *,
        key: str | None = None,
        success: bool | None = None,
        score: float | None = None,
        metrics: Mapping[str, float] | None = None,
        comment: str = "",
        output: str | None = None,
        expected: str | None = None,
        steps: Sequence[Any] = (),
        applied: Sequence[str] | None = None,
        model: str | None = None,
    ) -> Heard:
        """Score an episode, at any time. Saying the same twice counts once, and a new value replaces the old.

        `metrics` are in their own units. `expected` is the answer that should have been given.
        `steps`, `applied` and `model` are as for `record`.
        """
        details = ({} if expected is None else {"expected": str(expected)}) | ({"model": model} if model else {})
        outcome = Outcome(
            score=score_of(success, score),
            comment=comment,
            output=output,
            steps=steps,
            applied=applied,
            details=details,
        )
        return serving.hear(self._workspace, episode, key, outcome, metrics or {})

    acreate_prompt = awaitable(create_prompt)
    aedit_prompt = awaitable(edit_prompt)
    aprompts = awaitable(prompts)
    aprompt = awaitable(prompt)
    aprompt_history = awaitable(prompt_history)
    aprompt_scores = awaitable(prompt_scores)
    adiff_prompt = awaitable(diff_prompt)
    apromote_prompt = awaitable(promote_prompt)
    arollback_prompt = awaitable(rollback_prompt)
    aresolve = awaitable(resolve)
    afeedback = awaitable(feedback)
