"""A simulated model that speaks the formats of Afterwit, ace-agents and ace-framework, and counts what it is sent."""

import json
import random
import re
import threading
import zlib
from collections import Counter

LESSON_CHARACTERS = 90
REMARK = "A detail was missed."
ADVICE = "check the account first"


class SimulatedModel:
    """It gets half the rows wrong whatever the prompt says, and has a new lesson whenever one is asked for."""

    def __init__(self, rows):
        self.calls = Counter()
        self.characters = 0
        self.answered = set()
        self._answers = dict(rows)
        by_hash = sorted(self._answers, key=lambda text: zlib.crc32(text.encode()))
        for text in by_hash[::2]:
            self._answers[text] = next(answer for _, answer in rows if answer != self._answers[text])
        self._words = sorted({word for text, _ in rows for word in re.findall(r"\b[a-z]{5,9}\b", text)})
        self._draw = random.Random(0)
        self._lock = threading.Lock()

    def __call__(self, body):
        prompt = "\n".join(message["content"] for message in body["messages"])
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        with self._lock:
            role, reply = self._peer(prompt) or self._afterwit(body["messages"][-1]["content"], schema)
            self.calls[role] += 1
            # ace-framework puts its schemas in the prompt, so one that is sent beside it counts too.
            self.characters += len(prompt) + (len(json.dumps(schema)) if schema else 0)
        return reply

    def _afterwit(self, message, schema):
        fields = schema["properties"] if schema else {}
        if "rules" in fields:
            labels = fields["rules"]["items"]["properties"]["then"].get("enum")
            then = f"answer {labels[0]}" if labels else ADVICE
            rule = {"when": self._condition(then), "then": labels[0] if labels else then}
            return "reflector", {"diagnosis": REMARK, "rules": [rule], "wrong_rules": []}
        if "edits" in fields:
            return "curator", {"edits": [{"op": "add", "ids": [], "text": self._lesson(), "reason": REMARK}]}
        if "right" in fields:
            return "judge", _judgement(json.loads(message))
        if "judgements" in fields:
            items = json.loads(message)["items"]
            return "judge", {"judgements": [{"number": item["number"], **_judgement(item)} for item in items]}
        return "generator", self._answer(message.rpartition("Input: ")[2])

    def _peer(self, prompt):
        if "uses a context playbook" in prompt:
            return "generator", self._answer(re.search(r"^Query: (.*)", prompt, re.MULTILINE)[1])
        if "reflecting on a reasoning trajectory" in prompt:
            return "reflector", f"ROOT_CAUSE: {REMARK}\nKEY_INSIGHTS:\n- {self._lesson()}"
        if "You are a context curator" in prompt:
            return "curator", f"OPERATION: ADD\nCONTENT: {self._lesson()}\nSECTION: general\nREASON: {REMARK}"
        if "You are ACE Agent" in prompt:
            answer = self._answer(re.search(r"^Question: (.*)", prompt, re.MULTILINE)[1])
            return "generator", {"reasoning": "", "final_answer": answer}
        if "Role: ACE Reflector" in prompt:
            return "reflector", {"reasoning": REMARK, "correct_approach": "", "key_insight": self._lesson()}
        if "Role: ACE SkillManager" in prompt:
            operation = {"type": "ADD", "section": "general", "content": self._lesson()}
            return "curator", {"update": {"reasoning": REMARK, "operations": [operation]}}
        return None

    def _answer(self, text):
        self.answered.add(text)
        return self._answers[text]

    def _lesson(self):
        return f"If {self._condition(ADVICE)}, {ADVICE}."

    def _condition(self, then):
        """Random words, as many as bring the whole lesson to its length."""
        condition = "the input mentions"
        while len(f"If {condition}, {then}.") < LESSON_CHARACTERS - 3:
            condition += f" {self._draw.choice(self._words)}"
        return condition


def _judgement(texts):
    return {"reason": REMARK, "right": texts["answer"] == texts["reference"]}
