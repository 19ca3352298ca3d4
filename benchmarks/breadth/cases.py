"""Each feature, and how each interface is asked for it. A function's `x` is a `Draws`, and it runs before the clock."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from benchmarks.breadth.inputs import TRAINED

TOOLS = "afterwit.kernel.samples"


def call(name, /, **arguments):
    return name, arguments


@dataclass(frozen=True)
class Case:
    feature: str
    library: Callable | None = None
    """A method of `Project`."""
    cli: Callable | None = None
    mcp: Callable | None = None
    hook: Callable | None = None
    """The event, what the reply must hold, and the event's fields."""
    http: Callable | None = None
    """An operation of the API."""
    settings: Callable | None = None
    """For the library and the CLI."""
    after: str | None = None
    """A feature that is called before each call, off the clock."""
    once: bool = False
    """It takes long, or a second call would find the work done."""


def served(feature, library, *others):
    """A method that the API has too, with the same name and arguments."""
    return Case(feature, library, *others, http=library)


def _empty(x):
    return {"project": f"empty-{x.number()}"}


def _modelled(x):
    return x.inputs.model


def _trained(x):
    return {"project": TRAINED, **x.inputs.model}


def _bash(event, expected, command, **fields):
    return event, expected, {"tool_name": "Bash", "tool_input": {"command": command}, **fields}


RECALL = served(
    "recall",
    lambda x: call("recall", query=x.query()),
    lambda x: ["search", x.query()],
    lambda x: call("ace_search", query=x.query()),
    lambda x: ("UserPromptSubmit", "Lessons from", {"prompt": x.query(), "session_id": str(x.number())}),
)
# Reads come first, and what destroys comes last.
CASES = [
    Case("floor", None, lambda x: ["--help"], lambda x: call("ace_get_config"), http=lambda x: call("version")),
    served("search", lambda x: call("search", query=x.query())),
    RECALL,
    Case("guard", hook=lambda x: _bash("PreToolUse", "deny", "deploy live")),
    Case(
        "known fix",
        hook=lambda x: _bash(
            "PostToolUseFailure",
            "Known in this project",
            "pytest",
            error="Exit code 1\nModuleNotFoundError: No module named 'extras'",
            session_id=str(x.number()),
        ),
    ),
    served("patterns", lambda x: call("lessons"), lambda x: ["patterns"], lambda x: call("ace_get_playbook")),
    Case("get", mcp=lambda x: call("ace_batch_get", pattern_ids=[x.live()])),
    served("top", lambda x: call("top"), lambda x: ["top"], lambda x: call("ace_top_patterns")),
    Case(
        "domains",
        lambda x: call("domains"),
        lambda x: ["domains"],
        lambda x: call("ace_list_domains"),
        http=lambda x: call("domain_sizes"),
    ),
    served("status", lambda x: call("status"), lambda x: ["status"], lambda x: call("ace_status")),
    served("history", lambda x: call("history"), lambda x: ["history"]),
    served("diff", lambda x: call("diff"), lambda x: ["diff"]),
    served("traces", lambda x: call("traces"), lambda x: ["traces"]),
    served("export", lambda x: call("export"), lambda x: ["export"]),
    served("review", lambda x: call("waiting"), lambda x: ["review"]),
    served("insights", lambda x: call("insights"), lambda x: ["insights"]),
    Case("impact", lambda x: call("impact"), lambda x: ["impact"], http=lambda x: call("read_impact")),
    served("why", lambda x: call("why", episode=x.judged()), lambda x: ["why", x.judged()]),
    served("prompts", lambda x: call("prompts"), lambda x: ["prompt", "list"], lambda x: call("list_prompts")),
    served(
        "experiments",
        lambda x: call("experiment", experiment=x.experiment),
        lambda x: ["experiment", "show", x.experiment],
        lambda x: call("get_experiment", prompt_slug="desk"),
    ),
    Case(
        "tool call",
        lambda x: call("dispatch", intent="text.count", params={"text": x.query()}),
        lambda x: ["tools", "call", TOOLS, "text.count", json.dumps({"text": x.query()})],
        lambda x: call("text__count", text=x.query()),
    ),
    served(
        "resolve",
        lambda x: call("resolve", slug="desk", variables={"name": "Ada"}, user=f"new-{x.number()}"),
        lambda x: ["prompt", "resolve", "desk", "--var", "name=Ada", "--user", f"new-{x.number()}"],
        lambda x: call("resolve_prompt", slug="desk", variables={"name": "Ada"}, session_id=f"new-{x.number()}"),
    ),
    served(
        "feedback",
        lambda x: call("feedback", episode=x.resolved(), success=True),
        lambda x: ["feedback", x.resolved(), "--success"],
        lambda x: call("ace_feedback", episode_id=x.resolved(), success=True),
    ),
    served(
        "record",
        lambda x: call("record", episode=x.unjudged(), success=True, comment=x.query()),
        lambda x: ["learn", "--retrieval-id", x.unjudged(), "--task", x.query(), "--success", "--no-reflect"],
        lambda x: call("ace_feedback", episode_id=x.unjudged(), success=True, comment=x.query()),
        lambda x: _bash("PostToolUse", "", "pytest", tool_response={"stdout": "3 passed"}),
    ),
    served(
        "add",
        lambda x: call("add", content=x.rule()),
        lambda x: ["add", x.rule()],
        lambda x: call("ace_delta", operation="add", bullets=[{"content": x.rule()}]),
    ),
    served(
        "edit",
        lambda x: call("update", lesson=x.live(), content=x.rule()),
        lambda x: ["delta", "update", x.live(), "--content", x.rule()],
        lambda x: call("ace_delta", operation="update", bullets=[{"id": x.live(), "content": x.rule()}]),
    ),
    replace(RECALL, feature="recall after record", after="record", cli=None, hook=None),
    replace(RECALL, feature="recall after add", after="add", cli=None, hook=None),
    served("approve", lambda x: call("approve", ids=[x.pending()]), lambda x: ["review", "approve", x.pending()]),
    served("rollback", lambda x: call("rollback"), lambda x: ["rollback"]),
    Case(
        "learn",
        lambda x: call("learn", task=x.query(), success=False, output="It timed out."),
        lambda x: ["learn", "--task", x.query(), "--failure", "--output", "It timed out."],
        lambda x: call("ace_learn", task=x.query(), success=False, output="It timed out."),
        http=lambda x: call(
            "take_traces", given=[{"task": x.query(), "outcome": {"score": 0, "output": "It timed out."}}]
        ),
        settings=_modelled,
    ),
    Case("ask", lambda x: call("ask", text=x.ticket()), lambda x: ["ask", x.ticket()], settings=_trained),
    Case("eval", lambda x: call("evaluate", data=x.table), lambda x: ["eval", x.table], settings=_trained, once=True),
    Case(
        "predict",
        lambda x: call("predict", data=x.table, output=x.path(".csv")),
        lambda x: ["predict", x.table, "-o", x.path(".csv")],
        settings=_trained,
        once=True,
    ),
    Case(
        "train",
        lambda x: call("train", data=x.table),
        lambda x: ["train", x.table],
        settings=lambda x: _empty(x) | _modelled(x),
        once=True,
    ),
    Case(
        "optimize",
        lambda x: call("optimize", slug="route", data=x.table),
        lambda x: ["optimize", "route", x.table],
        settings=_modelled,
        once=True,
    ),
    Case(
        "autopilot",
        lambda x: call("autopilot"),
        lambda x: ["autopilot"],
        settings=lambda x: {"autopilot": True, "background_model": "loopback", **_modelled(x)},
        once=True,
    ),
    Case("backfill", lambda x: call("backfill"), lambda x: ["backfill"], settings=_empty, once=True),
    Case("bootstrap", lambda x: call("bootstrap"), lambda x: ["bootstrap"], settings=_empty, once=True),
    Case("backup", cli=lambda x: ["backup", x.path(".gz")], once=True),
    Case("restore", cli=lambda x: ["restore", x.inputs.folder / "backup.gz"], settings=lambda x: {"home": x.path()}),
    Case(
        "remote search",
        lambda x: call("recall", query=x.query()),
        lambda x: ["search", x.query()],
        settings=lambda x: x.server("full"),
        after="remote search",  # the very first one makes this machine's copy
    ),
    Case("push", cli=lambda x: ["remote", "push", "--yes"], settings=lambda x: x.server("empty"), once=True),
    Case(
        "import",
        lambda x: call("import_file", path=x.inputs.folder / "import.json"),
        lambda x: ["import", x.inputs.folder / "import.json"],
        http=lambda x: call("import_text", text=(x.inputs.folder / "import.json").read_text()),
        once=True,
    ),
    served("erase", lambda x: call("erase", user=x.user()), lambda x: ["erase", "--user", x.user(), "--yes"]),
    replace(RECALL, feature="recall after erase", after="erase", cli=None, mcp=None, hook=None, once=True),
]
FEATURES = {case.feature: case for case in CASES}
