"""The Generator: answers one input with the help of the playbook."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from afterwit.core.task import Task
from afterwit.learning import answers, conditions
from afterwit.learning.results import Answer
from afterwit.models import Client, Message, Reply, Request
from afterwit.recall import Context
from afterwit.recall.context import render

if TYPE_CHECKING:
    from afterwit.learning.acting import Actor

SUPPORT_WEIGHT = 20.0
"""What a whole vote of the nearest examples is worth, in the model's log-probability."""
SHORT_REPLY_TOKENS = 200
LONG_REPLY_TOKENS = 1_500


@dataclass(frozen=True, slots=True)
class Generator:
    client: Client
    task: Task
    act: "Actor | None" = None
    """With tools: carries a request through the model's calls to them."""

    async def __call__(self, text: str, context: Context) -> Answer:
        if self.act:
            acted = await self.act(text, self.request(text, context))
            return replace(self._read(acted.reply, context), steps=acted.steps)
        if self.client.model.constrains and not context.examples:
            menu = conditions.menu(context.lessons, self.task.labels)
            if len(menu) > 1:
                return await self._by_condition(text, context, menu)
        request = self.request(text, context)
        if len(request.choices) == 1:
            return Answer(request.choices[0], asked_model=False)
        return self._read(await self.client.complete(request), context)

    def request(self, text: str, context: Context) -> Request:
        """With an empty context this is the "before" of a report: the same instructions, labels and format."""
        task, model = self.task, self.client.model
        # A model copies the form of earlier turns. That is how a small one learns at all, but it would stop
        # a larger one from working a sum out or calling a tool, so there the examples are quoted instead.
        works_out = task.numeric and not model.small
        quotes = works_out or self.act is not None
        turns = [
            message
            for example in (() if quotes else context.examples)
            for message in (Message("user", example.content), Message("assistant", example.answer or ""))
        ]
        quoted = render(context.retrieved + (context.examples if quotes else ()))
        question = f"{quoted}\n\nInput: {text}" if quoted else text
        system = (briefing(task, works_out=works_out), render(context.standing))
        return Request(
            "\n\n".join(filter(None, system)),
            (*turns, Message("user", question)),
            max_tokens=SHORT_REPLY_TOKENS if task.labels and not self.act else LONG_REPLY_TOKENS,
            choices=self._choices(context),
        )

    def _read(self, reply: Reply, context: Context) -> Answer:
        if self.task.labels:
            return self._label(reply, context)
        if self.task.numeric:
            final = answers.final(reply.text)
            return Answer(final, trace=reply.text if final != reply.text else "")
        return Answer(reply.text)

    async def _by_condition(self, text: str, context: Context, menu: dict[str, str]) -> Answer:
        system = "\n\n".join(filter(None, (self.task.instructions, render(context.standing))))
        question = f"{render(context.retrieved)}\n\nInput: {text}\n\nQuote the one rule that fits this input."
        request = Request(
            system, (Message("user", question.strip()),), max_tokens=SHORT_REPLY_TOKENS, choices=tuple(menu)
        )
        return Answer(menu[(await self.client.complete(request)).text])

    def _choices(self, context: Context) -> tuple[str, ...]:
        """A small model picks among the examples' contenders. It always has a choice, if the task does."""
        if not self.client.model.constrains:
            return ()
        narrowed = self.client.model.small and len(context.support) > 1
        return tuple(context.support) if narrowed and self.task.labels else self.task.labels

    def _label(self, reply: Reply, context: Context) -> Answer:
        said = answers.label(reply.text, self.task.labels) or reply.text
        trace = reply.text if reply.text != said else ""
        if not (reply.odds and context.support and self.client.model.small):
            return Answer(said, trace)

        def weight(label: str) -> tuple[float, bool]:
            odds = reply.odds[label]
            vote = SUPPORT_WEIGHT * context.support.get(label, 0.0)
            return (math.log(odds) + vote if odds else -math.inf), label == said

        best = max(reply.odds, key=weight)
        return Answer(best, trace, overruled=None if best == said else said)


def briefing(task: Task, *, works_out: bool = False) -> str:
    """The instructions and the form of the answer."""
    usual = "Give the label for each input." if task.labels else "Answer each input correctly and concisely."
    return f"{task.instructions or usual}\n\n{_form(task, works_out)}".strip()


def _form(task: Task, works_out: bool) -> str:
    if task.labels:
        separator = "\n" if any("," in label for label in task.labels) else ", "
        return "Reply with one of these labels, and nothing else:\n" + separator.join(task.labels)
    if task.fields:
        return "Reply with one JSON object, and nothing else. Its keys: " + ", ".join(task.fields)
    if works_out:
        return "Work it out briefly. End with a line that reads `Answer:` and then only the number."
    if task.numeric:
        return "Reply with the number, and nothing else."
    return "Reply with the answer, and nothing else." if task.metric == "exact" else ""
