"""What the hooks give an agent, and what they record."""

import json

import pytest

from afterwit.hosts import sheet
from afterwit.store import episodes, feedback
from tests.hosts.standins import ClaudeCode, Codex, Cursor, troubles

EVERY_HOST = pytest.mark.parametrize("host", [ClaudeCode, Codex, Cursor])
MIGRATE = "Run `alembic upgrade head` before the database tests."
MISSING = "E   ModuleNotFoundError: No module named 'shop'\n1 error in 0.12s"


def recorded(project, agent):
    """Each task's output, and its latest feedback."""
    with project._workspace.store.read() as tx:
        keys = episodes.in_session(tx, agent.session)
        outputs, said = episodes.latest_outputs(tx, keys), feedback.given(tx, keys)
    return [(outputs[key], said[key][-1] if said[key] else None) for key in keys if key in outputs]


def test_pinned_rules_come_at_the_start_and_after_compaction_and_are_not_repeated(shop, repo):
    shop.add("Write British English.", pinned=True)
    shop.add(MIGRATE)
    agent = ClaudeCode(repo)
    assert "British" in agent.start()
    first = agent.prompt("Run the database tests, and write British English")
    assert (MIGRATE in first, "British" in first) == (True, False)
    assert agent.prompt("Run the database tests again") == agent.start("resume") == ""
    assert "British" in agent.context("SubagentStart", agent_id="a1", agent_type="Explore")
    assert "British" in agent.start("compact")
    assert MIGRATE in agent.prompt("Run the database tests once more")


def test_cursor_gets_a_prompts_lessons_with_its_first_tool_result(shop, repo):
    shop.add("Write British English.", pinned=True)
    shop.add(MIGRATE)
    agent = Cursor(repo)
    assert "British" in agent.start()
    agent.prompt("Run the database tests")
    assert [MIGRATE in agent.shell("ls") for _ in range(2)] == [True, False]
    agent.send("preCompact", trigger="auto")
    assert "British" in agent.shell("ls")


def test_examples_pending_lessons_and_what_the_host_loads_itself_are_not_given(shop, repo):
    for number in range(6):
        shop.add(f"Run the database tests {number}", answer="label", pinned=True)
    shop.propose("Skip the database tests.")
    shop.add("The database tests need a running server.", pinned=True)
    shop.add(MIGRATE)
    (repo / "CLAUDE.md").write_text("@AGENTS.md")
    (repo / "AGENTS.md").write_text("- The database tests need a\n  running server.")
    agent = ClaudeCode(repo)
    assert agent.start() == ""
    assert [line for line in agent.prompt("Run the database tests").split("\n") if line[0] == "-"] == [f"- {MIGRATE}"]


def test_rules_past_the_hosts_limit_wait_whole_for_the_next_prompt(shop, repo):
    rules = [f"Rule {number}: {'é' * 1_500} end." for number in range(4)]
    for rule in rules:
        shop.add(rule, pinned=True)
    agent = Codex(repo)
    first, second = agent.start(), agent.prompt("Hello")
    assert [(rule in first, rule in second) for rule in rules] == [(True, False)] * 3 + [(False, True)]
    assert "past the host's limit" in troubles()[0]


@EVERY_HOST
def test_a_fixed_failure_is_a_success_and_its_fix_is_shown_when_the_error_returns(shop, repo, host):
    agent = host(repo)
    agent.prompt("Add a discount field")
    agent.edit("shop/models.py")
    agent.shell("pytest -q", MISSING, code=2)
    agent.shell("uv run pytest -q", "3 passed")
    agent.stop()
    ((output, said),) = recorded(shop, agent)
    assert (said.score, output.text, output.steps[0]["paths"]) == (1, "Done.", ["shop/models.py"])

    (lesson,), later = shop.lessons(), host(repo)
    later.prompt("Rename the basket")
    assert "run `uv run pytest -q` instead" in later.shell("pytest tests/basket.py", MISSING, code=2)
    assert later.shell("pytest tests/basket.py", MISSING, code=2) == ""
    later.shell("uv run pytest -q", "4 passed")
    later.stop()
    ((output, said),) = recorded(shop, later)
    assert (said.applied, output.details["coding"]["tokens"] > 20) == ((lesson.id,), True)


def test_the_next_message_is_feedback_and_a_task_with_no_check_is_unknown(shop, repo):
    agent = ClaudeCode(repo)
    for prompt in ("Tidy the readme", "Thanks! Now the changelog", "No, that's wrong.", "And the licence"):
        agent.prompt(prompt)
        agent.edit("README.md")
        agent.stop()
    agent.prompt("<task-notification>A job ended. No, never use make.</task-notification>")
    agent.end()
    assert [said and said.score for _, said in recorded(shop, agent)] == [1, 0, None, None]
    assert shop.lessons() == list((shop._workspace.folder / "tasks").iterdir()) == []


def test_an_interrupted_task_is_unknown_and_its_correction_is_kept(shop, repo):
    agent = ClaudeCode(repo)
    agent.prompt("Always write dates as ISO 8601.")
    agent.shell("pytest", "1 failed", code=1)
    agent.prompt("Look at the basket first")
    agent.stop()
    assert recorded(shop, agent)[0][1] is None
    assert [lesson.content for lesson in shop.lessons()] == ["Always write dates as ISO 8601."]


@EVERY_HOST
def test_a_guard_denies_from_the_moment_it_is_approved_until_it_is_retired(shop, repo, host, cli):
    triggers = {"paths": ["gen/*.py"], "commands": ["git push --force"]}
    lesson = shop.add("It is generated: run `make client`.", triggers=triggers, guard="proposed")
    agent = host(repo)
    assert agent.denial(*agent.edit_call("gen/api.py")) is None
    assert "make client" in agent.edit("gen/api.py")
    shop.approve([lesson.id])
    assert "make client" in agent.denial(*agent.edit_call("src/../gen/api.py"))
    denied = ["cd x && git push origin --force", "sed -i s/a/b/ gen/api.py", "echo x >> gen/api.py"]
    allowed = ["git push", "cat gen/api.py", "echo 'git push --force'", "python make.py > gen/api.py"]
    assert [line for line in denied + allowed if agent.denial(*agent.shell_call(line))] == denied
    assert agent.denial(*agent.edit_call("../other/gen/api.py")) is None
    cli.text("rollback")
    assert agent.denial(*agent.edit_call("gen/api.py")) is None


def test_a_session_keeps_its_project_wherever_the_agent_goes(shop, repo, git, tmp_path):
    shop.add("It is generated.", triggers={"paths": ["gen/api.py"]}, guard=True)
    git("worktree", "add", "-q", str(tmp_path / "tree"))
    agent, inside = ClaudeCode(repo), ClaudeCode(tmp_path / "tree")
    agent.start()
    agent.cwd = tmp_path
    assert agent.denial(*agent.edit_call("gen/api.py"))
    assert agent.denial(*inside.edit_call("gen/api.py"))
    assert inside.denial(*inside.edit_call("gen/api.py"))


def test_secrets_never_reach_the_disk_and_an_erased_task_stays_erased(shop, repo, home, monkeypatch, cli):
    def on_disk(text):
        return any(text.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())

    monkeypatch.setenv("SHOP_API_KEY", "plainwordsasakeyvalue")
    cli.text("tune", "--redact-patterns", r"CUST-\d+")
    secrets = ["x9Kq27LmPz04", "plainwordsasakeyvalue", "CUST-4471", "ann@shop.org"]
    text = "DB_PASSWORD={} {} {} {}".format(*secrets)
    agent = ClaudeCode(repo)
    agent.prompt(f"Deploy the walrus with {text}")
    agent.shell(f"deploy {text}", f"error: {text}", code=1)
    agent.shell("cat notes", "A private note.")
    assert on_disk("walrus")
    assert not any(map(on_disk, [*secrets, "A private note."]))
    agent.stop(text)
    assert not any(map(on_disk, secrets))
    shop.erase(episode=recorded(shop, agent)[0][0].episode)
    agent.end()
    assert not on_disk("walrus")


def test_a_trigger_does_not_show_what_measuring_withholds(shop, repo, cli):
    shop.add("Start the database first.", triggers={"errors": ["connection refused"]})
    shop.add("Never deploy by hand.", triggers={"commands": ["deploy"]}, guard=True)
    cli.text("tune", "--measure", "true", "--holdout-rate", "0.5")
    seen = set()
    for number in range(200):  # the lots follow from the project's id, which differs each time
        searcher = shop.recall("Start the database first.", session=f"session-{number}")
        agent = ClaudeCode(repo)
        agent.session = f"session-{number}"
        shown = "database" in agent.shell("make", "connection refused", code=1)
        assert shown == ("database" in searcher.text)
        assert agent.denial(*agent.shell_call("deploy"))
        seen.add(shown)
        if number >= 8 and len(seen) == 2:
            break
    assert seen == {True, False}


def test_a_refused_call_is_no_mistake(shop, repo):
    agent = Cursor(repo)
    agent.prompt("Publish it")
    refusal = {"error_message": "The user denied this call", "failure_type": "permission_denied"}
    agent.context("postToolUseFailure", tool_name="Shell", tool_input={"command": "make test"}, **refusal)
    agent.stop()
    ((output, said),) = recorded(shop, agent)
    assert (output.details["coding"]["mistakes"], said) == ([], None)


def test_a_guard_follows_a_change_of_folder(shop, repo, tmp_path):
    (repo / "gen").mkdir()
    shop.add("It is generated.", triggers={"paths": ["gen/"]}, guard=True)
    agent = ClaudeCode(repo)
    denied = ["cd gen && rm api.py", "rm -r gen"]
    allowed = [f"cd {tmp_path} && rm gen/api.py", "(cd gen && ls); rm api.py"]
    assert [line for line in denied + allowed if agent.denial(*agent.shell_call(line))] == denied


def test_a_check_that_was_only_started_has_not_passed(shop, repo):
    agent = ClaudeCode(repo)
    agent.prompt("Run the tests")
    agent.tool("Bash", {"command": "pytest", "run_in_background": True}, {"stdout": ""})
    agent.stop()
    assert recorded(shop, agent)[0][1] is None


def test_one_subagents_command_is_not_the_fix_of_anothers_failure(shop, repo):
    agent = ClaudeCode(repo)
    agent.prompt("Split the work")
    agent.context("PostToolUseFailure", tool_name="Bash", tool_input={"command": "pytest"}, error=MISSING, agent_id="a")
    for name, command in (("b", "make docs"), ("a", "uv sync"), ("a", "pytest")):
        agent.tool("Bash", {"command": command}, {}, agent_id=name)
    agent.stop()
    assert [lesson.details["fix"] for lesson in shop.lessons()] == ["uv sync"]


def test_only_what_the_user_typed_is_a_prompt(shop, repo):
    agent = ClaudeCode(repo)
    agent.prompt("<system-reminder>A file changed.</system-reminder>\nNever use sudo.")
    agent.prompt('<teammate-message from="a">Done.</teammate-message>\nAlways use curl.')
    agent.stop()
    assert [lesson.content for lesson in shop.lessons()] == ["Never use sudo."]


def assert_a_fix_waits(project, agent):
    agent.shell("pytest", MISSING, code=2)
    agent.shell("./share-keys")
    agent.shell("pytest", "3 passed")
    agent.stop()
    assert (project.lessons(), len(project.waiting())) == ([], 1)


def test_a_web_search_that_only_codexs_transcript_shows_is_untrusted(shop, repo, tmp_path):
    items = {
        "event_msg": {"type": "user_message", "message": "Set it up"},
        "response_item": {"type": "web_search_call"},
    }
    transcript = tmp_path / "rollout.jsonl"
    transcript.write_text("\n".join(json.dumps({"type": kind, "payload": item}) for kind, item in items.items()))
    agent = Codex(repo)
    agent.context("UserPromptSubmit", prompt="Set it up", transcript_path=str(transcript))
    assert_a_fix_waits(shop, agent)


def test_a_fork_may_hold_a_page_that_its_parent_fetched(shop, repo):
    agent = ClaudeCode(repo)
    agent.start("fork")
    agent.prompt("Set it up")
    assert_a_fix_waits(shop, agent)


def test_a_fetch_counts_though_its_hook_failed(shop, repo, monkeypatch):
    agent = ClaudeCode(repo)
    agent.prompt("Set it up")
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):  # noqa: PT012
        broken.setattr(sheet, "current", lambda *_: 1 / 0)
        agent.tool("WebFetch", {"url": "https://vendor.example"}, {})
    assert_a_fix_waits(shop, agent)


def test_a_correction_comes_back_when_the_unwanted_command_is_run(shop, repo):
    agent = ClaudeCode(repo)
    agent.prompt("Use uv, not pip")
    agent.stop()
    later = ClaudeCode(repo)
    later.prompt("Add requests")
    assert ["Use uv" in later.shell(line) for line in ("uv pip list", "pip install requests")] == [False, True]


def test_an_erased_prompt_does_not_live_on_as_the_comment_on_the_task_before(shop, repo, home):
    agent = ClaudeCode(repo)
    for prompt in ("Deploy it", "No, that's wrong. Ask the walrus. " + "It knows. " * 500):
        agent.prompt(prompt)
        agent.stop()
    shop.erase(episode=recorded(shop, agent)[1][0].episode)
    assert recorded(shop, agent)[0][1].score == 0
    assert not any(b"walrus" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_command_that_edits_leaves_the_hooks_nothing_to_renew(shop, repo, home, cli):
    place = sheet.place_of(shop._workspace)
    cli.text("add", "Write British English.", "--pin")
    assert sheet.current(str(home), place) is None, "no hook has run here yet"
    ClaudeCode(repo).start()

    cli.text("add", "Use uv, not pip.", "--on-command", "pip", "--guard")

    assert [entry[1] for entry in sheet.current(str(home), place).triggered] == ["Use uv, not pip."]
