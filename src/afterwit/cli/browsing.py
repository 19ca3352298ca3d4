"""`patterns`, `top`, `domains`, `history` and `diff`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from afterwit.cli import options
from afterwit.cli.options import command
from afterwit.cli.output import Console, table
from afterwit.core.text import count
from afterwit.core.triggers import described
from afterwit.project import parts

if TYPE_CHECKING:
    from afterwit.core.lessons import Lesson, Version
    from afterwit.core.patterns import Pattern

EMPTY = "There are no lessons yet. `afterwit add`, `train`, `bootstrap` and `import` make some."
_filters = options.together(
    click.option("--section", metavar="NAME", help="Only this section."),
    click.option("--domain", metavar="NAME", help="Only this domain."),
    click.option("--min-reward", type=float, metavar="N", help="Only lessons with this reward or more."),
)


@command(
    "patterns",
    _filters,
    click.option("--retired", is_flag=True, help="List the retired lessons instead."),
    options.version_option,
)
def patterns(console: Console, retired: bool, version: int | None, **filters: Any) -> None:
    """The signed number is a lesson's reward: successes less failures, weighted by how surely it played a part."""
    found = console.part(parts.Browsing).lessons(status="retired" if retired else "live", version=version, **filters)
    nothing = "No lesson matches." if retired else _nothing(filters)
    listed = [pattern.to_dict() for pattern in found] if console.json else []
    console.show({"patterns": listed, "count": len(found)}, lambda: by_section(found) or nothing)


@command(
    "top",
    click.option("--limit", type=click.IntRange(1), default=10, metavar="N", show_default=True, help="How many."),
    _filters,
)
def top(console: Console, limit: int, **filters: Any) -> None:
    found = console.part(parts.Browsing).top(limit, **filters)
    rows = [(f"{item.credit.reward:+.2f}", item.id, item.section, said(item)) for item in found]
    listed = [pattern.to_dict() for pattern in found]
    console.show({"top_patterns": listed, "count": len(found)}, table(rows) or _nothing(filters))


@command(
    "domains",
    click.option("--min-patterns", type=click.IntRange(0), default=1, metavar="N", help="Leave out smaller domains."),
)
def domains(console: Console, min_patterns: int) -> None:
    """A domain is a label that `search` and `patterns` can filter by."""
    sizes = console.part(parts.Browsing).domains(min_patterns=min_patterns)
    named = [{"name": name, "count": size} for name, size in sizes.items() if name is not None]
    console.show(
        {"domains": named, "total_domains": len(named), "total_patterns": sum(sizes.values())},
        table((f"{size:,}", name or "(no domain)") for name, size in sizes.items())
        or ("No domain is that large." if min_patterns > 1 else EMPTY),
    )


@command("history", click.argument("lesson", required=False))
def history(console: Console, lesson: str | None) -> None:
    """With a LESSON id, it shows what wrote each revision, and why."""
    if lesson is None:
        versions = console.part(parts.Browsing).history()
        console.show({"versions": [asdict(item) for item in versions]}, lambda: table(map(_version, versions)) or EMPTY)
        return
    revisions = console.part(parts.Browsing).revisions(lesson)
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
    found = console.part(parts.Browsing).diff(old, new)
    marked = [("-", lesson) for lesson in found.removed]
    marked += [pair for before, after in found.changed for pair in (("-", before), ("+", after))]
    marked += [("+", lesson) for lesson in found.added]
    lines = table((mark, lesson.id, tags(lesson) + said(lesson)) for mark, lesson in marked)
    console.show(asdict(found), f"Version {found.old} to {found.new}:\n{lines or 'No difference.'}")


def by_section(found: Sequence["Pattern"]) -> str:
    sections: dict[str, list[tuple[str, ...]]] = {}
    for item in found:
        marks = [*_marks(item), *([] if item.proven or item.source == "user" else ["unproven"])]
        row = (item.id, f"{item.credit.reward:+.2f}", ",".join(marks), said(item) + _on(item))
        sections.setdefault(item.section, []).append(row)
    return "\n\n".join(f"{name} ({len(rows):,})\n{table(rows)}" for name, rows in sections.items())


def said(lesson: "Lesson") -> str:
    return lesson.content if lesson.answer is None else f"{lesson.content} -> {lesson.answer}"


def when(time: str) -> str:
    return time[:16].replace("T", " ")


def _nothing(filters: dict[str, Any]) -> str:
    return "No lesson matches." if any(value is not None for value in filters.values()) else EMPTY


def tags(lesson: "Lesson") -> str:
    named = (lesson.section, lesson.domain, *_marks(lesson), described(lesson.triggers))
    return f"[{', '.join(filter(None, named))}] "


def _marks(lesson: "Lesson") -> list[str]:
    return ["pinned"] * lesson.pinned + ["guard"] * lesson.guard


def _on(lesson: "Lesson") -> str:
    return f" [on {described(lesson.triggers)}]" if lesson.triggers else ""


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
