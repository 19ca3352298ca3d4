"""What a hook does at each moment of a session. Only a start and a prompt import the search."""

import os

from afterwit.coding import commands, tools
from afterwit.hosts import launching, logs, sheet, troubles
from afterwit.hosts.calls import Call
from afterwit.hosts.context import PINNED, RELEVANT, TRIGGERED, Context
from afterwit.hosts.dialects import MOST_BYTES, Event
from afterwit.hosts.sessions import Session
from afterwit.hosts.sheet import Sheet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from afterwit.workflows.workspace import Workspace


def respond(session: Session, event: Event) -> tuple[str, str]:
    """Context for the agent, and the reason to deny its call. Either may be empty."""
    if event.moment == "before":
        return "", _denial(session, event)
    moments = {"start": _start, "subagent": _subagent, "prompt": _prompt, "after": _after, "compact": _compact}
    return moments.get(event.moment, _finish)(session, event) or "", ""


def _start(session: Session, event: Event) -> str:
    if event.source not in ("resume", "fork"):
        session.note(forget=True)
    elif not session.place:  # its context was filled where we did not see
        session.taint()
    if event.source != "compact":  # by then the agent may have moved to another folder
        _open(session, event.root).close()
        launching.start(session.home, session.place)
    return _subagent(session, event)


def _subagent(session: Session, event: Event) -> str:
    rules, context = _sheet(session, event).pinned, Context(session)
    if left := context.add(PINNED, rules):
        troubles.note(session.home, event.name, f"{len(left)} pinned rules are past the host's limit. Unpin some.")
    return context.given()


def _compact(session: Session, _event: Event) -> None:
    session.note(forget=True)


def _prompt(session: Session, event: Event) -> str | None:
    if event.agent or not (said := tools.typed(event.text)):
        return None
    session.note(task="")  # if the rest fails, this prompt's steps must not join the last task
    from afterwit.core.errors import AfterwitError
    from afterwit.hosts.searching import relevant

    workspace = _open(session, session.place.get("root", event.root))
    try:
        held, context = sheet.refreshed(workspace), Context(session)
        prompt = held.redactor()(tools.ends(said, tools.MOST_TEXT_LENGTH))
        session.begin(event.key, prompt)
        if not session.host.shows_every_fetch:
            session.record(transcript=event.transcript)
        context.add(PINNED, held.pinned)
        try:
            retrieval, lessons = relevant(workspace, prompt, session.id, context.room)
        except AfterwitError as error:  # the background process may download and index; the pinned rules still go
            troubles.note(session.home, event.name, error)
            launching.start(session.home, session.place)
            retrieval, lessons = None, []
    finally:
        workspace.close()
    if not session.host.prompt_takes_context:
        logs.append(session.task + launching.WAITING, {"retrieval": retrieval, "lessons": lessons})
        return None
    session.record(retrieval=retrieval)
    context.add(RELEVANT, lessons)
    return context.given()


def _denial(session: Session, event: Event) -> str:
    held = _sheet(session, event)
    if not (guards := Call(event, session.place["root"]).guards(held)):
        return ""
    session.record(denied=[key for key, _ in guards])
    reasons = "\n".join(f"{content} ({key})" for key, content in guards)
    return f"Denied by a guard that the user approved in Afterwit: {tools.ends(reasons, MOST_BYTES // 5)}"


def _after(session: Session, event: Event) -> str:
    if not session.tainted and commands.untrusted(*tools.described(event.tool, event.given)[:2]):
        session.taint()  # first, for the rest may fail
    held = _sheet(session, event)
    call, context, redact = Call(event, session.place["root"]), Context(session), held.redactor()
    if not (event.interrupted or tools.detached(event.given)):
        output = call.output if commands.tells(call.kind, call.command, ok=event.ok) else ""
        step = {"kind": call.kind, "tool": event.tool, "ok": event.ok, "paths": [redact(path) for path in call.paths]}
        for name, text in (("command", tools.ends(call.command, tools.MOST_TEXT_LENGTH)), ("output", output)):
            step[name] = tools.ends(redact(text), tools.KEPT_LENGTH) if text else ""
        session.record(step=step | {"agent": event.agent})
    context.add(TRIGGERED, held.unwithheld(call.lessons(held), (session.place["id"], session.id)))
    if not session.host.prompt_takes_context:
        context.add(PINNED, held.pinned)
        for line in logs.take(session.task + launching.WAITING) if session.task else ():
            session.record(retrieval=line["retrieval"])
            context.add(RELEVANT, line["lessons"])
    return context.given()


def _finish(session: Session, event: Event) -> None:
    """It gives no context: at a stop, that would make the agent go on."""
    if not session.task:
        return
    if event.text:
        answer = _sheet(session, event).redactor()(tools.ends(event.text, tools.MOST_TEXT_LENGTH))
        session.record(answer=tools.ends(answer, tools.KEPT_LENGTH))
    if event.moment != "answer":
        session.record(**{event.moment: not event.interrupted})
        launching.start(session.home, session.place)


def _sheet(session: Session, event: Event) -> Sheet:
    if session.place and (held := sheet.current(session.home, session.place)):
        return held
    workspace = _open(session, session.place.get("root", event.root))
    try:
        return sheet.refreshed(workspace)
    finally:
        workspace.close()


def _open(session: Session, folder: str) -> "Workspace":
    from afterwit.hosts.opening import open_workspace

    if session.host.name == "claude-code" and not session.place:
        folder = os.environ.get("CLAUDE_PROJECT_DIR") or folder
    workspace = open_workspace(session.home, folder)
    if (place := sheet.place_of(workspace)) != session.place:
        session.note(place=place)
    return workspace
