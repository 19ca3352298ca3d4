import pytest

from tests.learning import depot
from tests.loopback import Loopback, chat_endpoint
from tests.web.world import PLAIN


def test_train_writes_its_report_and_keeps_stdout_for_json(cli, folder):
    table = depot.write_csv(folder / "rows.csv", depot.rows(40))
    with Loopback(chat_endpoint(depot.over_http)) as server:
        result = cli.json("train", table, "--model", "any", "--base-url", server.url, "--report", "run.html")
    page = (folder / "run.html").read_text(encoding="utf-8")
    assert page.count(">fixed<") == result["test"]["fixed"] > 0
    assert f"<b>{result['test']['before']:.0%}</b>" in page


def test_optimize_writes_its_report_even_with_no_gain(cli, folder):
    cli.text("prompt", "create", "desk", PLAIN)
    table = depot.write_csv(folder / "rows.csv", [(f"Question {number}", "yes") for number in range(30)])
    with Loopback(chat_endpoint(lambda body: "yes")) as server:
        result = cli.json("optimize", "desk", table, "--model", "any", "--base-url", server.url, "--report", "run.html")
    page = (folder / "run.html").read_text(encoding="utf-8")
    assert result["reason"] in page
    assert PLAIN in page


@pytest.mark.parametrize(("path", "words"), [("rows.csv", "is an HTML file"), ("nowhere/run.html", "no folder")])
def test_a_report_that_could_not_be_written_is_refused_before_the_run(cli, folder, path, words):
    assert words in cli.error("train", depot.write_csv(folder / "rows.csv", depot.rows(40)), "--report", path)
