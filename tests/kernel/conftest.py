import asyncio
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from afterwit.kernel import ACTKernel, Clock

ROOT = Path(__file__).parents[2]


class FakeTime:
    """Stands still until a test or a back-off moves it."""

    def __init__(self):
        self.seconds = 0.0
        self.sleeps = []
        self.clock = Clock(now=self.now, wall=self.now, sleep=self.sleep, asleep=self.asleep)

    def now(self):
        return self.seconds

    def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.seconds += seconds

    async def asleep(self, seconds):
        self.sleep(seconds)


@pytest.fixture
def fake():
    return FakeTime()


@pytest.fixture
def kernel():
    with ACTKernel(default_timeout_ms=20_000) as kernel:
        yield kernel


@pytest.fixture
def frozen(fake):
    """A kernel on the fake clock, with the longest jitter."""
    with ACTKernel(clock=fake.clock, random=lambda: 1.0) as kernel:
        yield kernel


@pytest.fixture(params=["dispatch", "adispatch"])
def send(request):
    """The same test through both doors."""

    def send(kernel, *args, **options):
        if request.param == "dispatch":
            return kernel.dispatch(*args, **options)
        return asyncio.run(kernel.adispatch(*args, **options))

    return send


@pytest.fixture
def gate():
    """Holds a tool until the test opens it, or ends."""
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def eventually():
    def eventually(condition):
        give_up = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < give_up, "the condition never held"
            time.sleep(0.002)

    return eventually


@pytest.fixture
def python():
    """Runs a new interpreter on the source, which must exit cleanly."""

    def python(*arguments, **variables):
        environment = {**os.environ, "PYTHONPATH": str(ROOT / "src"), **variables}
        command = [sys.executable, "-B", *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return done

    return python
