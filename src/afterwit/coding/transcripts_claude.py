"""Claude Code's transcripts: one folder for each working directory, and in it one file for each session."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from afterwit.coding import tools
from afterwit.coding.tasks import Step, Task
from afterwit.coding.transcripts import Lines, Record, Session, blocks, fields, moment, opened, text, words

HOST = "claude-code"
_FOLDER_LENGTH = 200
"""A longer name is cut, and given a hash."""
_COMMAND = re.compile(r"<command-(name|args)>([^<]*)</command-\1>")
_INTERRUPTED = "[Request interrupted by user"
_REFUSED, _SAID = "The user doesn't want to proceed with this tool use.", "the user said:\n"


def candidates(roots: Sequence[Path]) -> Iterator[Path]:
    """By the folder's name, which `app/old` shares with `app-old`: `folder_of` tells them apart."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    starts = tuple(re.sub(r"[^A-Za-z0-9]", "-", str(root))[:_FOLDER_LENGTH] for root in roots)
    for folder in home.glob("projects/*"):
        if folder.name.startswith(starts):
            yield from (path for path in folder.glob("*.jsonl") if not path.name.startswith("agent-"))


def folder_of(record: Record) -> str:
    return text(record.get("cwd"))


def tasks(lines: Lines) -> Iterator[Task]:
    session, fetched = opened(HOST, lines.path), _first_fetch(lines.path)
    for record in lines:
        session.tick(record)
        kind, content = record.get("type"), blocks(fields(record.get("message")).get("content"))
        if record.get("isSidechain"):
            session.tainted |= _fetches(record)
        elif kind == "assistant":
            session.answer(words(content))
            for call in (block for block in content if block.get("type") in ("tool_use", "server_tool_use")):
                session.call(call.get("id"), call.get("name"), call.get("input"))
        elif kind == "attachment":
            queued = fields(record.get("attachment"))
            by_hand = queued.get("type") == "queued_command" and queued.get("commandMode", "prompt") == "prompt"
            if by_hand and (prompt := _typed(queued, blocks(queued.get("prompt")))):
                session.aside(prompt, record.get("uuid"))
        elif kind == "user":
            yield from _user(session, record, content)
        session.tainted |= fetched is not None and session.at >= fetched
    yield from session.end()


def _user(session: Session, record: Record, content: list[Record]) -> Iterator[Task]:
    if results := [block for block in content if block.get("type") == "tool_result"]:
        for result in results:
            _result(session, result)
    elif words(content).startswith(_INTERRUPTED):
        session.note(interrupted=True)
    elif prompt := _typed(record, content):
        yield from session.begin(prompt, record.get("promptId") or record.get("uuid"))


def _result(session: Session, result: Record) -> None:
    key, output, ok = result.get("tool_use_id"), words(result.get("content")), not result.get("is_error")
    step = session.steps.get(text(key))
    # A tool from outside could say the same, and so put words in the user's mouth.
    if not ok and output.startswith(_REFUSED) and step and step.kind in ("shell", "edit"):
        session.note(interrupted=True)
        if said := output.partition(_SAID)[2].strip():
            session.aside(said, key)
        output = ""
    session.result(key, output, ok=ok)


def _typed(record: Record, content: list[Record]) -> str:
    """The user's own words. The host also files its notices, summaries and other agents' messages under `user`."""
    if (
        record.get("isMeta")
        or record.get("isCompactSummary")
        or fields(record.get("origin")).get("kind", "human") != "human"
    ):
        return ""
    prompt = "\n".join(filter(None, (tools.typed(text(block.get("text"))) for block in content)))
    if prompt.startswith("<command-"):
        parts = dict(_COMMAND.findall(prompt))
        return (
            f"{parts.get('name', '')} {parts.get('args', '')}".strip() if prompt.startswith("<command-message>") else ""
        )
    return prompt


def _first_fetch(path: Path) -> str | None:
    """When a subagent first read outside text, which its report may then carry into the session."""
    agents = (path.with_suffix("") / "subagents").rglob("*.jsonl")
    times = (moment(record.get("timestamp")) or "" for each in agents for record in Lines(each) if _fetches(record))
    return min(times, default=None)


def _fetches(record: Record) -> bool:
    calls = (block for block in blocks(fields(record.get("message")).get("content")) if "name" in block)
    return any(Step.of(text(call["name"]), call.get("input")).untrusted for call in calls)
