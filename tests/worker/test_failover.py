import sys

import pytest

from tests.databases import require_postgres


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")
def test_every_acknowledged_trace_counts_once_though_a_worker_a_server_and_the_database_die():
    pytest.importorskip("dbos")
    require_postgres()
    from benchmarks import failover

    result = failover.run(300)
    assert [result[name] for name in ("acknowledged", "learned once", "credits", "jobs")] == [*[300] * 3, {"done": 300}]
    assert result["requests sent again"] > 0
    assert result["traces shown to the model again"] > 0
    assert (result["surviving worker"]["exit"], result["surviving server"]["exit"]) == (0, 0)
