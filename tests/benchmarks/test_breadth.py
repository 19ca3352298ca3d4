"""The breadth benchmark, from its command line, on a tiny store."""

import sys

import pytest

from benchmarks.breadth.running import main


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_each_chosen_feature_gets_a_time_and_a_peak_where_it_is_offered(capsys):
    chosen = ["--features", "recall", "status", "ask", "erase", "--interfaces", "library", "hook"]
    main(["--lessons", "30", "--embedder", "words", *chosen])
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()]
    filled = {row[0]: [cell.endswith(")") for cell in row[1:]] for row in rows[4:] if row}
    assert filled == {"recall": [True, True], "status": [True, False], "ask": [True, False], "erase": [True, False]}
