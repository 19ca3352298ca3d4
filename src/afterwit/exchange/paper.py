"""The ACE paper's text format: `## SECTION` headings over `[id] helpful=0 harmful=0 :: text` lines."""

import re
from collections.abc import Iterable

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.lessons import DEFAULT_SECTION, Lesson
from afterwit.exchange.entries import Entry, checked, derived_id, fitted_id, plain_number

_COUNT = r"(\d{1,12}(?:\.\d+)?(?:e-\d+)?)"
_BULLET = re.compile(rf"\[(\w+(?:-\w+)+)\]\s+(?:helpful={_COUNT}\s+harmful={_COUNT}\s*::\s*)?(.*)")
_HEADING = re.compile(r"##\s+(\S.*)")
_POSITION = re.compile(r"[a-z]+-\d{5}")
_INDENT = "    "


def write(entries: Iterable[Entry]) -> str:
    """Rules only: the format has no place for examples. Further lines of a rule are indented."""
    sections: dict[str, list[str]] = {}
    for entry in entries:
        rule = entry.lesson
        counts = f"helpful={plain_number(entry.helpful)} harmful={plain_number(entry.harmful)}"
        text = rule.content.replace("\n", f"\n{_INDENT}")
        sections.setdefault(rule.section, []).append(f"[{rule.id}] {counts} :: {text}")
    return "\n".join(f"## {heading_of(name)}\n" + "\n".join(lines) + "\n" for name, lines in sections.items())


def read(text: str, source: str) -> list[Entry]:
    """A line that starts no rule and no section goes on with the rule above it."""
    section = DEFAULT_SECTION
    found: list[tuple[re.Match[str], str, list[str]]] = []
    open_rule: list[str] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        if heading := _HEADING.fullmatch(line):
            section, open_rule = _section(heading[1].strip()), None
        elif bullet := _BULLET.fullmatch(line):
            found.append((bullet, section, open_rule := [bullet[4]]))
        elif open_rule is not None:
            open_rule.append(line)
        elif line.strip() and not line.startswith("#"):
            raise InputError(
                f"Line {number} of {source} is neither a `## SECTION` nor an `[id-00001] rule`."
                " Import reads JSON playbooks and the ACE paper's text; for a table, use `afterwit train`."
            )
    if not found:
        raise InputError(f"{source} has no `[id-00001] rule` line, so it is not a playbook.")
    return [_entry(*rule, source) for rule in found]


def heading_of(section: str) -> str:
    """In capitals, as the paper has it, unless that would be read back as another name."""
    capitals = section.replace("_", " ").upper()
    return capitals if _section(capitals) == section else " ".join(section.split())


def _section(heading: str) -> str:
    words = re.findall(r"[^\W_]+", heading.casefold().replace("&", "and"))
    capitals = re.sub(r"s\b", "", heading).isupper()  # as in "APIs TO USE"
    return "_".join(words) if capitals else heading


def _entry(bullet: re.Match[str], section: str, lines: list[str], source: str) -> Entry:
    name, first, rest = bullet[1], lines[0], lines[1:]
    # Only our own files indent further lines. In another's, the indentation belongs to the rule's code.
    if ids.is_lesson_id(name) and all(line.startswith(_INDENT) for line in rest if line.strip()):
        rest = [line.removeprefix(_INDENT) for line in rest]
    content = "\n".join([first, *rest]).strip()
    # The paper numbers its rules by position, so two playbooks use the same id for different rules.
    key = derived_id(name, content) if _POSITION.fullmatch(name) else fitted_id(name, content)
    lesson = Lesson(id=key, content=content, section=section, source="import")
    entry = Entry(lesson, float(bullet[2] or 0), float(bullet[3] or 0), text_only=True)
    return checked(entry, f"[{name}] in {source}")
