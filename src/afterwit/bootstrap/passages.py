"""Markdown, reStructuredText and plain text, cut into paragraphs, list items and code."""

import re
import textwrap
from dataclasses import dataclass, replace
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from afterwit.core.injection import BLOCK_BEGIN, BLOCK_END

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_EXPORTED = re.compile(rf"^{BLOCK_BEGIN}.*?(?:^{BLOCK_END}|\Z)", re.S | re.M)
"""What `export` wrote is not learned again."""
_ALERT = re.compile(r"(?:\[!|!!! ?|:::\{?)(\w+)[\]}]?(?: \"[^\"]*\")?\s*")
_WARNINGS = ("warning", "caution", "danger", "important", "attention")
_UNDERLINE = re.compile(r"([=\-~^\"'`#*+_.])\1{2,}\s*")
_BULLET = re.compile(r"\s*(?:[-*+\u2022]|(\d+|#)[.)])\s+")
_DIRECTIVE = re.compile(r"\s*\.\. (?:([\w:-]+)::\s*(.*))?")
_FIELD = re.compile(r"\s*(?::[\w *]+:(?!`)|@\w+ |(?:Args|Arguments|Parameters|Returns|Raises|Yields):$)")
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode")
_PROSE_DIRECTIVES = (*_WARNINGS, "note", "tip", "hint", "admonition", "tabs", "tab", "group-tab")
_INLINE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\[?!\[[^\]\[]*\](?:\([^()]*\)|\[[^\]]*\])(?:\]\([^()]*\))?", ""),
        (r":(?:ref|doc|term|abbr):`!?([^`<]+?)\s*(?:<[^`>]*>)?`", r"\1"),
        (r":(pep|rfc):`([^`]+)`", lambda match: f"{match[1].upper()} {match[2]}"),
        (r":(?:file|samp|command|envvar|option):`", "`"),
        (r"(?<!\w)(?::\w+){1,2}:`[~!.]*([^`<]+?)\s*(?:<[^`>]*>)?`", r"`\1`"),
        (r"(?<![`\w])`([^`<]+?)\s*(?:<[^`>]*>)?`__?(?![\w`])", r"\1"),
        (r"``([^`]+)``", r"`\1`"),
    )
]
_CODE_SPAN = r"`[^`]*`"
_DECORATION = re.compile(
    rf"{_CODE_SPAN}|(?<!\w)\[([^\]\[]+)\](?:\([^()]*\)|\[[^\]]*\])|(?<![\w*/])\*{{1,2}}([^*\s/.][^*]*)\*{{1,2}}(?![\w*])"
)
MOST_PARAGRAPH = 5_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    text: str
    line: int
    kind: Literal["paragraph", "item", "step", "code", "row"] = "paragraph"
    headings: tuple[str, ...] = ()
    lead: str = ""
    """For a list item, the words that introduce its list, which may reverse it: "Never:"."""
    language: str = ""
    warning: bool = False


def plain(text: str) -> str:
    """One line, without emphasis, images or link targets. Code keeps its backticks."""
    text = " ".join(text.split())
    if len(text) > MOST_PARAGRAPH:
        return ""
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    return _DECORATION.sub(lambda match: match[1] or match[2] or match[0], text).strip()


def markdown(text: str) -> list[Passage]:
    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    text = _EXPORTED.sub(lambda match: "\n" * match[0].count("\n"), text)
    tokens, lines = _MARKDOWN.parse(text), text.split("\n")
    found: list[Passage] = []
    headings: dict[str, str] = {}
    lists: list[tuple[bool, str]] = []
    for position, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        here = Passage(text="", line=line, headings=tuple(headings.values()))
        if token.type == "heading_open":
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag] = plain(tokens[position + 1].content)
        elif token.type.endswith("_list_open"):
            lists.append((token.tag == "ol", _lead(found, here, nested=bool(lists))))
        elif token.type.endswith("_list_close"):
            lists.pop()
        elif token.type in ("fence", "code_block"):
            language = token.info.strip().partition(" ")[0].lower()
            found.append(replace(here, text=token.content.strip("\n"), kind="code", language=language))
        elif token.type == "tr_open":
            found.append(replace(here, text=plain(lines[line - 1]), kind="row"))
        elif token.type == "paragraph_open":
            if tokens[position - 1].type == "list_item_open":
                here = replace(here, kind="step" if lists[-1][0] else "item", lead=lists[-1][1])
            found.append(_paragraph(here, tokens[position + 1]))
    return [passage for passage in found if passage.text]


def _paragraph(here: Passage, inline: Token) -> Passage:
    text = re.sub(r"^\[[ xX]\] ", "", inline.content)
    if alert := _ALERT.match(text):
        return replace(here, text=plain(text[alert.end() :].removesuffix(":::")), warning=alert[1].lower() in _WARNINGS)
    return replace(here, text=plain(text))


def _lead(found: list[Passage], here: Passage, *, nested: bool = False) -> str:
    if not found or found[-1].headings != here.headings or found[-1].kind in ("code", "row"):
        return ""
    last = found[-1]
    if nested:
        return f"{last.lead} {last.text}".strip()
    return last.text if last.text.endswith(":") or len(last.text.split()) <= 3 else ""


def indented(text: str, first_line: int = 1) -> list[Passage]:
    """reStructuredText, and what is written like it: docstrings, comments and commit messages."""
    return _Indented(text, first_line).read()


class _Indented:
    def __init__(self, text: str, first_line: int) -> None:
        self.lines = text.expandtabs().split("\n")
        self.first_line = first_line
        self.at = 0
        self.found: list[Passage] = []
        self.marks: list[str] = []
        self.headings: tuple[str, ...] = ()
        self.warning_until = 0

    def read(self) -> list[Passage]:
        while self.at < len(self.lines):
            line = self.lines[self.at]
            following = "".join(self.lines[self.at + 1 : self.at + 2])
            if not line.strip() or _UNDERLINE.fullmatch(line):
                self.at += 1
            elif line.lstrip().startswith("```"):
                self._fence()
            elif _UNDERLINE.fullmatch(following) and len(following) >= len(line.strip()) - 1:
                self._heading(line, following[0])
            elif directive := _DIRECTIVE.match(line):
                self._directive(directive[1] or "", directive[2] or "")
            elif _FIELD.match(line):
                self.at = self._end_of_block(_depth(line))
            else:
                self._text()
        return [passage for passage in self.found if passage.text]

    def _here(self) -> Passage:
        warning = self.at < self.warning_until
        return Passage(text="", line=self.first_line + self.at, headings=self.headings, warning=warning)

    def _end_of_block(self, depth: int) -> int:
        rest = range(self.at + 1, len(self.lines))
        return next((at for at in rest if self.lines[at].strip() and _depth(self.lines[at]) <= depth), len(self.lines))

    def _heading(self, title: str, mark: str) -> None:
        if mark not in self.marks:
            self.marks.append(mark)
        self.headings = (*self.headings[: self.marks.index(mark)], plain(title))
        self.at += 2

    def _fence(self) -> None:
        rest = range(self.at + 1, len(self.lines))
        end = next((at for at in rest if self.lines[at].lstrip().startswith("```")), len(self.lines))
        self._code(end, self.lines[self.at].strip("` "))
        self.at += 1

    def _code(self, end: int, language: str) -> None:
        body = [line for line in self.lines[self.at + 1 : end] if not re.match(r"\s*:[\w-]+:( |$)", line)]
        text = textwrap.dedent("\n".join(body)).strip("\n")
        self.found.append(replace(self._here(), text=text, kind="code", language=language))
        self.at = end

    def _directive(self, name: str, argument: str) -> None:
        end = self._end_of_block(_depth(self.lines[self.at]))
        if name in _CODE_DIRECTIVES:
            self._code(end, argument.strip())
        elif name not in _PROSE_DIRECTIVES:
            self.at = end
        else:
            self.warning_until = end if name in _WARNINGS else self.warning_until
            self.lines[self.at] = "" if name in ("admonition", "tab", "group-tab") else argument.lstrip(". ")

    def _text(self) -> None:
        here, start = self._here(), self.at
        bullet = _BULLET.match(self.lines[start])
        self.at += 1
        while self.at < len(self.lines) and (line := self.lines[self.at]).strip():
            if _BULLET.match(line) or _FIELD.match(line) or line.lstrip().startswith(("```", ".. ", ">>>")):
                break
            self.at += 1
        text = "\n".join(self.lines[start : self.at])[bullet.end() if bullet else 0 :].rstrip()
        if text.lstrip().startswith((">>>", "|", "+-", "==")):
            return
        if bullet:
            listing = (
                self.found and self.found[-1].kind in ("item", "step") and self.found[-1].headings == here.headings
            )
            lead = self.found[-1].lead if listing else _lead(self.found, here)
            here = replace(here, kind="step" if bullet[1] else "item", lead=lead)
        self.found.append(replace(here, text=plain(re.sub(r"\s?::$", ":", text))))
        if text.endswith("::"):
            self.at -= 1
            self._code(self._end_of_block(bullet.end() if bullet else _depth(self.lines[start])), "")


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
