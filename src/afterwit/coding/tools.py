"""What a host's tool call does, whatever the host names it. A hook imports this at every call, so it stays light."""

import re

KINDS = {
    "shell": ("Bash", "PowerShell", "Shell", "shell", "shell_command", "exec_command", "local_shell"),
    "edit": ("Edit", "MultiEdit", "Write", "NotebookEdit", "apply_patch", "Delete", "StrReplace"),
    "read": ("Read", "Grep", "Glob", "LS", "view_image"),
    "fetch": ("WebFetch", "WebSearch", "web_search", "ReadMcpResourceTool", "read_mcp_resource"),
}
MOST_TEXT_LENGTH = 20_000
"""Of a prompt."""
KEPT_LENGTH = 1_500
"""Of a command, its output, or an answer."""
_NOT_TYPED = (
    r"<(?:local-command|bash|ide|system|task|teammate|user-prompt|user-memory|channel|cross-session|agent)[-_ >]"
    r"|Caveat: "
)
_PATHS = ("file_path", "notebook_path", "path")
_PATCHED = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def described(tool: str, given: object) -> tuple[str, str, list[str]]:
    """A call's kind, its command or address, and the files that it names. `given` is the tool's input."""
    kind = next((kind for kind, names in KINDS.items() if tool in names), "other")
    if tool.startswith(("mcp__", "MCP:")) and not tool.startswith("mcp__afterwit__"):
        kind = "fetch"
    fields = given if isinstance(given, dict) else {"command": given}
    text = fields.get("command") or fields.get("cmd") or fields.get("url") or fields.get("input") or ""
    if isinstance(text, list):  # ["bash", "-lc", "make test"]
        text = text[2] if len(text) == 3 and text[1] in ("-c", "-lc") else " ".join(map(str, text))
    text = str(text)
    if tool == "apply_patch" or (kind == "shell" and text.startswith("apply_patch")):
        return "edit", "", [line.partition(": ")[2].strip() for line in text.splitlines() if line.startswith(_PATCHED)]
    return kind, text, [path for name in _PATHS if isinstance(path := fields.get(name), str)]


def detached(given: object) -> bool:
    """Whether a call only starts its command, so that its success says nothing of the command's."""
    return isinstance(given, dict) and bool(given.get("run_in_background"))


def typed(message: str) -> str:
    """The user's own words. A host sends its notices, and other agents' messages, as if the user had."""
    said = re.sub(r"(?s)\A(?:\s*<(ide_\w+|system-reminder)>.*?</\1>)+", "", message).strip()
    return "" if re.match(_NOT_TYPED, said) else said


def plain(output: str) -> str:
    """Without a terminal's colours."""
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", output) if "\x1b" in output else output


def ends(text: str, most: int) -> str:
    """The start and the end of a long output, in whole lines where it has them."""
    if len(text) <= most:
        return text
    head, tail = text[: most // 3], text[-(most * 2 // 3) :]
    # Half a secret would no longer look like one, so a cut never falls inside a word.
    head = head.rpartition("\n" if "\n" in head else " ")[0]
    tail = tail.partition("\n" if "\n" in tail.rstrip() else " ")[2]
    before, found, after = tail.partition("-----END ")
    if found and "-----BEGIN " not in before:  # nor would a private key without its first line
        tail = found + after
    return f"{head}\n[...]\n{tail}"
