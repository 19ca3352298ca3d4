"""A coding agent's own program as a model: it is signed in already, so it needs no key.

It runs in an empty folder, with no tools, hooks or saved session, because what it reads may hold a stranger's orders.
"""

import asyncio
import json
import os
import shutil
import tempfile
from contextlib import suppress
from typing import Any

from afterwit.core.errors import InputError
from afterwit.models.errors import ConfigurationError, TransientError
from afterwit.models.protocol import Reply, Request, Tokens
from afterwit.models.replies import usable_reply

DEFAULT = "default"
"""As a model's name: whichever the host would choose."""
_CODEX_FEATURES = ("shell_tool", "unified_exec", "view_image", "apps", "plugins", "multi_agent", "memories", "hooks")
COMMANDS = {
    "claude-code": (
        *("claude", "--print", "--output-format", "json", "--no-session-persistence", "--disable-slash-commands"),
        *("--tools", "", "--strict-mcp-config", "--settings", '{"disableAllHooks": true}'),
        *("--system-prompt", "Do what the message asks, and reply with the result alone."),
    ),
    "codex": (
        *("codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules"),
        *("--sandbox", "read-only", "-c", 'web_search="disabled"'),
        *(word for feature in _CODEX_FEATURES for word in ("-c", f"features.{feature}=false")),
    ),
}
_VARIABLES = {
    "AFTERWIT_HOOKS": "off",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # else `@~/.ssh/id_rsa` in a trace has that file read, with no tool
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
}
_PASSING = ("overloaded", "timed out", "connection", "stream disconnected", "api error: 5")


class HeadlessModel:
    paid, small, constrains, concurrency = True, False, False, 1

    def __init__(self, host: str, model: str) -> None:
        self.name, self._host = f"{host}:{model}", host
        program, *arguments = COMMANDS[host]
        if not (found := shutil.which(program)):
            raise InputError(f"The model {self.name} needs the program `{program}`, which is not on the PATH.")
        self._command = [found, *arguments, *([] if model == DEFAULT else [f"--model={model}"])]

    def price(self, tokens: Tokens) -> float | None:
        """It depends on how the user has signed in."""
        return None

    async def complete(self, request: Request) -> Reply:
        if request.tools:
            raise ConfigurationError(f"{self.name} runs with no tools. Use another model for an agent that has some.")
        code, output, errors = await self._run(_prompt(request))
        text, tokens, problem = (_from_codex if self._host == "codex" else _from_claude)(_objects(output))
        if code or problem is not None:
            cause = " ".join((problem or errors or f"exit code {code}").split())[:300]
            # Anything else, such as a lapsed sign-in or a used-up plan, would fail again at once.
            kind = TransientError if any(sign in cause.lower() for sign in _PASSING) else ConfigurationError
            raise kind(f"{self.name} failed: {cause}", tokens=tokens)
        return usable_reply(self.name, text, tokens)

    async def aclose(self) -> None:
        """No process outlives its call."""

    async def _run(self, prompt: str) -> tuple[int | None, str, str]:
        # Claude Code refuses to start while CLAUDECODE says that it is inside a session of its own.
        variables = {name: value for name, value in os.environ.items() if name != "CLAUDECODE"}
        pipe = asyncio.subprocess.PIPE
        with tempfile.TemporaryDirectory(prefix="afterwit-") as folder:
            process = await asyncio.create_subprocess_exec(
                *self._command,
                cwd=folder,
                env=variables | _VARIABLES,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
            )
            try:
                output, errors = await process.communicate(prompt.encode(errors="replace"))
            finally:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()
        return process.returncode, output.decode(errors="replace"), errors.decode(errors="replace")


def _prompt(request: Request) -> str:
    turns = [f"You replied:\n{turn.content}" if turn.role == "assistant" else turn.content for turn in request.messages]
    shape = [f"Reply with one JSON object of this schema:\n{json.dumps(request.schema)}"] if request.schema else []
    return "\n\n".join([request.system, *turns, *shape])


def _objects(output: str) -> list[dict[str, Any]]:
    """One on each line; or with Claude Code's `verbose` setting, a list of them."""
    found = []
    for line in output.split("\n"):
        with suppress(ValueError):
            value = json.loads(line)
            found += value if isinstance(value, list) else [value]
    return [item for item in found if isinstance(item, dict)]


def _from_claude(events: list[dict[str, Any]]) -> tuple[str, Tokens | None, str | None]:
    result = next((event for event in events if event.get("type") == "result"), {})
    names = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
    tokens = Tokens(*(usage.get(name) or 0 for name in names)) if (usage := result.get("usage")) else None
    text = str(result.get("result") or "")
    return text, tokens, text or result.get("subtype", "") if result.get("is_error") else None


def _from_codex(events: list[dict[str, Any]]) -> tuple[str, Tokens | None, str | None]:
    text, tokens, problem = "", None, None
    for event in events:
        if event.get("type") == "item.completed" and event["item"].get("type") == "agent_message":
            text = event["item"]["text"]
        elif event.get("type") == "turn.failed":
            problem = event["error"]["message"]
        elif event.get("type") == "turn.completed":
            usage = event["usage"]
            cached = usage.get("cached_input_tokens", 0)
            tokens = Tokens(input=usage["input_tokens"] - cached, cache_read=cached, output=usage["output_tokens"])
    return text, tokens, problem
