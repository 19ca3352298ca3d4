"""Looking lessons up without listing the playbook."""

import subprocess
import sys

from afterwit import Project


def test_lessons_of_any_status_are_found_by_id_or_by_what_they_say(tmp_path):
    with Project.open("shop", home=tmp_path, embedder="words") as project:
        kept, retired, _ = (project.add(f"Check the {thing} first.") for thing in ("order", "stock", "address"))
        project.retire(retired.id)
        found = project.find(ids=[kept.id, "absent"], rules=["check  the stock first", "Check nothing."])
        assert [(each.id, each.status) for each in found] == [(kept.id, "live"), (retired.id, "retired")]
        assert [each.id for each in project.find(ids=kept.id)] == [kept.id]
        assert project.find() == []


def test_reading_and_reviewing_load_neither_the_models_nor_pydantic():
    script = "import sys; from afterwit.project.parts import Browsing, Prompting, Reviewing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "afterwit.workflows.playbook.browse" in loaded
    assert not {"afterwit.models", "pydantic"} & set(loaded)
