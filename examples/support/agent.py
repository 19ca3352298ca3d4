"""The support agent. `handle` is all that a real one needs of Afterwit: three calls that share the ticket's id."""

from collections.abc import Callable
from random import Random
from typing import Any

from afterwit import Project
from afterwit.kernel.adapters import Toolset
from afterwit.models import Message, Model, Request, ToolDefinition, UnusableReplyError

PROMPT = "You answer a shop's support tickets. Look the order up, settle it with one action, then tell the customer."
MOST_TURNS = 3

Grade = Callable[[str], tuple[bool, str]]


async def handle(
    project: Project, model: Model, tools: Toolset, key: str, subject: str, text: str, grade: Grade, random: Random
) -> bool:
    customer = f"customer of {key}"
    prompt = project.resolve("reply", input=text, key=key, user=customer)
    recalled = project.recall(subject, session=key, user=customer, random=random)
    reply, steps = await answer(model, tools, f"{prompt.text}\n\n{recalled.text}".strip(), text)
    success, comment = grade(reply)
    project.feedback(key=key, success=success, comment=comment, output=reply, steps=steps, model=model.name)
    return success


async def answer(model: Model, tools: Toolset, system: str, text: str) -> tuple[str, list[dict[str, Any]]]:
    """The reply, and the envelope of each tool call."""
    offered = tuple(ToolDefinition(**schema) for schema in tools.schemas())
    messages, steps = [Message("user", text)], []
    for _ in range(MOST_TURNS):
        try:
            reply = await model.complete(Request(system, tuple(messages), max_tokens=80, tools=offered))
        except UnusableReplyError:
            break
        if not reply.tool_calls:
            return reply.text, steps
        messages.append(Message("assistant", reply.text, reply.tool_calls))
        for call in reply.tool_calls:
            envelope = await tools.adispatch(call.name, call.arguments)
            steps.append(envelope.to_dict())
            messages.append(Message("tool", tools.render(envelope), answers=call))
    return "Sorry, I could not settle this.", steps
