"""Warnings in comments and docstrings, each with the name of the code that it is about."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from afterwit.bootstrap import statements
from afterwit.bootstrap.blocks import blocks
from afterwit.bootstrap.findings import Block, Finding, area_of, topic_of
from afterwit.bootstrap.kinds import HASH_COMMENTS
from afterwit.bootstrap.passages import Passage, indented

LEAST_STRENGTH = 3
CONTRACT_WORDS = 15
TEMPLATE_WORDS = 15

# Strings are matched too, so that nothing inside one is taken for a comment. This needs no parser for the
# language, or for its newest syntax.
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_HASH = re.compile(
    r"(?P<comment>^[ \t]*#[^\n]*(?:\n[ \t]*#[^\n]*)*)|#[^\n]*"
    r"|(?P<doc>^[ \t]*r?)?(?P<quotes>\"\"\"|''')(?P<body>(?:[^\\]|\\.)*?)(?:(?P=quotes)|\Z)"
    rf"|^(?P<indent>[ \t]*)(?:async )?(?:def|class) (?P<name>\w+)|(?P<top>^\w)"
    rf"|(?P<message>(?:{_STRING})(?:\s*\n\s*(?!\"\"\"|\'\'\')(?:{_STRING}))*)",
    re.M | re.S,
)
_SLASH = re.compile(
    rf"(?P<comment>^[ \t]*(?://[^\n]*(?:\n[ \t]*//[^\n]*)*|/\*.*?(?:\*/|\Z)))|//[^\n]*|`[^`]*+`?|{_STRING}", re.M | re.S
)
_MARKS = re.compile(r"^[ \t]*(?:#+:?|//[/!]?|/\*+|\*(?!/))? ?|\*/$", re.M)
_DECLARED = re.compile(
    r"\n[ \t]*(?:(?:export|default|pub|public|private|static|async|abstract) )*"
    r"(?:function|func(?: \([^)\n]*\))?|fn|class|struct|interface|type|def) (\w+)"
)
_ASSIGNED = re.compile(r"\n[ \t]*(?:self\.)?(\w+)(?::[^=\n]+)? = ")
_GENERATED = re.compile(
    r"@generated|(?:auto-?|code |file (?:is|was) )generated|generated (?:by|from).*do not edit", re.I
)
_LEGAL = re.compile(r"copyright|licen[cs]e|redistribut|warrant", re.I)
# Above a line of code, "Make sure the path exists" and "Don't retry twice" tell what that line does.
_NARRATION = re.compile(r"(?:make sure|ensure|always|avoid|prefer|only|use|don't|do not|never)\b", re.I)
_DESCRIPTION = re.compile(r"returns? |for `|`?(?:none|true|false)`? if |(?:make sure|ensure) we|an? \w+, or ", re.I)
_TO_EDITORS = re.compile(
    r"\b(?:do not|don't|never) (?:\w+ly )?(?:remove|change|edit|modify|reorder|rename|move|call|use|import|rely)\b"
    r"|\bkeep\b.*\bin sync\b|\bkept in sync\b",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Remark:
    passages: list[Passage]
    symbol: str
    documents: bool
    """Whether it describes the whole of `symbol`, and not some lines inside it."""


def is_generated(text: str) -> bool:
    opening = text[:600].split("\n")[:5]
    return any(line.lstrip().startswith(("#", "/", "*")) and _GENERATED.search(line) for line in opening)


def remarks(path: str, text: str) -> Iterator[Remark]:
    scanner = _HASH if PurePosixPath(path).suffix.lower() in HASH_COMMENTS else _SLASH
    scopes: list[tuple[int, str]] = []
    line, counted = 1, 0
    for match in scanner.finditer(text):
        found = match.groupdict()
        if found.get("name") or found.get("top"):
            depth = len(found["indent"] or "")
            scopes = [scope for scope in scopes if scope[0] < depth] + [(depth, found["name"])] * bool(found["name"])
            continue
        if found["comment"]:
            body, named = _MARKS.sub("", match[0]), _DECLARED.match(text, match.end())
            named = named or (_ASSIGNED.match(text, match.end()) if match[0].lstrip().startswith("#:") else None)
            own, documents = [named[1]] if named else [], bool(named)
        elif found.get("doc") is not None and _opens_a_body(text, match.start()):
            body, own, documents = inspect.cleandoc(found["body"]), [], True
        elif message := _deprecation(found.get("message") or ""):
            body, own, documents = message, [], True
        else:
            continue
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        depth = match.end() - len(match[0].lstrip()) - text.rfind("\n", 0, match.start()) - 1
        symbol = ".".join([name for indent, name in scopes if indent < depth] + own).replace(".__init__.", ".")
        if not _LEGAL.search(body):
            yield Remark(indented(body, line + (found.get("body") or "").startswith("\n")), symbol, documents)


def findings(path: str, found: list[Remark]) -> Iterator[Finding]:
    """A long sentence that a file repeats with only the names changed is taken once."""
    shapes: set[str] = set()
    for remark in found:
        place = f"`{remark.symbol}` in `{path}`" if remark.symbol else f"`{path}`"
        for passage in remark.passages:
            if passage.kind != "paragraph":
                continue
            for rule in _rules(passage, remark):
                shape = re.sub(r"`[^`]*`", "", rule.text)
                if shape in shapes and len(shape.split()) >= TEMPLATE_WORDS:
                    continue
                shapes.add(shape)
                yield Finding(
                    content=f"{'' if remark.documents else 'In '}{place}: {rule.text}",
                    gist=rule.text,
                    section=rule.section,
                    domain=topic_of(rule.text, area_of(path)),
                    evidence=(f"{path}:{passage.line}",),
                    score=0.5 + rule.strength,
                )


def remark_blocks(path: str, found: list[Remark]) -> Iterator[Block]:
    """A model sees the remarks that advise, and no code."""
    advising = [
        replace(passage, text=f"{remark.symbol}: {passage.text}" if remark.symbol else passage.text)
        for remark in found
        for passage in remark.passages
        if passage.kind != "code" and statements.advises(passage.text)
    ]
    return blocks(f"comments in {path}", path, advising, 0)


def _rules(passage: Passage, remark: Remark) -> Iterator[statements.Statement]:
    text, flagged = statements.unflagged(passage.text)
    warning = flagged or passage.warning
    if (flagged or not remark.documents) and re.search(r"[\w`)]$", text):
        text += "."
    for rule in statements.statements(text, named=remark.documents, warning=warning):
        if _TO_EDITORS.search(rule.text):
            yield replace(rule, strength=rule.strength + 0.5)
        elif rule.strength + _is_contract(rule.text, remark) / 2 >= LEAST_STRENGTH and (
            warning or not _narrates(rule.text, remark)
        ):
            yield rule


def _is_contract(text: str, remark: Remark) -> bool:
    """What a docstring asks of its callers, in enough words to be understood."""
    asks = re.search(r"\b(?:should|must)\b", text) and len(text.split()) >= CONTRACT_WORDS
    return remark.documents and bool(asks or "deprecated" in text)


def _narrates(text: str, remark: Remark) -> bool:
    if _DESCRIPTION.match(text):
        return True
    if statements.gives_reason(text):
        return False
    return not remark.documents or (_NARRATION.match(text) is not None and text == remark.passages[0].text[: len(text)])


def _deprecation(literals: str) -> str:
    """The message of a deprecation warning, as one sentence, if it is fixed text and names what to use instead."""
    if "deprecated" not in literals or re.search(r"[{%\\]", literals):
        return ""
    message = "".join(literal[1:-1] for literal in re.findall(_STRING, literals)).strip()
    joined = re.sub(r"\. +Use ", "; use ", message.rstrip(".")) + "."
    return joined if re.search(r"deprecated\b.*\buse\b", joined) else ""


def _opens_a_body(text: str, start: int) -> bool:
    """A string is a docstring if only comments come before it in its file, or it follows a colon."""
    before = [line for line in text[max(0, start - 2_000) : start].split("\n") if line.strip()[:1] not in ("", "#")]
    return not before or before[-1].partition("  #")[0].rstrip().endswith(":")
