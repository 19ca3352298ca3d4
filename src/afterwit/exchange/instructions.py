"""Rules as Markdown for a coding agent, in a marked block that can be written again without touching the rest."""

import re
from collections.abc import Sequence

from afterwit.core.errors import InputError
from afterwit.core.injection import BLOCK_BEGIN, BLOCK_END
from afterwit.core.lessons import Lesson

_NOTICE = "<!-- `afterwit export` writes this block. To change a rule, use `afterwit delta`, and export again. -->"
_MENTION = re.compile(r"(`+).*?\1|(?<![\w`])(@[^\s`]*[^\s`.,;:)])", re.DOTALL)
_MARKS = re.compile(rf"^(?:\ufeff)?({BLOCK_BEGIN}|{BLOCK_END})[ \t]*(?=\r?$)", re.MULTILINE)


def block(rules: Sequence[Lesson]) -> str:
    """It holds no counts or times, so it changes only when a rule does."""
    sections: dict[str, list[str]] = {}
    for rule in rules:
        sections.setdefault(rule.section, []).append(item(rule))
    parts = [f"{heading(name)}\n\n" + "\n".join(items) for name, items in sections.items()]
    return "\n\n".join([f"{BLOCK_BEGIN}\n{_NOTICE}", "## Lessons from earlier work", *parts, BLOCK_END])


def heading(section: str) -> str:
    words = _inert(" ".join(section.replace("_", " ").split()))
    return f"### {words[:1].upper()}{words[1:]}"


def item(rule: Lesson) -> str:
    return "- " + "\n  ".join(_inert(rule.content).splitlines())


def around(text: str, source: str) -> tuple[str, str] | None:
    """What stands before and after the block, if there is one."""
    marks = list(_MARKS.finditer(text))
    if not marks:
        return None
    if [mark[1] for mark in marks] != [BLOCK_BEGIN, BLOCK_END]:
        raise InputError(f"{source} must have one line {BLOCK_BEGIN} and then one {BLOCK_END}, or neither. Mend it.")
    return text[: marks[0].start(1)], text[marks[1].end() :]


def with_block(text: str, new: str, source: str) -> str:
    """`text` with `new` as its block, in its own line ends. An empty `new` takes the block out."""
    end = "\r\n" if "\r\n" in text else "\n"
    new = new.replace("\n", end)
    if sides := around(text, source):
        before, after = sides
        return before + new + after if new else before.removesuffix(end) + after.removeprefix(end)
    if not new:
        return text
    return text + (end * (1 if text.endswith("\n") else 2) if text else "") + new + end


def _inert(text: str) -> str:
    """A comment would hide what follows it, and Claude Code reads `@name` as a file to import, unless it is code."""
    return _MENTION.sub(lambda found: f"`{found[2]}`" if found[2] else found[0], text).replace("<!--", "<\\!--")
