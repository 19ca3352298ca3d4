import io
import sys

from afterwit import Project


def test_a_lesson_is_flagged_while_its_file_is_gone(cli, git, folder):
    (script := folder / "seed.sh").touch()
    kept, dropped = (cli.json("add", text)["id"] for text in ("Run ./seed.sh first.", "Never edit seed.sh."))
    cli.text("add", "Run other.sh, which is elsewhere.")
    assert cli.text("review") == "Nothing waits for review.\n"

    script.unlink()
    assert [(item["id"], item["gone"]) for item in cli.json("review")["waiting"]] == [
        (kept, ["seed.sh"]),
        (dropped, ["seed.sh"]),
    ]
    assert "2 items to approve or reject" in cli.text("status")
    assert cli.json("export", "--format", "agents")["lessons"] == 1

    cli.text("review", "approve", kept)
    cli.text("review", "reject", dropped, "--reason", "The script has gone.")
    assert (cli.json("review")["count"], cli.json("patterns")["count"]) == (0, 2)
    assert "does not wait" in cli.error("review", "approve", kept)


def test_files_are_not_looked_for_in_another_projects_checkout(cli):
    cli.text("add", "Keep it sorted.", "--about", "list.txt", "--project", "other")
    assert cli.json("review", "--project", "other")["count"] == 0
    assert "top of the repository" in cli.error("add", "Keep it short.", "--about", "../list.txt")


def test_flags_make_a_guard_and_take_it_back(cli):
    key = cli.json("add", "Use uv.", "--on-command", "pip install", "--on-path", "*.lock", "--guard")["id"]
    assert "guard  Use uv. [on path *.lock; command pip install]" in cli.text("patterns")
    cli.text("delta", "update", key, "--no-guard")
    assert "guard" not in cli.text("patterns")


def test_a_terminal_is_asked_about_each_and_a_lesson_cannot_drive_it(cli, monkeypatch):
    with Project.open() as project:
        for text in ("First \x1b[2J.", "Second.", "Third.", "Fourth."):
            project.propose(text)
        monkeypatch.setattr(sys, "stdin", type("Keys", (io.StringIO,), {"isatty": lambda _: True})("a\nr\n\nq\n"))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        assert "\x1b" not in cli.text("review")
        assert [lesson.status for lesson in project.lessons(status=None)] == ["live", "retired", "pending", "pending"]


def test_an_experiment_that_has_won_waits_and_approves_its_lessons(project):
    first = project.propose("Apologise once.")
    draft = project.draft_pending([first.id])
    trial = project.start_experiment(candidate=draft, approval=True, canary_weight=50, min_sample_size=5, seed=1)
    later = project.propose("Came meanwhile.")
    for number in range(200):
        recalled = project.recall("Apologise once.", user=str(number))
        project.record(recalled.id, success=bool(recalled.lessons))
        if project.waiting()[0].kind == "experiment":
            break
    project.approve([trial.id])
    assert [lesson.id for lesson in project.lessons()] == [first.id]
    assert [item.id for item in project.waiting()] == [later.id]
