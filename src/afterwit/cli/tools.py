"""`tools list`, `tools call` and `tools chat`."""

import json
import logging
import sys
from dataclasses import asdict
from typing import Any

import click

from afterwit.cli import options
from afterwit.cli.options import command
from afterwit.cli.output import Console, agrees, table
from afterwit.core.errors import RunError
from afterwit.files import read_stdin
from afterwit.kernel import Envelope, Tool, open_kernel
from afterwit.redaction import Redactor, own_keys

SAMPLES = "afterwit.kernel.samples"


@click.group("tools")
@options.shared_options
def tools() -> None:
    """MODULE is a Python file or a dotted name with @tool functions, or with an ACTKernel of its own.

    To try it out, use afterwit.kernel.samples.
    """
    logging.getLogger("afterwit.kernel").addHandler(logging.NullHandler())  # the envelope already says it


@command("list", click.argument("module", default=SAMPLES), group=tools)
def list_(console: Console, module: str) -> None:
    """List a module's tools, by default the samples."""
    found = list(open_kernel(module).tools.values())
    described = [
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        | {name: getattr(tool.policy, name) for name in ("idempotent", "dangerous")}
        for tool in found
    ]
    console.show({"tools": described}, table((_signature(tool), tool.description.partition("\n")[0]) for tool in found))


@command(
    "call",
    click.argument("module"),
    click.argument("intent"),
    click.argument("params", required=False),
    click.option("--caller", metavar="NAME", help="Whose quota it counts against."),
    click.option("--permission", "permissions", multiple=True, metavar="NAME", help="One that the caller has."),
    click.option("--timeout-ms", type=float, metavar="N", help="A shorter deadline than the tool's own."),
    click.option("--approve", "approved", is_flag=True, help="Let a dangerous tool run."),
    group=tools,
)
def call(console: Console, module: str, intent: str, params: str | None, **given: Any) -> None:
    """Call one tool. INTENT is its name or a routed phrase, and PARAMS a JSON object, or - for standard input.

    It prints the payload, or with --json the whole envelope. An error loses its secrets.
    """
    arguments = read_stdin() if params == "-" else params
    wanted = {name: value for name, value in given.items() if value not in (None, ())}
    kernel = open_kernel(module)
    envelope = kernel.dispatch(intent, arguments, **wanted)
    shown = json.loads(envelope.to_json())
    answered, result = envelope.status in ("ok", "degraded"), _result(envelope)
    if envelope.error:
        redact = Redactor(values=own_keys())  # an exception often quotes an address or a header
        shown["error"], result = redact.deep(shown["error"]), redact(result)
    if answered or console.json:
        payload = shown["payload"]
        console.show(shown, payload if isinstance(payload, str) else json.dumps(payload, indent=2, ensure_ascii=False))
    if not answered:
        found = kernel.tools.get(intent)
        hint = " Pass --approve to run it." if found and found.policy.dangerous and not given["approved"] else ""
        raise RunError(result + hint)
    if envelope.error:
        console.note(f"A fallback answered. {result}")


@command(
    "chat",
    click.argument("module", default=SAMPLES),
    options.setting_options("model", "base_url", "temperature", "max_calls", "max_tokens", "max_cost"),
    group=tools,
)
def chat(console: Console, module: str, **settings: Any) -> None:
    """Talk to an agent that has the tools, a line at a time. End with Ctrl-D or "exit".

    It gets the project's lessons, asks before a dangerous tool, and records each turn as an episode.
    """
    import asyncio

    from afterwit.models import ModelError
    from afterwit.workflows.runs import Run
    from afterwit.workflows.training.tooling import Chat

    def approve(name: str, arguments: str) -> bool:
        console.note(f"The agent wants to run {name} with {arguments}")
        return agrees("Allow it?")

    def watch(envelope: Envelope) -> None:
        console.note(run.redact(f"  [{envelope['intent']['raw_intent']}] {_result(envelope)}"))

    turns = []
    run = Run(workspace := console.reading(), settings, tools=module)
    agent = Chat(run, console.project(workspace), approve, watch)
    with asyncio.Runner() as loop:
        try:
            while (line := _next_line()) is not None:
                try:
                    turns.append(loop.run(agent.say(line)))
                except ModelError as error:
                    if error.fatal or not sys.stdin.isatty():
                        raise
                    console.note(str(error))
                    continue
                if not console.json:
                    console.show(None, turns[-1].text)
        finally:
            loop.run(run.aclose())
    if console.json:
        console.show({"turns": [asdict(turn) for turn in turns], "usage": run.meter.usage.to_dict()}, "")


def _next_line() -> str | None:
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False, err=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("exit", "quit"):
            return None
        if line.strip():
            return line.strip()


def _signature(tool: Tool) -> str:
    required = tool.parameters.get("required", ())
    names = (name if name in required else f"{name}?" for name in tool.parameters.get("properties", {}))
    return f"{tool.name}({', '.join(names)}){' dangerous' if tool.policy.dangerous else ''}"


def _result(envelope: Envelope) -> str:
    if envelope.error is None:
        return f"ok in {envelope['execution']['latency_ms']:.0f} ms"
    return f"{envelope.error.code}: {envelope.error.message}"
