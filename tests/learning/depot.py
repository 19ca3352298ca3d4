"""A task with hidden conventions, and a scripted model that knows only what its prompt tells it.

A depot sends each kind of goods to one dock. Without a rule, the model sends everything west.
"""

import csv
import json
import re
import signal
from itertools import cycle, islice

from afterwit import Project, ScriptedModel

DOCKS = {"apples": "north", "bricks": "south", "candles": "east", "drums": "west"}
_RULE = r"If the input is about (\w+), answer (\w+)\."


def rule(goods, dock=None):
    return f"If the input is about {goods}, answer {dock or DOCKS[goods]}."


GOOD_RULES = {rule("apples"), rule("bricks"), rule("candles")}


def rows(count, *, start=1000, goods=tuple(DOCKS)):
    kinds = islice(cycle(goods), count)
    return [(f"A crate of {kind}, order {number}", DOCKS[kind]) for number, kind in enumerate(kinds, start)]


def write_csv(path, lines, header=("text", "label")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *lines])
    return path


def rules_of(project, **options):
    return {lesson.content for lesson in project.lessons(**options) if lesson.kind == "rule"}


def follow(text, playbook):
    """The first rule that fits decides."""
    return next((dock for goods, dock in re.findall(_RULE, playbook) if f"of {goods}" in text), "west")


def reflect(briefing):
    """A rule for each kind of goods in the cases, and blame for the rules that said otherwise."""
    wanted = {}
    shared = re.search(r"^Answered: .*\nRight answer: (\w+)\n\nInput", briefing, re.MULTILINE)
    for goods, rest in re.findall(r"^Input: A crate of (\w+)(.*?)(?=^Input|\Z)", briefing, re.MULTILINE | re.DOTALL):
        wanted[goods] = (re.search(r"(?:Right answer:|belongs at) (\w+)", rest) or shared)[1]
    current = re.findall(rf"\[(r\d+)\] {_RULE}", briefing)
    return {
        "diagnosis": "The goods decide the dock.",
        "rules": [{"when": f"the input is about {goods}", "then": f"answer {dock}"} for goods, dock in wanted.items()],
        "wrong_rules": [name for name, goods, dock in current if wanted.get(goods, dock) != dock],
    }


def curate(desk):
    """A blamed rule is corrected by the new rule on the same goods, or else retired."""
    new = {goods: (name, dock) for name, goods, dock in re.findall(rf"\[(n\d+)\] {_RULE}", desk)}
    return {
        "edits": [
            {"op": "update", "ids": [name, new[goods][0]], "text": rule(goods, new[goods][1]), "reason": "Wrong dock."}
            if goods in new
            else {"op": "retire", "ids": [name], "reason": "Wrong dock."}
            for name, goods, _ in re.findall(rf"\[(r\d+)\] {_RULE} \(blamed", desk)
        ]
    }


PARTS = {
    "generator": lambda request: follow(request.messages[-1].content.rpartition("Input: ")[2], request.text),
    "reflector": lambda request: reflect(request.messages[0].content),
    "curator": lambda request: curate(request.messages[0].content),
}


def pupil(*, name="pupil", price=None, small=False, concurrency=8, **parts):
    return ScriptedModel(PARTS | parts, name=name, price=price, small=small, concurrency=concurrency)


def over_http(body):
    """The same model, for `chat_endpoint`."""
    system, first, last = (body["messages"][turn]["content"] for turn in (0, 1, -1))
    if '"wrong_rules"' in system:
        return reflect(first)
    if '"edits"' in system:
        return curate(first)
    if '"judgements"' in system:
        return {"judgements": [{"number": item["number"], "right": False} for item in json.loads(first)["items"]]}
    if '"right"' in system:
        return {"reason": "They differ.", "right": False}
    return follow(last.rpartition("Input: ")[2], system + last)


def asked(model, role):
    return [request for request in model.requests if request.role == role]


def insight(*texts, blames=()):
    """A reflector's reply that proposes these rules word for word."""
    return {"diagnosis": "A convention.", "rules": [{"then": text} for text in texts], "wrong_rules": list(blames)}


def train_until_killed(home, table, calls):
    """For a process of its own: it dies as `kill -9` would have it, once it has paid for so many calls."""

    def play(request):
        if len(model.requests) > calls:
            signal.raise_signal(signal.SIGKILL)
        return PARTS[request.role](request)

    model = ScriptedModel(play, name="pupil", concurrency=1)
    Project.open("test", home=home, embedder="words").train(table, model=model)
