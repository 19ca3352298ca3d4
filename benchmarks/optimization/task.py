"""A simulated task whose prompts have a known quality, and the one scripted model that every optimiser gets.

Tickets on 16 topics, some far commoner than others, each belong to one of 6 desks. The model routes a ticket by the
prompt's rule for its topic 95% of the time. With no rule it knows the desk 35% of the time. Asked for a better prompt,
it reads at most 4 of the failures shown. For each it writes the right rule (60%), a wrong one (15%) or none, and one
rewrite in five loses a rule that was there. Every chance is a hash of the request, as at temperature 0.
"""

import random
import re

TOPICS = (
    "refunds passwords invoices shipping coupons warranty returns upgrades "
    "outages privacy exports seats taxes webhooks branding archives"
).split()
WEIGHTS = [1 / rank**0.7 for rank in range(1, len(TOPICS) + 1)]
DESKS = ["amber", "birch", "cedar", "delta", "ember", "flint"]
START = (
    "You route the support tickets of a software company. Read the ticket, work out what the customer needs, and "
    "choose the one desk that can settle it without passing it on. The desks are amber, birch, cedar, delta, ember "
    "and flint. Do not answer the customer, and do not explain your choice. Reply with the name of the desk alone."
)
OBEYS, KNOWS = 0.95, 0.35
READS, RIGHT_RULE, WRONG_RULE, FORGETS = 4, 0.6, 0.15, 0.2
_RULE = re.compile(r"Send (\w+) to (\w+)\.")
_TOPIC = re.compile(r"a question about (\w+)")


class Task:
    def __init__(self, seed):
        self.seed = seed
        draw = random.Random(f"desks {seed}")
        self.desks = {topic: draw.choice(DESKS) for topic in TOPICS}

    def rows(self, count):
        topics = random.Random(f"rows {self.seed}").choices(TOPICS, WEIGHTS, k=count)
        return [(f"Ticket {n}: a question about {topic}", self.desks[topic]) for n, topic in enumerate(topics, 1000)]

    def quality(self, prompt):
        """The share of all possible tickets that this prompt gets right."""
        rules = dict(_RULE.findall(prompt))
        return sum(w * self._chance(rules, topic) for topic, w in zip(TOPICS, WEIGHTS, strict=True)) / sum(WEIGHTS)

    def answer(self, prompt, ticket):
        """Luck belongs to the ticket and to its topic's rule, so an edit changes only the answers that it is about."""
        topic, rules = _TOPIC.search(ticket)[1], dict(_RULE.findall(prompt))
        draw = random.Random(f"{self.seed} {ticket} {rules.get(topic)}")
        if draw.random() < self._chance(rules, topic):
            return self.desks[topic]
        return rules[topic] if rules.get(topic, self.desks[topic]) != self.desks[topic] else self._wrong(topic, draw)

    def rewrite(self, prompt, failed_tickets, request):
        """`request` is the whole text that was sent. It only seeds the chances."""
        draw, rules = random.Random(f"{self.seed} {request}"), dict(_RULE.findall(prompt))
        if rules and draw.random() < FORGETS:
            del rules[draw.choice(sorted(rules))]
        for ticket in failed_tickets[:READS]:
            topic, luck = _TOPIC.search(ticket)[1], draw.random()
            if luck < RIGHT_RULE:
                rules[topic] = self.desks[topic]
            elif luck < RIGHT_RULE + WRONG_RULE:
                rules[topic] = self._wrong(topic, draw)
        return "\n".join([START, *(f"Send {topic} to {desk}." for topic, desk in rules.items())])

    def _chance(self, rules, topic):
        return KNOWS if topic not in rules else OBEYS if rules[topic] == self.desks[topic] else 1 - OBEYS

    def _wrong(self, topic, draw):
        return draw.choice([desk for desk in DESKS if desk != self.desks[topic]])
