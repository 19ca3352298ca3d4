import pytest

FRIDAY, CENTS = "Never deploy on a Friday.", "Store prices as integer cents."
BOTH = {"CLAUDE.md": f"- {FRIDAY}\n- {CENTS}\n"}
FIX = "Fix double charge\n\nA retry reused no idempotency key."


def test_a_second_run_writes_nothing(project, repo):
    first, second = (project.bootstrap(repo.write(BOTH)) for _ in range(2))
    assert [lesson.source for lesson in first.added] == ["bootstrap"] * 2
    assert (second.added, second.unchanged, second.version, len(project.history())) == ([], 2, None, 1)


@pytest.mark.parametrize("change", ["retire", "rewrite", "erase"])
def test_what_the_user_changed_stays_changed_even_under_a_new_heading(project, learned, repo, change):
    key = learned(BOTH)[FRIDAY].id
    match change:
        case "retire":
            project.retire(key)
        case "rewrite":
            project.update(key, "Deploy before noon.")
        case "erase":
            project.erase(lesson=key)
    assert project.bootstrap(repo.path).left_alone == 1
    found = learned({"CLAUDE.md": f"# Shop\n## Habits\n{BOTH['CLAUDE.md']}"})
    assert set(found) == {f"Habits: {CENTS}"} | ({"Deploy before noon."} if change == "rewrite" else set())


def test_the_users_own_copy_of_a_rule_is_not_doubled_or_brought_back(project, learned):
    own = project.add(FRIDAY)
    assert learned(BOTH)[FRIDAY].id == own.id
    project.update(own.id, "Deploy before noon.")
    assert FRIDAY not in learned()


def test_a_lesson_retires_with_its_source_and_returns_with_it(project, learned):
    key = learned(BOTH)[FRIDAY].id
    found = learned({"CLAUDE.md": f"- {CENTS}\n"})
    assert (list(found), found[CENTS].details["evidence"]) == ([CENTS], ["CLAUDE.md:1"])
    assert project.revisions(key)[-1].reason == "Its source no longer says so."
    assert learned(BOTH)[FRIDAY].id == key


def test_a_lesson_that_the_user_pinned_or_restored_outlives_its_source(project, learned, repo):
    found = learned(BOTH)
    project.update(found[CENTS].id, pinned=True)
    (repo.path / "CLAUDE.md").unlink()
    assert list(learned()) == [CENTS]
    project.restore(found[FRIDAY].id)
    assert len(learned()) == 2


@pytest.mark.parametrize(
    "options", [{"mode": "local-files"}, {"max_files": 0}, {"max_lessons": 1}, {"commit_limit": 0}]
)
def test_reading_less_retires_nothing(learned, repo, options):
    repo.commit(FIX, "pay.py")
    assert len(learned(BOTH)) == len(learned(**options)) == 3


def test_a_file_that_cannot_be_parsed_retires_nothing(learned):
    assert len(learned({"ruff.toml": "line-length = 90"})) == len(learned({"ruff.toml": "line-length = "})) == 1


@pytest.mark.parametrize("fate", ["reverted", "amended", "deleted"])
def test_a_fix_retires_when_it_is_undone(learned, repo, fate):
    repo.commit(FIX, "pay.py")
    assert len(learned()) == 1
    match fate:
        case "reverted":
            repo.commit(f"Undo\n\nThis reverts commit {repo.git('rev-parse', 'HEAD')}.", "pay.py")
        case "amended":
            repo.git("commit", "--amend", "-m", "Add payments")
        case "deleted":
            (repo.path / "pay.py").unlink()
    assert learned() == {}


def test_one_repository_does_not_retire_the_lessons_of_another(project, learned, make_repo):
    learned(BOTH)
    project.bootstrap(make_repo("other").write({"CLAUDE.md": "- Never log a card number\n"}))
    assert len(learned()) == 3


def test_after_a_clear_it_builds_the_playbook_again(project, learned):
    first = learned(BOTH)
    project.clear()
    assert list(learned()) == list(first)


def test_without_merging_all_else_retires_in_one_step_that_can_be_undone(project, learned):
    project.add("An old habit.")
    project.add("A pinned habit.", pinned=True)
    assert len(learned(merge=False)) == 2  # it found nothing, so it replaces nothing
    assert set(learned(BOTH, merge=False)) == {FRIDAY, CENTS, "A pinned habit."}
    project.rollback()
    assert [lesson.content for lesson in project.lessons()] == ["An old habit.", "A pinned habit."]
