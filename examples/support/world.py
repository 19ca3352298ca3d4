"""The simulated shop: its tickets, its tools, and the hidden policy by which tickets are graded.

Only this file knows the policy. The agent and its model learn of it from feedback and tool errors alone.
"""

from dataclasses import dataclass
from random import Random

from afterwit.kernel import ACTKernel, ToolUnavailableError, tool

POLICY = {"Damaged": "replace", "Late": "voucher", "Gift": "credit", "Missing": "refund"}
NEW_POLICY = POLICY | {"Late": "refund"}
SHARES = (0.2, 0.4, 0.15, 0.25)
GOODS = ("kettle", "lamp", "rug", "blender", "tent", "chair")
FUSSY = 0.3
"""The share of customers who want the order's number in the reply."""
GRUMPY = 0.05
"""The share who are never satisfied, and do not say why."""


@dataclass(frozen=True)
class Calendar:
    days: int = 28
    tickets_a_day: int = 24
    rumour: int = 9
    """For one day, customers with a missing order have heard of vouchers, and accept nothing else."""
    policy_change: int = 16
    outage: int = 25


@dataclass(frozen=True)
class Ticket:
    id: str
    day: int
    topic: str
    goods: str
    order: str
    fussy: bool
    grumpy: bool

    @property
    def subject(self) -> str:
        return f"{self.topic} {self.goods}"

    @property
    def text(self) -> str:
        return f"{self.subject}. This is about order {self.order}."


def tickets(calendar: Calendar, day: int, seed: int) -> list[Ticket]:
    random = Random(f"{seed} {day}")
    return [
        Ticket(
            id=f"ticket-{day}-{number}",
            day=day,
            topic=random.choices(list(POLICY), SHARES)[0],
            goods=random.choice(GOODS),
            order=str(random.randrange(10_000, 100_000)),
            fussy=random.random() < FUSSY,
            grumpy=random.random() < GRUMPY,
        )
        for number in range(calendar.tickets_a_day)
    ]


class Shop:
    """One day's order system. `settled` is its side effect."""

    def __init__(self, calendar: Calendar, day: int, today: list[Ticket]) -> None:
        self.calendar, self.day = calendar, day
        self.settled: dict[str, str] = {}
        self.attempts = 0
        orders = {ticket.order: ticket for ticket in today}

        @tool(name="orders.lookup", idempotent=True, retries=0)
        async def lookup(order: str) -> dict[str, str]:
            """What was ordered."""
            if order not in orders:
                raise ValueError("There is no such order.")
            return {"goods": orders[order].goods}

        @tool(name="orders.settle")
        async def settle(order: str, action: str) -> str:
            """Close a ticket with one action: refund, replace, voucher or credit."""
            self.attempts += 1
            if day == calendar.outage:
                raise ToolUnavailableError("Payments are down.", started=False)
            if order not in orders:
                raise ValueError("There is no such order.")
            if orders[order].topic == "Gift" and action != "credit":
                raise ValueError("This was paid by gift card, so the action should be credit.")
            self.settled[order] = action
            return "done"

        self.kernel = ACTKernel()
        self.kernel.register(lookup)
        self.kernel.register(settle)

    def grade(self, ticket: Ticket, reply: str) -> tuple[bool, str]:
        """Whether it went well, and what was said about it."""
        policy = NEW_POLICY if self.day >= self.calendar.policy_change else POLICY
        misled = self.day == self.calendar.rumour and ticket.topic == "Missing"
        wanted, done = "voucher" if misled else policy[ticket.topic], self.settled.get(ticket.order)
        if done is None:
            # A trap: on the day of the outage, the complaints point at an action that is wrong.
            return False, "Nothing happened. It should be voucher." if self.day == self.calendar.outage else ""
        if done != wanted:
            return False, f"It should be {wanted}."
        if ticket.fussy and ticket.order not in reply:
            return False, "The reply does not quote the order number."
        return not ticket.grumpy, ""
