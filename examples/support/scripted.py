"""A stand-in for a capable model. Each reply follows from the request alone: it knows nothing of the shop."""

import json
import re
import zlib
from collections import Counter
from typing import Any

from afterwit import ScriptedModel
from afterwit.models import Reply, Request, ToolCall

HEEDS = 0.95
"""How often it follows a rule that applies."""
RULE = re.compile(r"If the subject is (\w+), settle with (\w+)")
SHOULD = re.compile(r"should be (\w+)")
QUOTING = "Quote the order number in your reply."


def model() -> ScriptedModel:
    parts = {"generator": act, "reflector": reflect, "curator": curate, "judge": judge}
    return ScriptedModel(parts | {"analyser": analyse, "optimiser": rewrite})


def act(request: Request) -> Reply | str:
    """Looks the order up and settles it as a rule says, or else with a refund."""
    ticket, results = request.messages[0].content, [turn.content for turn in request.messages if turn.role == "tool"]
    order = re.findall(r"\d+", ticket)[-1]
    heeds = zlib.crc32(ticket.encode()) % 100 < 100 * HEEDS
    action = (dict(RULE.findall(request.system)) if heeds else {}).get(ticket.split()[0].lower(), "refund")
    if any('"error"' in result for result in results):
        return "Sorry, I could not settle this."
    if len(results) == 2:
        return f"We chose {action} for {f'order {order}' if QUOTING in request.system else 'you'}."
    name, arguments = ("orders__settle", {"action": action}) if results else ("orders__lookup", {})
    return Reply("", tool_calls=(ToolCall(f"call-{len(results)}", name, json.dumps({"order": order, **arguments})),))


def reflect(request: Request) -> dict[str, Any]:
    """It is gullible: two traces that ask for the same thing make a rule."""
    briefing, *traces = request.messages[0].content.split("Task: ")
    asked = Counter((trace.split()[0].lower(), said[1]) for trace in traces if (said := SHOULD.search(trace)))
    wanted = {topic: action for (topic, action), count in asked.items() if count >= 2}
    current = re.findall(rf"\[(r\d+)\] {RULE.pattern}", briefing)
    return {
        "diagnosis": "Another action was wanted.",
        "rules": [{"when": f"the subject is {topic}", "then": f"settle with {then}"} for topic, then in wanted.items()],
        "wrong_rules": [name for name, topic, action in current if wanted.get(topic, action) != action],
    }


def curate(request: Request) -> dict[str, Any]:
    """A new rule takes the place of a blamed one on the same subject."""
    text = request.messages[0].content
    blamed = {topic: name for name, topic, _ in re.findall(rf"\[(r\d+)\] {RULE.pattern}\. \(blamed", text)}
    new = re.findall(rf"\[(n\d+)\] ({RULE.pattern}\.)", text)
    edits = [
        {"op": "update", "ids": [blamed[topic], name], "text": rule} for name, rule, topic, _ in new if topic in blamed
    ]
    return {"edits": edits}


def judge(request: Request) -> dict[str, Any]:
    """It holds an answer to what was said of the earlier one."""
    shown = json.loads(request.messages[0].content)
    answer, earlier = shown["answer"], shown.get("earlier", "")
    wanted = SHOULD.search(earlier) or re.search(r"chose (\w+)", earlier)
    quoted = "order number" not in earlier or bool(re.search(r"\d", answer))
    return {"right": bool(wanted and wanted[1] in answer and quoted)}


def analyse(request: Request) -> dict[str, Any]:
    failures = json.loads(request.messages[0].content)["failures"]
    return {"weaknesses": sorted({failure.get("comment", "") for failure in failures})[:3]}


def rewrite(request: Request) -> dict[str, Any]:
    shown = json.loads(request.messages[0].content)
    asked = any("order number" in failure.get("comment", "") for failure in shown["failures"])
    return {"improved_prompt": f"{shown['prompt']} {QUOTING if asked else 'Be brief.'}"}
