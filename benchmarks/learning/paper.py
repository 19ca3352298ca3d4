"""The offline procedure of the ACE paper (Zhang et al., 2025), in our own prompts, as a yardstick.

One row at a time: answer, reflect and retry up to three times, then let the curator add rules. Every answer and every
curation reads the whole playbook. Nothing is ever changed, merged or removed.
"""

from dataclasses import dataclass, replace

from pydantic import BaseModel

from afterwit.learning.scoring import each
from afterwit.models import Message, Request, Tokens, UnusableReplyError

ROUNDS = 3
VALIDATE_EVERY = 100
REPLY_TOKENS = 4_096
RULE_TOKENS = 60
USUAL_CALL = Tokens(input=400, output=250)

GENERATOR = """Answer the question. The playbook holds advice from earlier questions: use what applies.
If there is a review of your last attempt, act on it.

Reply with JSON: {"working": "each step", "rules_used": [the numbers of the rules], "answer": "the answer alone"}"""
REFLECTOR = """Review this attempt against the right answer. If it is wrong, find the step that went wrong, why it did,
and what would have worked. Then give the lesson for similar questions, and rate the rules that the attempt used.

Reply with JSON: {"mistake": "...", "cause": "...", "remedy": "...", "lesson": "...", "helpful": [rule numbers],
"harmful": [rule numbers]}"""
CURATOR = """You keep a playbook for a model that will not see the right answers. From the review, take the advice that
the playbook still lacks, as specific rules. You can only add. If nothing is new, add nothing.

Reply with JSON: {"reason": "...", "additions": [{"section": "strategies, formulas, mistakes or other", "text": "..."}]}
"""


class Attempt(BaseModel):
    working: str = ""
    rules_used: list[int] = []
    answer: str | float


class Review(BaseModel):
    mistake: str = ""
    cause: str = ""
    remedy: str = ""
    lesson: str
    helpful: list[int] = []
    harmful: list[int] = []


class Addition(BaseModel):
    section: str = "other"
    text: str


class Additions(BaseModel):
    reason: str = ""
    additions: list[Addition]


@dataclass(frozen=True)
class Rule:
    number: int
    section: str
    text: str
    helpful: int = 0
    harmful: int = 0

    def __str__(self):
        return f"[{self.number}] ({self.section}; helped {self.helpful}, harmed {self.harmful}) {self.text}"

    def rated(self, review):
        helped, harmed = self.number in review.helpful, self.number in review.harmful
        return replace(self, helpful=self.helpful + helped, harmful=self.harmful + harmed)


def is_right(output, expected):
    """The paper's scoring: equal as floats once commas are gone, with no tolerance."""
    try:
        return float(output.replace(",", "")) == float(expected.replace(",", ""))
    except ValueError:
        return output == expected


class Procedure:
    def __init__(self, client, instructions):
        self._client = client
        self._instructions = instructions

    async def learn(self, rows, validation, progress):
        """The playbook that scored best on `validation`. Unlike in the paper's code, the last one is always tried."""
        playbook, best, best_score = (), (), -1
        for done, (question, expected) in enumerate(rows, 1):
            playbook = await self._study(playbook, question, expected)
            progress("The paper's procedure", done, len(rows))
            due = done % VALIDATE_EVERY == 0 or done == len(rows)
            if due and (score := sum(await self.scores(playbook, validation))) > best_score:
                best, best_score = playbook, score
        return best

    async def scores(self, playbook, rows):
        async def score(row):
            return float(is_right(str((await self._answer(playbook, row[0])).answer), row[1]))

        return await each(rows, score, self._client.concurrency)

    async def _study(self, playbook, question, expected):
        attempt, review = await self._answer(playbook, question), None
        for _ in range(ROUNDS):
            right = is_right(str(attempt.answer), expected)
            if right and review:
                break
            review = await self._review(playbook, question, expected, attempt, right)
            playbook = tuple(rule.rated(review) for rule in playbook)
            if not right:
                attempt = await self._answer(playbook, question, review)
        blocks = {"Playbook": _listed(playbook), "Review": review.model_dump_json()}
        added = (await self._ask("curator", CURATOR, blocks, Additions(additions=[]))).additions
        return playbook + tuple(Rule(n, rule.section, rule.text) for n, rule in enumerate(added, len(playbook) + 1))

    async def _answer(self, playbook, question, review=None):
        blocks = {"Playbook": _listed(playbook), "Review": review and review.model_dump_json(), "Question": question}
        return await self._ask("generator", f"{self._instructions}\n\n{GENERATOR}", blocks, Attempt(answer=""))

    async def _review(self, playbook, question, expected, attempt, right):
        blocks = {
            "Question": question,
            "Attempt": attempt.model_dump_json(),
            "Rules used": _listed(rule for rule in playbook if rule.number in attempt.rules_used),
            "Right answer": expected,
            "Verdict": "right" if right else "wrong",
        }
        return await self._ask("reflector", REFLECTOR, blocks, Review(lesson=""))

    async def _ask(self, role, system, blocks, blank):
        """A reply that stays unusable counts as `blank`: a wrong answer, or nothing learned."""
        message = Message("user", "\n\n".join(f"{title}:\n{text}" for title, text in blocks.items() if text))
        try:
            return await self._client.structured(Request(system, (message,), role, REPLY_TOKENS), type(blank))
        except UnusableReplyError:
            return blank


def _listed(rules):
    return "\n".join(map(str, rules))


def workload(learned, validated, tested):
    """Pairs of calls and the tokens of one, if half the rows need two rounds and each row adds a rule."""
    checks = [*range(VALIDATE_EVERY, learned, VALIDATE_EVERY), learned] if learned else []

    def reading(rules):
        return Tokens(input=USUAL_CALL.input + RULE_TOKENS * rules, output=USUAL_CALL.output)

    return [
        (3 * learned, reading(learned // 2)),
        (3 * learned // 2, USUAL_CALL),
        *((validated, reading(rules)) for rules in checks),
        (tested, reading(learned)),
    ]
