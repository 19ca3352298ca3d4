"""Stand-ins for the hosts: each reads its settings file, runs the hooks there, and sends the documented payloads."""

import json
import os
import re
import subprocess
import time
import uuid
from pathlib import Path

from afterwit.hosts import dialects
from afterwit.hosts.responding import respond
from afterwit.hosts.sessions import Session


def settle():
    """Wait for the background processes that hooks have started."""
    deadline = time.monotonic() + 120
    while any(Path(os.environ["AFTERWIT_HOME"], "hooks", "running").glob("*")):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def troubles():
    path = Path(os.environ["AFTERWIT_HOME"], "hooks", "troubles.jsonl")
    return [json.loads(line)["cause"] for line in path.read_text().split("\n") if line] if path.exists() else []


class ClaudeCode:
    """One session. With `installed` false it answers in this process, which is far quicker."""

    name, settings, turn_field = "claude-code", ".claude/settings.local.json", "prompt_id"

    def __init__(self, root, *, installed=False):
        self.root = self.cwd = root
        self.installed, self.session, self.turn = installed, str(uuid.uuid4()), None

    def start(self, source="startup"):
        return self.context("SessionStart", source=source, model="a-model")

    def prompt(self, text):
        self.turn = str(uuid.uuid4())
        return self.context("UserPromptSubmit", prompt=text)

    def denial(self, tool, given):
        reply = self.send("PreToolUse", tool_name=tool, tool_input=given, tool_use_id="call")
        if reply is None:
            return None
        assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
        return reply["hookSpecificOutput"]["permissionDecisionReason"]

    def tool(self, tool, given, response, **fields):
        fields |= {"tool_name": tool, "tool_input": given, "tool_use_id": "call"}
        return self.context("PostToolUse", tool_response=response, **fields)

    def shell(self, command, output="", code=0):
        given = {"command": command, "description": "Run it"}
        if not code:
            return self.tool("Bash", given, {"stdout": output, "stderr": "", "interrupted": False, "isImage": False})
        failure = {"error": f"Exit code {code}\n{output}", "is_interrupt": False}
        return self.context("PostToolUseFailure", tool_name="Bash", tool_input=given, tool_use_id="call", **failure)

    def shell_call(self, command):
        return "Bash", {"command": command}

    def edit_call(self, path):
        return "Edit", {"file_path": str(self.root / path), "old_string": "a", "new_string": "b"}

    def edit(self, path):
        return self.tool(*self.edit_call(path), {"success": True})

    def stop(self, answer="Done."):
        assert self.send("Stop", stop_hook_active=False, last_assistant_message=answer) is None
        settle()

    def end(self):
        assert self.send("SessionEnd", reason="other") is None
        settle()

    def context(self, event, **fields):
        if (reply := self.send(event, **fields)) is None:
            return ""
        text = reply["hookSpecificOutput"]["additionalContext"]
        assert reply == {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
        assert len(text.encode()) <= 10_000
        return text

    def payload(self, event, **fields):
        common = {"session_id": self.session, "transcript_path": None, "cwd": str(self.cwd)}
        turn = {self.turn_field: self.turn} if self.turn else {}
        return common | turn | {"permission_mode": "default", "hook_event_name": event} | fields

    def commands(self, event, tool):
        groups = json.loads((self.root / self.settings).read_text())["hooks"].get(event, [])
        matching = [group for group in groups if re.fullmatch(group.get("matcher", ".*"), tool)]
        return [handler["command"] for group in matching for handler in group.get("hooks", [group])]

    def send(self, event, **fields):
        payload = self.payload(event, **fields)
        if not self.installed:
            host = dialects.HOSTS[self.name]
            read = host.read(payload)
            return host.reply(read, *respond(Session(os.environ["AFTERWIT_HOME"], host, read), read))
        for command in self.commands(event, fields.get("tool_name", "")):
            ran = run(command, json.dumps(payload), cwd=self.cwd)
            assert (ran.returncode, ran.stderr) == (0, "")
            return json.loads(ran.stdout) if ran.stdout else None
        return None


class Codex(ClaudeCode):
    name, settings, turn_field = "codex", ".codex/hooks.json", "turn_id"

    def shell(self, command, output="", code=0):
        return self.tool("Bash", {"command": command}, output)

    def edit_call(self, path):
        return "apply_patch", {"command": f"*** Begin Patch\n*** Update File: {path}\n@@\n-a\n+b\n*** End Patch"}


class Cursor(ClaudeCode):
    name, settings = "cursor", ".cursor/hooks.json"

    def start(self, source=None):
        return self.context("sessionStart", session_id=self.session, is_background_agent=False, composer_mode="agent")

    def prompt(self, text):
        self.turn = str(uuid.uuid4())
        assert self.send("beforeSubmitPrompt", prompt=text, attachments=[]) == {"continue": True}
        return ""

    def denial(self, tool, given):
        reply = self.send("preToolUse", tool_name=tool, tool_input=given, tool_use_id="call", cwd=str(self.cwd))
        assert reply is None or reply["permission"] == "deny"
        return reply and reply["agent_message"]

    def tool(self, tool, given, response):
        output = json.dumps(response)
        return self.context("postToolUse", tool_name=tool, tool_input=given, tool_output=output, cwd=str(self.cwd))

    def shell(self, command, output="", code=0):
        return self.tool(*self.shell_call(command), {"exitCode": code, "stdout": output})

    def shell_call(self, command):
        return "Shell", {"command": command, "working_directory": str(self.cwd)}

    def edit_call(self, path):
        return "Write", {"file_path": str(self.root / path), "content": "b"}

    def stop(self, answer="Done."):
        assert self.send("afterAgentResponse", text=answer) == {}
        assert self.send("stop", status="completed", loop_count=0) == {}
        settle()

    def end(self):
        assert self.send("sessionEnd", session_id=self.session, reason="completed", duration_ms=1) == {}
        settle()

    def context(self, event, **fields):
        reply = self.send(event, **fields)
        assert reply.keys() <= {"additional_context"}
        return reply.get("additional_context", "")

    def payload(self, event, **fields):
        common = {"conversation_id": self.session, "generation_id": self.turn or "", "cursor_version": "3.0.0"}
        return common | {"workspace_roots": [str(self.root)], "hook_event_name": event} | fields


def run(command, stdin, cwd=None, **variables):
    """As a host that starts from the desktop runs it: through a shell, without the user's AFTERWIT_HOME."""
    kept = {name: value for name, value in os.environ.items() if name != "AFTERWIT_HOME"}
    return subprocess.run(
        command, shell=True, input=stdin, capture_output=True, text=True, cwd=cwd, env=kept | variables, timeout=120
    )
