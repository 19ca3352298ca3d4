"""From what a model wrote to a usable reply: no thoughts, nothing cut off, nothing empty."""

import re

from afterwit.models.errors import UnusableReplyError
from afterwit.models.protocol import Reply, Tokens, ToolCall

_OPENING = re.compile(r"\s*<think(?:ing)?>")
_CLOSING = re.compile(r"</think(?:ing)?>")
# Some chat templates put the opening tag in the prompt. A tag that the answer only mentions is quoted,
# or follows an opening tag or a space.
_BARE_CLOSING = re.compile(r"""(?<![ "'`])</think(?:ing)?>|</think(?:ing)?>(?=\n)""")


def without_thoughts(text: str) -> str | None:
    """The text after any leading thoughts, or None when a thought never ends."""
    bare = _BARE_CLOSING.search(text)
    if bare and "<think" not in text[: bare.start()]:
        text = text[bare.end() :]
    while _OPENING.match(text):
        closing = _CLOSING.search(text)
        if closing is None:
            return None
        text = text[closing.end() :]
    return text.strip()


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
