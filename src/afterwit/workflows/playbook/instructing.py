"""Writing rules into a repository, where coding agents read them without any hook."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import yaml

from afterwit import files, identity
from afterwit.core import anchors
from afterwit.core.errors import InputError
from afterwit.core.patterns import Pattern
from afterwit.core.text import digest, fold
from afterwit.exchange import instructions, team
from afterwit.workflows.playbook import sharing

Target = Literal["agents", "claude", "claude-rules", "cursor-rules", "skill", "team"]
PLACES = {
    "agents": "AGENTS.md",
    "claude": "CLAUDE.md",
    "claude-rules": ".claude/rules",
    "cursor-rules": ".cursor/rules",
    "skill": ".claude/skills/project-lessons/SKILL.md",
    "team": "afterwit-lessons.yaml",
}
BLOCK_BYTES = 8_000
SKILL_BYTES = 16_000
"""The specification asks for under 500 lines and about 5,000 tokens."""
MOST_LINES = 480
CODEX_BYTES = 32 * 1024
"""Codex reads no more of its AGENTS.md files."""
CLAUDE_LINES = 200
_IMPORTS_AGENTS = re.compile(r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b")
_SKILL = "Lessons from earlier work in this repository: its conventions, commands, and fixes for known errors. Use before changing code here, and when a command fails."  # noqa: E501


@dataclass(frozen=True, slots=True)
class Exported:
    files: list[str]
    """All that hold the rules now."""
    changed: list[str]
    """Those that were written or deleted."""
    lessons: int
    notes: list[str]


@dataclass
class _Plan:
    """Every file is worked out before any is written, so a refusal changes nothing."""

    root: Path
    rules: list[Pattern]
    most: int | None
    texts: dict[Path, str] = field(default_factory=dict)
    lessons: int = 0
    notes: list[str] = field(default_factory=list)

    def block(self, path: Path, rules: Sequence[Pattern], text: str, most: int) -> str:
        """`text` with as many of the rules as fit, the pinned and the best rewarded first, in the playbook's order."""
        own = fold("".join(instructions.around(text, str(path)) or [text]))
        rules = [rule for rule in rules if not _stated(rule, own, path.name)]
        room, lines, sections, chosen = most - len(instructions.block([])), MOST_LINES, set(), set()
        for rule in sorted(rules, key=lambda rule: (not rule.protected, -rule.credit.reward)):
            piece = "" if rule.section in sections else f"{instructions.heading(rule.section)}\n\n\n"
            piece += instructions.item(rule) + "\n"
            if (size := len(piece.encode()) + piece.count("\n")) <= room - 8 and piece.count("\n") <= lines:
                room, lines = room - size, lines - piece.count("\n")  # a line end may take two bytes
                sections.add(rule.section)
                chosen.add(rule.id)
        self.lessons += len(chosen)
        if len(chosen) < len(rules):
            self.notes.append(f"{len(rules) - len(chosen):,} of {len(rules):,} rules do not fit in {path.name}.")
        kept = [rule for rule in rules if rule.id in chosen]
        return instructions.with_block(text, instructions.block(kept) if kept else "", str(path))


def export(live: Sequence[Pattern], folder: Path, target: Target, path: Path | None, most: int | None) -> Exported:
    """Only live rules are written: an example may hold a table's row or a customer's words."""
    if target not in PLACES:
        raise InputError(f"The format must be one of {', '.join(PLACES)}, not {target!r}.")
    root = identity.checkout_root(Path.cwd())
    plan = _Plan(root, [lesson for lesson in live if lesson.kind == "rule" and lesson.status == "live"], most)
    place = path or root / PLACES[target]
    if target == "team":
        sharing.check_taken_in(folder, place, plan.rules)
        plan.lessons, plan.texts = (
            len(plan.rules),
            {place: team.write(plan.rules)} if plan.rules or place.exists() else {},
        )
    else:
        _instruct(plan, target, place, chosen=path is not None)
    for each in plan.texts if path is None else ():
        if not each.resolve().is_relative_to(root):  # a cloned repository may hold any link
            raise InputError(f"{each} leads out of the repository. To write there, name the file with --output.")
    changed = [str(each) for each, text in plan.texts.items() if _write(each, text)]
    if target == "team" and plan.texts:
        sharing.remember(folder, place, plan.texts[place])
    return Exported([str(each) for each, text in plan.texts.items() if text], changed, plan.lessons, plan.notes)


def _instruct(plan: _Plan, target: Target, place: Path, *, chosen: bool) -> None:
    if stale := {rule.id for rule in plan.rules if anchors.gone(anchors.of(rule.details), plan.root)}:
        plan.rules = [rule for rule in plan.rules if rule.id not in stale]
        plan.notes.append(f"Rules about files that have gone are left out ({len(stale):,}). See `afterwit review`.")
    if target == "agents":
        _agents(plan, place)
    elif target == "claude":
        nested = plan.root / ".claude" / "CLAUDE.md"
        _claude(plan, nested if not chosen and not place.exists() and nested.exists() else place)
    elif target == "skill":
        _skill(plan, place if place.suffix == ".md" else place / "SKILL.md")
    else:
        _rules(plan, place, cursor=target == "cursor-rules")


def _agents(plan: _Plan, path: Path) -> None:
    text = _read(path)
    spare = CODEX_BYTES - len(instructions.with_block(text, "", str(path)).encode()) - 8
    plan.texts[path] = plan.block(path, plan.rules, text, min(plan.most or BLOCK_BYTES, spare))
    if path.with_name("AGENTS.override.md").exists():
        plan.notes.append("Codex reads AGENTS.override.md in the place of AGENTS.md.")
    claude = path.with_name("CLAUDE.md")
    if claude.exists() and claude.resolve() != path.resolve() and not _IMPORTS_AGENTS.search(_read(claude)):
        plan.notes.append("Claude Code reads CLAUDE.md and not AGENTS.md. To share it, add the line @AGENTS.md there.")


def _claude(plan: _Plan, path: Path) -> None:
    agents = (path.parent.parent if path.parent.name == ".claude" else path.parent) / "AGENTS.md"
    if agents.resolve() == path.resolve():
        return _agents(plan, agents)
    text = _read(path)
    if agents.exists() and not path.exists() and plan.rules:  # else the new file would switch AGENTS.md off
        text = f"@{'../' * (agents.parent != path.parent)}AGENTS.md\n"
    if _IMPORTS_AGENTS.search(text) and instructions.around(_read(agents), str(agents)):
        plan.notes.append(f"{path.name} imports AGENTS.md, which has the block already, so the rules go there.")
        plan.texts[path] = instructions.with_block(text, "", str(path))
        return _agents(plan, agents)
    plan.texts[path] = plan.block(path, plan.rules, text, plan.most or BLOCK_BYTES)
    if (lines := plan.texts[path].count("\n")) > CLAUDE_LINES:
        plan.notes.append(
            f"{path.name} has {lines:,} lines. Claude Code advises under {CLAUDE_LINES}: see --max-bytes."
        )
    return None


def _skill(plan: _Plan, path: Path) -> None:
    name = path.absolute().parent.name
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) or len(name) > 64:
        raise InputError(f"A skill is named after its folder, in lower-case letters, digits and hyphens: not {name!r}.")
    _own(plan, path, plan.rules, yaml.safe_dump({"name": name, "description": _SKILL}, width=999, sort_keys=False))


def _rules(plan: _Plan, folder: Path, *, cursor: bool) -> None:
    """A rule with triggers on paths gets a file that the host loads only for those paths."""
    suffix, groups = ".mdc" if cursor else ".md", defaultdict(list)
    for rule in plan.rules:
        groups[_globs(rule)].append(rule)
    for old in sorted(folder.glob(f"afterwit-lessons*{suffix}")):
        if instructions.around(_read(old), str(old)):
            _own(plan, old, [], "")
    for globs, rules in groups.items():
        if cursor:  # Cursor reads globs as a bare list, which is not YAML
            front = f"description: Lessons from earlier work\nglobs: {','.join(globs)}\n".replace(" \n", "\n")
            front += f"alwaysApply: {'false' if globs else 'true'}\n"
        else:
            front = yaml.safe_dump({"paths": list(globs)}) if globs else ""
        _own(plan, folder / f"afterwit-lessons{f'-{digest(globs)[:8]}' if globs else ''}{suffix}", rules, front)


def _own(plan: _Plan, path: Path, rules: Sequence[Pattern], front: str) -> None:
    """A file that exists for the block. It goes when the block does, unless someone has written in it."""
    text = _read(path) or (f"---\n{front}---\n" if front else "")
    text = plan.block(path, rules, text, plan.most or (SKILL_BYTES if path.name == "SKILL.md" else BLOCK_BYTES))
    plan.texts[path] = "" if re.fullmatch(r"(---\r?\n((?!---).*\n)*---)?\s*", text) else text


def _globs(rule: Pattern) -> tuple[str, ...]:
    paths = rule.triggers.get("paths", [])
    if rule.pinned or rule.triggers.keys() != {"paths"} or any("," in path or not path.isprintable() for path in paths):
        return ()
    globs = set()
    for path in paths:
        glob = path.removeprefix("./").strip("/") if "/" in path.rstrip("/") else f"**/{path.strip('/')}"
        plain = not {".", "*"} & set(glob.rpartition("/")[2][1:] or "*")
        globs |= {f"{glob}/**"} if path.endswith("/") else {glob, f"{glob}/**"} if plain else {glob}
    return tuple(sorted(globs))


def _stated(rule: Pattern, own: str, name: str) -> bool:
    """Whether the file says it already, on a line or in a sentence of its own, or is where bootstrap found it."""
    evidence = rule.details.get("evidence") if rule.source == "bootstrap" else None
    if isinstance(evidence, list) and any(str(item).partition(":")[0] == name for item in evidence):
        return True
    text = fold(rule.content).removesuffix(".") + "."
    return text in own and re.search(rf"(?:^|[-*.] ){re.escape(text)}", own) is not None


def _read(path: Path) -> str:
    """Line ends and a byte order mark stay, so that writing it back changes only the block."""
    if not path.exists():
        return ""
    data = files.read_bytes(path, files.TEXT_BYTES)
    return "\ufeff" * data.startswith(b"\xef\xbb\xbf") + files.decoded(data, str(path))


def _write(path: Path, text: str) -> bool:
    if text == _read(path):
        return False
    if text or path.is_symlink():
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_atomically(path, text.encode())
    else:
        path.unlink()
    return True
