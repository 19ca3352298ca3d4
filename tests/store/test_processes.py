"""Many writers at once, and writers that die."""

import random
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from tests.learning.depot import rules_of
from tests.store import writers


def together(processes, work, *arguments):
    barrier = processes.Barrier(8)
    children = [processes.Process(target=work, args=(*arguments, barrier, number)) for number in range(8)]
    for child in children:
        child.start()
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0] * 8


def test_eight_processes_can_be_the_first_to_open_a_store(processes, home, new_database):
    url = new_database()
    together(processes, writers.open_and_add, home, url)
    with writers.open_project(home, url) as project:
        assert rules_of(project) == {f"Rule {number}." for number in range(8)}
        assert [(version.number, version.parent) for version in project.history()] == [
            (number + 1, number) for number in reversed(range(8))
        ]


def test_eight_processes_that_learn_at_once_lose_and_double_nothing(processes, home, url, project):
    project.add("Greet the customer by name.")

    together(processes, writers.learn, home, url, project.name)

    first, *new = project.lessons()
    own = [f"Worker{number} owns queue{number}." for number in range(8)]
    assert sorted(lesson.content for lesson in new) == [writers.SHARED, *own]
    assert first.credit.helpful == 8


def test_threads_may_share_one_project(project):
    with ThreadPoolExecutor(8) as threads:
        made = list(threads.map(lambda number: project.add(f"Rule {number % 8}.").id, range(16)))
    assert made[:8] == made[8:]
    assert len(project.lessons()) == 8


def killed(processes, home, url, start, *, statements=None, seconds=0.0):
    """The numbers of the rules that a writer had been told were stored when it died."""
    received, sent = processes.Pipe(duplex=False)
    child = processes.Process(target=writers.add_until_killed, args=(home, url, start, sent, statements))
    child.start()
    sent.close()
    numbers = []
    if statements is None:
        numbers.append(received.recv())
        time.sleep(seconds)
        child.kill()
    with suppress(EOFError):
        while True:
            numbers.append(received.recv())
    child.join()
    assert child.exitcode == -signal.SIGKILL
    return numbers


def test_a_kill_at_any_moment_leaves_a_store_that_opens_with_all_it_acknowledged(processes, home, new_database):
    url, chance, stored = new_database(), random.Random(7), []
    for statements in (3, 12, 25):  # during the first migration
        assert killed(processes, home, url, 0, statements=statements) == []
    for turn in range(1, 7):
        moment = {"statements": chance.randint(20, 90)} if turn % 2 else {"seconds": chance.uniform(0, 0.05)}
        stored += killed(processes, home, url, 1000 * turn, **moment)

    with writers.open_project(home, url) as project:
        assert rules_of(project) >= {f"Rule {number}." for number in stored}
        newest = project.history()[0]
        assert newest.live
        assert newest.number == len(project.lessons()) == len(project.lessons(version=newest.number))
        assert project.add("Still writable.").version == newest.number + 1
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
