"""`delta`, and the lists that rank and filter lessons."""

import io
import json

import pytest

from tests.learning.depot import pupil, rows


def said(cli, *flags):
    return [pattern["content"] for pattern in cli.json("patterns", *flags)["patterns"]]


def test_a_lesson_is_added_changed_pinned_removed_and_restored_by_flags(cli):
    key = cli.json("delta", "add", "Use UTC.", "--domain", "time")["patterns"][0]["id"]

    changed = cli.json("delta", "update", key, "--content", "Store UTC.", "--pin", "--reason", "Clearer.")["patterns"]
    assert changed[0].items() >= {"id": key, "content": "Store UTC.", "domain": "time", "pinned": True}.items()
    assert "(Clearer.)" in cli.text("history", key)
    freed = cli.json("delta", "update", key, "--unpin", "--domain", "")["patterns"][0]
    assert (freed["pinned"], freed["domain"]) == (False, None)

    assert "retired" in cli.text("delta", "remove", key)
    assert (said(cli), cli.json("search", "Store UTC")["count"]) == ([], 0)
    assert "Nothing changed." in cli.text("delta", "remove", key)
    assert cli.json("delta", "restore", key)["version"] == 5
    assert said(cli) == ["Store UTC."]


@pytest.mark.parametrize("wrap", [list, lambda bullets: {"bullets": bullets}])
@pytest.mark.parametrize("source", ["--bullets", "--file", "--stdin"])
def test_many_bullets_make_one_version(cli, folder, monkeypatch, wrap, source):
    text = json.dumps(wrap([{"content": "One.", "confidence": 0.9}, "Two.", {"content": "two", "pinned": True}]))
    (folder / "bullets.json").write_text(text)
    monkeypatch.setattr("sys.stdin", io.StringIO(text))
    argument = {"--bullets": [text], "--file": ["bullets.json"], "--stdin": []}[source]

    assert cli.json("delta", "add", source, *argument, "--section", "style")["version"] == 1

    one, two = cli.json("patterns", "--section", "style")["patterns"]
    assert (one["confidence"], two["content"], two["pinned"]) == (0.9, "Two.", True)


def test_a_callers_own_id_goes_on_naming_its_lesson(cli):
    cli.text("delta", "add", "--bullets", '[{"id": "b1", "content": "One.", "evidence": ["a.py"]}]')
    cli.text("delta", "update", "--bullets", '{"type": "UPDATE", "bullet_id": "b1", "confidence": 0.5}')
    assert cli.json("patterns")["patterns"][0].items() >= {"evidence": ["a.py"], "confidence": 0.5}.items()
    assert "another lesson" in cli.error("delta", "add", "--bullets", '[{"id": "b1", "content": "Other."}]')
    cli.text("delta", "remove", "--bullets", '[{"type": "DELETE", "id": "b1"}]')
    assert said(cli) == []


def test_listed_lessons_can_be_edited_and_sent_back(cli):
    cli.text("delta", "add", "--bullets", '["One.", {"content": "2 + 2", "answer": "4"}]')
    listed = cli.text("patterns", "--json")
    assert cli.json("delta", "update", "--bullets", listed)["version"] is None
    cli.text("delta", "update", "--bullets", listed.replace("One.", "Uno."))
    assert said(cli) == ["Uno.", "2 + 2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["remove", "KEY", "ctx-missing"], "no lesson 'ctx-missing'"),
        (["add", "--bullets", '["Fine.", {"content": " "}]'], "Bullet 2"),
        (["add", "--bullets", '["Fine.", 3]'], "Bullet 2"),
        (["add", "--bullets", '[{"type": "DELETE", "content": "Fine."}]'], "type is DELETE"),
        (["add", "--bullets", '{"bullets": "Fine."}'], "list of bullets"),
        (["add", "--bullets", "{"], "not valid JSON"),
        (["add", "--file", "missing.json"], "cannot be read"),
        (["add", "Fine.", "--stdin"], "one of"),
        (["add"], "Give the text"),
        (["update", "KEY"], "what to change"),
        (["update", "KEY", "ctx-other", "--content", "Same."], "delta merge"),
        (["update", "--bullets", '[{"id": "KEY", "content": "New."}, {"content": "No id."}]'], "give its id"),
        (["merge", "KEY"], "two or more"),
    ],
)
def test_one_wrong_edit_stops_them_all(cli, arguments, message):
    key = cli.json("add", "A rule.")["id"]
    assert message in cli.error("delta", *(argument.replace("KEY", key) for argument in arguments))
    assert (said(cli), len(cli.json("history")["versions"])) == (["A rule."], 1)


def test_a_merge_keeps_the_first(cli):
    first, second = (cli.json("add", text)["id"] for text in ("Use UTC.", "Times are UTC."))
    assert cli.json("delta", "merge", first, second)["version"] == 3
    assert (said(cli), said(cli, "--retired")) == (["Use UTC."], ["Times are UTC."])


def test_a_secret_in_a_bullet_is_not_stored(cli):
    token = "ghp_" + "a1B2" * 9
    bullet = {"content": f"Use {token}", "evidence": [token], "reason": token}
    assert token not in cli.text("delta", "add", "--bullets", json.dumps([bullet]), "--json")


def test_lessons_are_ranked_and_filtered_by_reward_and_domain(cli):
    names = {"Bad.": "db", "Idle.": "", "Good.": "db", "Gone.": "web"}
    keys = {text: cli.json("add", text, "--domain", domain)["id"] for text, domain in names.items()}
    for text, outcome in (("Bad.", "--failure"), ("Good.", "--success"), ("Gone.", "--success")):
        cli.text("learn", "--task", text, outcome, "--applied", keys[text])
    cli.text("delta", "remove", keys["Gone."])

    def top(*flags):
        return [pattern["content"] for pattern in cli.json("top", *flags)["top_patterns"]]

    assert top() == ["Good.", "Idle.", "Bad."]
    assert (top("--limit", 1), top("--domain", "db"), top("--section", "x")) == (["Good."], ["Good.", "Bad."], [])
    assert (top("--min-reward", 0.7), said(cli, "--min-reward", 0)) == (["Good."], ["Idle.", "Good."])
    assert said(cli, "--domain", "db") == ["Bad.", "Good."]
    assert cli.text("top").startswith("+0.70")
    assert cli.json("domains") == {"domains": [{"name": "db", "count": 2}], "total_domains": 1, "total_patterns": 3}
    assert cli.json("domains", "--min-patterns", 3)["domains"] == []


def test_each_playbook_of_a_project_comes_back_with_its_own_task(project):
    project.train(rows(8), instructions="First.", model=pupil())
    first = project.clear()
    project.train(rows(8), instructions="Second.", model=pupil())
    second = project.version

    for version, instructions in ((first, "First."), (second, "Second."), (0, "Second."), (first, "First.")):
        project.rollback(version)
        assert project.task.instructions == instructions
    assert not any("task" in version.evidence for version in project.history())
