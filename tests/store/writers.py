"""What the processes of the concurrency tests do."""

import signal
from itertools import count

from sqlalchemy import Engine, event

from afterwit import Project, ScriptedModel
from tests.learning.depot import insight

SHARED = "Pin the lockfile before a release."


def open_project(home, url, name="shared"):
    return Project.open(name, home=home, database_url=url, embedder="words")


def open_and_add(home, url, barrier, number):
    barrier.wait(60)
    open_project(home, url).add(f"Rule {number}.")


def learn(home, url, name, barrier, number):
    """All have read the playbook before any writes, since the barrier stands inside the model call."""

    def reflector(request):
        barrier.wait(60)
        return insight(SHARED, f"Worker{number} owns queue{number}.")

    model = ScriptedModel({"generator": lambda request: "done", "reflector": reflector, "curator": [{"edits": []}]})
    project = open_project(home, url, name)
    project.adapt(f"Task {number}", metric=lambda output, expected: 0, model=model)
    project.adapt(f"Greet the customer by name, {number}", metric=lambda output, expected: 1, model=model)


def add_until_killed(home, url, start, acknowledged, statements):
    """Dies after so many statements; with None, it goes on until it is killed from outside."""
    executed = count(1)

    @event.listens_for(Engine, "after_cursor_execute")
    def die(*_):
        if next(executed) == statements:
            signal.raise_signal(signal.SIGKILL)

    project = open_project(home, url)
    for number in count(start):
        project.add(f"Rule {number}.")
        acknowledged.send(number)
