"""Codex's transcripts: one file for each session, by date. Much is written twice, as an item and as an event."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from afterwit.coding.tasks import MOST_STEPS, Task
from afterwit.coding.transcripts import Lines, Record, Session, fields, opened, parsed, text, words

HOST = "codex"
_EXITED = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,12})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d{1,12})$", re.MULTILINE)
_SCRIPTED_FETCH = re.compile(r"\btools\.(?:mcp__(?!afterwit__)|web)")
_REQUEST = "## My request for Codex:"
"""The editor extension puts open files before this line."""


def candidates(_: Sequence[Path]) -> Iterator[Path]:
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    for folder in ("sessions", "archived_sessions"):
        yield from (home / folder).rglob("rollout-*.jsonl*")


def folder_of(record: Record) -> str:
    """Nothing for a subagent's session, whose prompts are another agent's words."""
    about = fields(record.get("payload"))
    own = record.get("type") == "session_meta" and "subagent" not in fields(about.get("source"))
    return text(about.get("cwd")) if own else ""


def tasks(lines: Lines) -> Iterator[Task]:
    session, named, turn = opened(HOST, lines.path), False, None
    running: dict[str, str] = {}
    for record in lines:
        payload = fields(record.get("payload"))
        if record.get("type") == "session_meta" and not named:  # a fork repeats its parent's after its own
            session, named = opened(HOST, lines.path, payload.get("id")), True
        session.tick(record)
        if record.get("type") == "response_item":
            _item(session, payload, running)
        elif record.get("type") == "event_msg":
            turn = payload.get("turn_id") or turn
            yield from _event(session, payload, turn)
    yield from session.end()


def _event(session: Session, event: Record, turn: object) -> Iterator[Task]:
    event = fields(event.get("item")) if event.get("type") == "item_completed" else event
    kind, key = event.get("type"), event.get("call_id") or event.get("id")
    if kind in ("user_message", "UserMessage"):
        prompt = (text(event.get("message")) or words(event.get("content"))).rpartition(_REQUEST)[2].strip()
        task = session.task
        if prompt and not (task and task.prompt == prompt and not (session.steps or task.answer or task.interrupted)):
            yield from session.begin(prompt, turn)
    elif kind == "turn_aborted":
        session.note(interrupted=True)
    elif kind in ("exec_command_end", "CommandExecution") and isinstance(code := event.get("exit_code"), int):
        if text(key) not in session.steps:
            session.call(key, "shell", {"command": event.get("command")})
        session.result(key, text(event.get("aggregated_output")), ok=code == 0)
    elif kind == "FileChange" and text(key) not in session.steps:
        session.call(key, "apply_patch", "\n".join(f"*** Update File: {name}" for name in fields(event.get("changes"))))
    elif kind == "WebSearch" or (kind == "McpToolCall" and event.get("server") != "afterwit"):
        session.tainted = True


def _item(session: Session, item: Record, running: dict[str, str]) -> None:
    """`running` leads from a process that outlived its call, and from each later look at it, back to that call."""
    kind, key = item.get("type"), text(item.get("call_id"))
    if kind == "message" and item.get("role") == "assistant":
        session.answer(words(item.get("content")))
    elif kind == "web_search_call":
        session.call(key, "web_search", {})
    elif kind == "local_shell_call":
        session.call(key, "local_shell", item.get("action"))
    elif kind in ("function_call", "custom_tool_call"):
        given = parsed(text(item.get("arguments"))) or text(item.get("input"))
        name = "__".join(filter(None, (text(item.get("namespace")).rstrip("_"), text(item.get("name")))))
        if name == "write_stdin" and (first := running.get(str(fields(given).get("session_id")))):
            running[key] = first
        elif name == "exec":  # a script, whose commands come as events
            session.tainted |= bool(_SCRIPTED_FETCH.search(text(given)))
        else:
            session.call(key, name, given)
    elif kind in ("function_call_output", "custom_tool_call_output"):
        _output(session, running.pop(key, key), words(item.get("output")), running)
    while len(running) > MOST_STEPS:
        del running[next(iter(running))]


def _output(session: Session, key: str, output: str, running: dict[str, str]) -> None:
    if not (step := session.steps.get(key)) or step.ok is not None:
        return
    if (wrapped := parsed(output)) and isinstance(code := fields(wrapped.get("metadata")).get("exit_code"), int):
        session.result(key, text(wrapped.get("output")), ok=code == 0)
        return
    head, found, body = output.partition("\nOutput:\n")
    if process := _RUNNING.search(head if found else ""):
        running[process[1]] = key
    exited = _EXITED.search(head if found else "")
    session.result(key, step.output + (body if found else output), ok=int(exited[1]) == 0 if exited else None)
