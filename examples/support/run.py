"""A support agent on autopilot beside a frozen copy of itself, over simulated weeks. Needs no key."""

import argparse
import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from functools import partial
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from afterwit import Project
from afterwit.kernel.adapters import Toolset
from afterwit.models import Model, open_model
from afterwit.workflows.autopilot.events import Event
from examples.support import agent, scripted
from examples.support.world import Calendar, Shop, Ticket, tickets

LOCAL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
SHORT = Calendar(days=1, tickets_a_day=4)


@dataclass(frozen=True)
class Day:
    number: int
    loop: list[bool]
    frozen: list[bool]
    """On the same tickets."""
    events: tuple[Event, ...]


def open_project(home: str, model: Model, seed: int) -> Project:
    """The budget's day is a real one, so it has to cover all the simulated days."""
    settings = {"autopilot": True, "measure": True, "background_model": model, "daily_tokens": 50_000_000}
    project = Project.open(f"support-{seed}", home=home, embedder="words", database_url="", **settings)
    project.create_prompt("reply", agent.PROMPT)
    return project


async def simulate(project: Project, model: Model, calendar: Calendar, seed: int) -> AsyncIterator[Day]:
    random = Random(seed)
    for day in range(calendar.days):
        today = tickets(calendar, day, seed)
        shop, loop = Shop(calendar, day, today), []
        with shop.kernel, days_ago(calendar.days - day):
            tools = Toolset(shop.kernel)
            for each in today:
                grade = partial(shop.grade, each)
                loop.append(await agent.handle(project, model, tools, each.id, each.subject, each.text, grade, random))
            turn = await project.aautopilot()
        yield Day(day, loop, await frozen(model, Shop(calendar, day, today), today), turn.events)


async def frozen(model: Model, shop: Shop, today: list[Ticket]) -> list[bool]:
    """The first prompt and no lessons, in a shop of its own."""
    with shop.kernel:
        tools = Toolset(shop.kernel)
        return [shop.grade(each, (await agent.answer(model, tools, agent.PROMPT, each.text))[0])[0] for each in today]


@contextmanager
def days_ago(days: int) -> Iterator[None]:
    """Turns Afterwit's clock back, so that feedback windows close and cooldowns pass as they would."""

    class Earlier(datetime):
        @classmethod
        def now(cls, tz: tzinfo | None = None) -> datetime:
            return datetime.now(tz) - timedelta(days=days)

    with patch("afterwit.core.ids.datetime", Earlier):
        yield


async def show(home: str, model: Model, calendar: Calendar, seed: int) -> None:
    news = {calendar.rumour: "a rumour", calendar.policy_change: "the policy changes", calendar.outage: "an outage"}
    with open_project(home, model, seed) as project:
        async for day in simulate(project, model, calendar, seed):
            loop, still = (sum(side) / len(side) for side in (day.loop, day.frozen))
            print(f"Day {day.number + 1:2}  autopilot {loop:4.0%}  frozen {still:4.0%}  {news.get(day.number, '')}")
            for event in day.events:
                print(f"          {event.kind} {event.prompt or ' '.join(event.lessons)}: {event.text}", flush=True)
        print("\nThe prompt:", project.prompt("reply").text, "\nThe playbook:")
        for lesson in project.lessons():
            print(" ", lesson.content)
        effect = project.impact().playbook
        print(f"Its effect: {effect.verdict}, from {effect.low:+.0%} to {effect.high:+.0%}.")
    await model.aclose()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--local", action="store_true", help="a short run on the local model")
    parser.add_argument("--days", type=int)
    parser.add_argument("--tickets", type=int, help="on each day")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--home", help="keep the store here, to look at it with afterwit's commands")
    given = parser.parse_args()
    usual = SHORT if given.local else Calendar()
    calendar = Calendar(given.days or usual.days, given.tickets or usual.tickets_a_day)
    with TemporaryDirectory() as scratch:
        model = open_model(LOCAL) if given.local else scripted.model()
        asyncio.run(show(given.home or scratch, model, calendar, given.seed))


if __name__ == "__main__":
    main()
