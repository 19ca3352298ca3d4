"""The ACE paper's text format: `## SECTION` headings over `[id] helpful=0 harmful=0 :: text` lines."""

import re
from collections.abc import Iterable

from afterwit.core.errors import InputError
from afterwit.core.lessons import DEFAULT_SECTION, Lesson
from afterwit.exchange.entries import Entry, fitted_id, plain_number

_COUNT = r"(\d{1,12}(?:\.\d+)?)"
_BULLET = re.compile(rf"\[(\w+(?:-\w+)+)\]\s+(?:helpful={_COUNT}\s+harmful={_COUNT}\s*::\s*)?(.*)")
_HEADING = re.compile(r"##\s+(.*\w.*)")
_INDENT = "    "


def write(entries: Iterable[Entry]) -> str:
    """Rules only: the format has no place for examples. Further lines of a rule are indented."""
    sections: dict[str, list[str]] = {}
    for entry in entries:
        rule = entry.lesson
        counts = f"helpful={plain_number(entry.helpful)} harmful={plain_number(entry.harmful)}"
        text = rule.content.replace("\n", f"\n{_INDENT}")
        sections.setdefault(rule.section, []).append(f"[{rule.id}] {counts} :: {text}")
    return "\n".join(f"## {_heading(name)}\n" + "\n".join(lines) + "\n" for name, lines in sections.items())


def read(text: str, source: str) -> list[Entry]:
    """A line that starts no rule and no section goes on with the rule above it."""
    section = DEFAULT_SECTION
    found: list[tuple[re.Match[str], str, list[str]]] = []
    open_rule: list[str] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        if heading := _HEADING.fullmatch(line):
            section, open_rule = _section(heading[1]), None
        elif bullet := _BULLET.fullmatch(line):
            found.append((bullet, section, open_rule := [bullet[4]]))
        elif open_rule is not None:
            open_rule.append(line.removeprefix(_INDENT))
        elif line.strip() and not line.startswith("#"):
            raise InputError(
                f"Line {number} of {source} is neither a `## SECTION` nor an `[id-00001] rule`."
                " Import reads JSON playbooks and the ACE paper's text; for a table, use `afterwit train`."
            )
    return [_entry(bullet, section, "\n".join(lines).strip()) for bullet, section, lines in found]


def _entry(bullet: re.Match[str], section: str, content: str) -> Entry:
    # The paper numbers its rules by position, so two playbooks use the same id for different rules.
    lesson = Lesson(id=fitted_id(bullet[1], content), content=content, section=section, source="import")
    return Entry(lesson, float(bullet[2] or 0), float(bullet[3] or 0))


def _section(heading: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", heading.casefold().replace("&", "and")))


def _heading(section: str) -> str:
    return " ".join(section.replace("_", " ").upper().split())
