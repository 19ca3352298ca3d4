import os
import select

import pytest

TOOLS = """
import os, subprocess, sys, threading
from afterwit.kernel import tool

class Awkward(Exception):
    def __init__(self, a, b):
        super().__init__(f"{a} and {b}")

@tool(run="process")
def act(params):
    match params["do"]:
        case "crash": os._exit(7)
        case "refuse": raise PermissionError("no")
        case "awkward": raise Awkward(1, 2)
        case "lock": return threading.Lock()

@tool(run="process")
async def pid():
    return os.getpid()

@tool(run="process")
def spin(params):
    pipe = open(params["pipe"], "wb", buffering=0)
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], stdout=pipe)
    pipe.write(b"started")
    while True:
        threading.Event().wait(1)
"""


@pytest.fixture
def kernel(kernel, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "isolated.py").write_text(TOOLS)
    kernel.register_module(tmp_path / "isolated.py")
    return kernel


def test_a_tool_from_a_file_runs_in_another_process(kernel, send):
    assert send(kernel, "pid").unwrap() != os.getpid()


@pytest.mark.parametrize(
    ("params", "code", "words"),
    [
        ({"do": "crash"}, "tool.unavailable", "code 7"),
        ({"do": "refuse"}, "permission.denied", "no"),
        ({"do": "awkward"}, "tool.error", "Awkward: 1 and 2"),
        ({"do": "lock"}, "tool.error", "cannot leave its process"),
        ({}, "validation.invalid_params", "do: required"),
        ({"do": lambda: 1}, "validation.invalid_params", "cannot be sent"),
    ],
)
def test_failures_cross_the_process_boundary(kernel, params, code, words):
    error = kernel.dispatch("act", params).error
    assert error.code == code
    assert words in error.message


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_the_process_and_its_children_are_killed_at_the_deadline(kernel, tmp_path, eventually):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    heard = b""
    for timeout_ms in (500, 2000, 10_000):  # A busy machine may need longer just to start the process.
        envelope = kernel.dispatch("spin", {"pipe": str(tmp_path / "pipe")}, timeout_ms=timeout_ms)
        assert (envelope.status, envelope.outcome) == ("timeout", "unknown")
        eventually(lambda: kernel.health()["spin"].running == 0)
        if select.select([reader], [], [], 0)[0] and (heard := os.read(reader, 99)):
            break
    assert heard == b"started"
    eventually(lambda: select.select([reader], [], [], 0)[0])
    assert os.read(reader, 99) == b""  # The end of a pipe means that both of its writers are gone.
    os.close(reader)
