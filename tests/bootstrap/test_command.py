RULES = {"CLAUDE.md": "- Never deploy on a Friday\n- Store prices as integer cents\n", "src/a.py": ""}


def test_it_reads_the_repository_around_the_working_folder(cli, repo, monkeypatch):
    repo.write(RULES)
    repo.commit("Start")
    monkeypatch.chdir(repo.path / "src")
    reply = cli.json("bootstrap", "--mode", "hybrid")
    assert (reply["success"], reply["blocks_received"], reply["patterns_extracted"]) == (True, 1, 2)
    assert reply["by_section"]["strategies_and_hard_rules"] == reply["patterns_after_dedup"] == 2
    assert reply["added"][0]["evidence"] == ["CLAUDE.md:1"]
    assert [each["id"] for each in cli.json("patterns")["patterns"]] == [each["id"] for each in reply["added"]]


def test_a_dry_run_shows_the_lessons_and_the_cut_and_writes_nothing(cli, repo):
    shown = cli("bootstrap", "--repo-path", str(repo.write(RULES)), "--max-lessons", "1", "--dry-run").out
    assert "+ Never deploy on a Friday.  (CLAUDE.md:1)" in shown
    assert "--max-lessons 1 left out 1 of the lessons." in shown
    assert cli.json("patterns")["patterns"] == []


def test_no_merge_replaces_the_playbook(cli, repo):
    cli("add", "An old habit.")
    reply = cli.json("bootstrap", "--repo-path", str(repo.write(RULES)), "--no-merge", "--thoroughness", "deep")
    assert [each["content"] for each in reply["retired"]] == ["An old habit."]
    assert (reply["budget"]["max_files"], reply["budget"]["commit_limit"]) == (None, 1_000)


def test_a_run_that_a_limit_stopped_fails_but_keeps_the_stated_rules(cli, repo):
    model = ("--model", "ollama:never-called", "--max-calls", "0")
    assert cli("bootstrap", "--repo-path", str(repo.write(RULES)), *model).code == 1
    assert len(cli.json("patterns")["patterns"]) == 2
    assert cli("bootstrap", "--repo-path", str(repo.path), *model, "--no-model").code == 0
