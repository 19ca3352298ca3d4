"""From what a model wrote to a usable reply: no thoughts, nothing cut off, nothing empty."""

import re

from afterwit.models.errors import UnusableReplyError
from afterwit.models.protocol import Reply, Tokens, ToolCall

_OPENING = re.compile(r"\s*<think(?:ing)?>")
_CLOSING = re.compile(r"</think(?:ing)?>")
_QUOTE = re.compile(r'(?<!\\)(?:\\\\)*"')


def without_thoughts(text: str) -> str | None:
    """The text after any leading thoughts, or None when a thought never ends."""
    first = _CLOSING.search(text)
    if first and _ends_unopened_thought(text[: first.start()], text[first.end() :]):
        text = text[first.end() :]
    start = 0
    while _OPENING.match(text, start):
        closing = _CLOSING.search(text, start)
        if closing is None:
            return None
        start = closing.end()
    return text[start:].strip()


def _ends_unopened_thought(before: str, after: str) -> bool:
    """Some templates put the opening tag in the prompt. But an answer may also just mention the tag."""
    if "<think" in before:
        return False
    line = before.rpartition("\n")[2]
    mentioned = line.endswith((" ", "'", "`")) or len(_QUOTE.findall(line)) % 2 == 1
    return after.startswith("\n") or not mentioned


def usable_reply(
    name: str,
    text: str,
    tokens: Tokens | None,
    tool_calls: tuple[ToolCall, ...] = (),
    *,
    cut_off: bool = False,
    reasoned: bool = False,
) -> Reply:
    """`reasoned` says that the endpoint sent thoughts apart from the text."""
    answer = without_thoughts(text)
    if cut_off or answer is None:
        raise UnusableReplyError(
            f"The reply of {name} was cut off. Allow it more output tokens, or ask for a shorter answer.",
            tokens=tokens,
            cut_off=True,
        )
    if not answer and not tool_calls:
        problem = (
            "only reasoning and no answer. Check the server's reasoning parser"
            if reasoned or text.strip()
            else "an empty reply. Try again"
        )
        raise UnusableReplyError(f"{name} gave {problem}, or use another model.", tokens=tokens)
    # A lone surrogate could be neither stored nor sent back; as an escape it is still invalid in JSON.
    return Reply(answer.encode(errors="backslashreplace").decode(), tokens, tool_calls)
