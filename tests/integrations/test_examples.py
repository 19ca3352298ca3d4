import runpy
import sys
from pathlib import Path

import pytest

from afterwit import Project
from tests.loopback import Loopback, chat_endpoint

EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "frameworks").glob("*.py"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_the_lesson_changes_the_answer_and_the_feedback_credits_it(example, monkeypatch, capsys):
    with Loopback(chat_endpoint(lambda body: "Escalated." if "need approval" in str(body) else "Refunded.")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setattr(sys, "argv", [str(example), *(["any"] if example.stem == "openai_client" else [])])
        runpy.run_path(str(example), run_name="__main__")
    assert capsys.readouterr().out.startswith("Escalated.\n")
    with Project.open("frameworks-example") as project:
        assert project.lessons()[0].credit.n_cold_pos == 1
