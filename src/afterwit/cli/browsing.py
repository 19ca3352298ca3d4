"""`patterns`, `history` and `diff`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from afterwit.cli import options
from afterwit.cli.options import command
from afterwit.cli.output import Console, count, table

if TYPE_CHECKING:
    from afterwit.core.lessons import Lesson, Version
    from afterwit.core.patterns import Pattern

EMPTY = "There are no lessons yet. `afterwit add`, `train` and `import` make some."


@command(
    "patterns",
    click.option("--section", metavar="NAME"),
    click.option("--retired", is_flag=True, help="List the retired lessons instead."),
    options.version_option,
)
def patterns(console: Console, section: str | None, retired: bool, version: int | None) -> None:
    """The signed number is a lesson's reward: successes less failures, weighted by how surely it played a part."""
    found = console.project().lessons(section=section, status="retired" if retired else "live", version=version)
    nothing = "No lesson matches." if section or retired else EMPTY
    listed = [pattern.to_dict() for pattern in found] if console.json else []
    console.show({"patterns": listed, "count": len(found)}, lambda: by_section(found) or nothing)


@command("history", click.argument("lesson", required=False))
def history(console: Console, lesson: str | None) -> None:
    """With a LESSON id, it shows what wrote each revision, and why."""
    if lesson is None:
        versions = console.project().history()
        console.show({"versions": [asdict(item) for item in versions]}, lambda: table(map(_version, versions)) or EMPTY)
        return
    revisions = console.project().revisions(lesson)
    rows = [
        (f"v{item.version}", when(item.updated_at), item.source, item.status, said(item) + _why(item))
        for item in revisions
    ]
    console.show({"revisions": [asdict(item) for item in revisions]}, table(rows))


@command(
    "diff",
    click.argument("old", type=click.IntRange(0), required=False),
    click.argument("new", type=click.IntRange(0), required=False),
)
def diff(console: Console, old: int | None, new: int | None) -> None:
    """NEW is by default the live version, and OLD the one before it."""
    found = console.project().diff(old, new)
    marked = [("-", lesson) for lesson in found.removed]
    marked += [pair for before, after in found.changed for pair in (("-", before), ("+", after))]
    marked += [("+", lesson) for lesson in found.added]
    lines = table((mark, lesson.id, _tags(lesson) + said(lesson)) for mark, lesson in marked)
    console.show(asdict(found), f"Version {found.old} to {found.new}:\n{lines or 'No difference.'}")


def by_section(found: Sequence["Pattern"]) -> str:
    sections: dict[str, list[tuple[str, ...]]] = {}
    for item in found:
        marks = ("pinned" if item.pinned else "", "" if item.proven or item.source == "user" else "unproven")
        row = (item.id, f"{item.credit.reward:+.2f}", ",".join(filter(None, marks)), said(item))
        sections.setdefault(item.section, []).append(row)
    return "\n\n".join(f"{name} ({len(rows):,})\n{table(rows)}" for name, rows in sections.items())


def said(lesson: "Lesson") -> str:
    return lesson.content if lesson.answer is None else f"{lesson.content} -> {lesson.answer}"


def when(time: str) -> str:
    return time[:16].replace("T", " ")


def _tags(lesson: "Lesson") -> str:
    return f"[{', '.join(filter(None, (lesson.section, lesson.domain, 'pinned' if lesson.pinned else '')))}] "


def _why(lesson: "Lesson") -> str:
    return f" ({lesson.reason})" if lesson.reason else ""


def _version(version: "Version") -> tuple[str, ...]:
    check = version.evidence.get("held_out")
    evidence = [f"held-out mean {check['candidate']:.0%} on {check['rows']} rows"] if check else []
    evidence += ["gain proven"] if version.proven else []
    return (
        f"{'*' if version.live else ''}{version.number}",
        when(version.created_at),
        f"from {version.parent}",
        version.note,
        ", ".join([count(version.revisions, "lesson"), *evidence]),
    )
