"""Write a store with this checkout, and keep it here as `format_N.sql`, with what it reads as in `format_N.json`.

    python -m tests.store.released.fill

Run it once for each released format. A file that is here is never written again.
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from afterwit import Project
from afterwit.core.scope import Scope
from afterwit.core.state import FORMAT
from afterwit.kernel import Account
from afterwit.workflows.views import trends
from tests.learning import depot
from tests.server.harness import Served
from tests.store.released.views import views


def fill(project):
    project.train(depot.rows(12), model=depot.pupil(), instructions="Pick the dock.")
    project.tune(top_k=3)
    refunds = project.add("Refunds above $50 need approval.", domain="billing", pinned=True)
    project.update(refunds.id, "Refunds above $80 need approval.")
    project.add("提交之前先运行数据库迁移", section="运维")
    project.retire(project.add("Always escalate.").id, reason="Too broad.")

    recalled = project.recall("wants a refund of $90", user="customer-1", session="ticket-1", explore=False)
    steps = [{"tool": "billing.refund", "ok": True}]
    project.record(recalled.id, output="Escalated.", success=False, steps=steps, applied=[refunds.id])
    project.record(recalled.id, success=True, comment="It was right after all.")
    project.learn("Reset a password", success=False, output="Sent the wrong link.", reflect=False)

    project.create_prompt("reply", "Answer {{name}}. Be brief.", locked=["Be brief."])
    warm = project.edit_prompt("reply", "Answer {{name}} warmly. Be brief.")
    project.declare_metric("stars", 1, 5)
    project.start_experiment("reply", candidate=warm.number, seed=1, max_days=3650)
    for number in range(4):
        resolved = project.resolve("reply", {"name": "the customer"}, user=str(number))
        project.feedback(resolved.id, success=bool(number % 2), metrics={"stars": number + 1})
    project.quotas.reserve(Account("billing.refund", "agent", 4e9), 1, 10)

    project.add("Use uv, not pip.", triggers={"commands": ["pip install"]}, guard=True)
    project.propose("Offer a voucher for a late order.")
    project.tune(measure=True)
    measured = project.recall("A crate of apples", random=Random(0))
    project.record(measured.id, success=True, output="Done.", model="pupil", steps=steps)
    project.impact()
    project.untune("measure")


def serve(home):
    with Served(Path(home), embedder="words") as served:
        served.person(org="local")
        client = served.client(served.token("writer", org="local", project="support"))
        trace = {"task": "Track a parcel", "result": {"success": True, "output": "It is on its way."}}
        client.post("/traces", json=trace, headers={"Idempotency-Key": "first"}).raise_for_status()
        trends.catch_up(served.tenants.workspace(Scope("local", "support")))


def main():
    target = Path(__file__).with_name(f"format_{FORMAT}.sql")
    with tempfile.TemporaryDirectory() as home, target.open("x", encoding="utf-8") as file:
        with Project.open("support", home=home, embedder="words") as project:
            fill(project)
            serve(home)
            target.with_suffix(".json").write_text(json.dumps(views(project), ensure_ascii=False) + "\n", "utf-8")
            project.clear_cache(vectors=True)
        with closing(sqlite3.connect(Path(home) / "afterwit.db")) as connection:
            file.writelines(f"{line}\n" for line in connection.iterdump())


if __name__ == "__main__":
    main()
