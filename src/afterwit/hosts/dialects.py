"""Each host's hook contract: where its settings are, what it sends, and what it accepts in reply."""

import json
import os

from afterwit.core.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_BYTES = 9_500
"""Claude Code takes 10,000 characters of context from one hook, and Codex 2,500 tokens of four bytes."""
_RULES = "afterwit-lessons"


class Event:
    """One hook call, in our words. It is no dataclass, because importing that takes as long as starting Python."""

    def __init__(self, moment: str, sent: "dict[str, Any]") -> None:
        self.moment = moment
        self.name: str = sent["hook_event_name"]
        self.session = str(sent.get("conversation_id") or sent.get("session_id") or "")
        self.key = str(sent.get("prompt_id") or sent.get("turn_id") or sent.get("generation_id") or "")
        self.agent = str(sent.get("agent_id") or "")
        self.root: str = (sent.get("workspace_roots") or [sent.get("cwd") or os.getcwd()])[0]
        self.cwd: str = sent.get("cwd") or self.root
        self.source, self.transcript = sent.get("source"), sent.get("transcript_path")
        self.text = str(sent.get("prompt") or sent.get("last_assistant_message") or sent.get("text") or "")
        refused = sent.get("is_interrupt") or sent.get("failure_type") == "permission_denied"
        self.interrupted = bool(refused) or sent.get("status") in ("aborted", "error")
        """Whether the call or the turn was cut short or refused, and so tells nothing."""
        self.tool, self.given = str(sent.get("tool_name") or ""), sent.get("tool_input")
        self.ok: bool | None = None
        self.output = ""


class Host:
    """Claude Code's contract, from which the others differ in parts."""

    name, title = "claude-code", "Claude Code"
    own_file, user_file = ".claude/settings.local.json", ("CLAUDE_CONFIG_DIR", ".claude", "settings.json")
    instructions: tuple[str, ...] = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", f".claude/rules/{_RULES}.md")
    guarded = "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit"
    prompt_takes_context = True
    shows_every_fetch = True
    next_step = "It takes effect in the next session."
    moments = {  # noqa: RUF012 - ClassVar would import typing
        "SessionStart": "start",
        "SubagentStart": "subagent",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before",
        "PostToolUse": "after",
        "PostToolUseFailure": "after",
        "Stop": "stop",
        "SessionEnd": "end",
    }

    def read(self, sent: "dict[str, Any]") -> Event | None:
        """None for a call that is not ours to answer. Cursor also runs the hooks in Claude Code's settings."""
        moment = self.moments.get(sent["hook_event_name"])
        if moment is None or ("cursor_version" in sent and self.name != "cursor"):
            return None
        event = Event(moment, sent)
        if not event.session:
            raise InputError(f"{event.name} came with no session id.")
        if moment == "after":
            event.ok, event.output = self.result(sent)
        return event

    def result(self, sent: "dict[str, Any]") -> tuple[bool | None, str]:
        if sent["hook_event_name"] == "PostToolUseFailure":
            return False, str(sent.get("error") or "")
        return True, _printed(sent.get("tool_response"))

    def reply(self, event: Event | None, context: str = "", denial: str = "") -> "dict[str, Any] | None":
        """With nothing to say, no reply: "allow" would skip the user's own permission rules."""
        if not (event and (context or denial)):
            return None
        denied = {"permissionDecision": "deny", "permissionDecisionReason": denial}
        said = denied if denial else {"additionalContext": context}
        return {"hookSpecificOutput": {"hookEventName": event.name, **said}}

    def entry(self, command: str, moment: str, seconds: int) -> "dict[str, Any]":
        # Exit 2 blocks the host, and that is how a release from before hooks refuses this command.
        handler: dict[str, Any] = {"type": "command", "command": f"{command} || exit 0"}
        handler |= {} if moment == "end" else {"timeout": seconds}  # the hosts keep a session's end short
        return ({"matcher": self.guarded} if moment == "before" else {}) | {"hooks": [handler]}


class Codex(Host):
    name, title = "codex", "Codex"
    own_file, user_file = ".codex/hooks.json", ("CODEX_HOME", ".codex", "hooks.json")
    instructions = ("AGENTS.md",)
    guarded = "Bash|apply_patch"
    shows_every_fetch = False  # its own web search fires no hook
    next_step = "Codex skips new hooks until you trust them: start it here, and open /hooks."
    moments = {name: moment for name, moment in Host.moments.items() if name != "PostToolUseFailure"}  # noqa: RUF012

    def result(self, sent: "dict[str, Any]") -> tuple[bool | None, str]:
        """It sends a command's output whether or not the command failed, and no exit code."""
        return None, _printed(sent.get("tool_response"))


class Cursor(Host):
    name, title = "cursor", "Cursor"
    own_file, user_file = ".cursor/hooks.json", ("", ".cursor", "hooks.json")
    instructions = ("AGENTS.md", f".cursor/rules/{_RULES}.mdc")
    guarded = "Shell|Write|Delete"
    prompt_takes_context = False
    next_step = "It takes effect in the next chat, if the workspace is trusted."
    moments = {  # noqa: RUF012
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "preToolUse": "before",
        "postToolUse": "after",
        "postToolUseFailure": "after",
        "afterAgentResponse": "answer",
        "preCompact": "compact",
        "stop": "stop",
        "sessionEnd": "end",
    }

    def result(self, sent: "dict[str, Any]") -> tuple[bool | None, str]:
        if sent["hook_event_name"] == "postToolUseFailure":
            return False, str(sent.get("error_message") or "")
        output = sent.get("tool_output")
        if sent.get("tool_name") != "Shell":
            return True, ""
        fields = json.loads(output) if isinstance(output, str) and output.startswith('{"') else output
        code = fields.get("exitCode") if isinstance(fields, dict) else None
        return None if code is None else code == 0, _printed(fields)

    def reply(self, event: Event | None, context: str = "", denial: str = "") -> "dict[str, Any] | None":
        """Only silence leaves a call to Cursor: "allow" is a permission, and a reply without one blocks the call."""
        if denial:
            return {"permission": "deny", "user_message": denial, "agent_message": denial}
        if event is None or event.moment == "before":
            return None
        if event.moment == "prompt":
            return {"continue": True}
        return {"additional_context": context} if context else {}

    def entry(self, command: str, moment: str, seconds: int) -> "dict[str, Any]":
        return {"command": command, "timeout": seconds} | ({"matcher": self.guarded} if moment == "before" else {})


HOSTS = {host.name: host for host in (Host(), Codex(), Cursor())}


def _printed(response: object) -> str:
    if isinstance(response, dict):
        return "\n".join(str(response[name]) for name in ("output", "stdout", "stderr") if response.get(name))
    return response if isinstance(response, str) else ""
