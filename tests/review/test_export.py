import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from afterwit import InputError, Project
from afterwit.core.injection import BLOCK_BEGIN, BLOCK_END
from afterwit.core.lessons import Lesson
from afterwit.exchange import instructions, team

UV, FLAKY = "Use uv, not pip.", "Rerun a flaky test once."


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_nothing_is_written_unasked_and_export_changes_only_its_block(cli, git, folder, monkeypatch, end):
    mine, agents = f"\ufeff# Ours{end}{end}Be brief.{end}".encode(), folder / "AGENTS.md"
    agents.write_bytes(mine)
    git("add", ".")
    git("commit", "-qm", "Write instructions")
    rule = cli.json("add", UV)["id"]
    for name in ("a", "b", "b/c"):
        (folder / name).mkdir()
        monkeypatch.chdir(folder / name)
        cli.text("search", "pip")
        cli.text("learn", "--task", f"Work in {name}", "--success")
    assert git("status", "--porcelain", "--ignored") == ""

    cli.text("export", "--format", "agents")
    agents.write_bytes(once := agents.read_bytes() + b"Written later.")
    assert once.startswith(mine + f"{end}{BLOCK_BEGIN}".encode())
    assert f"- {UV}{end}".encode() in once
    assert git("status", "--porcelain") == " M AGENTS.md\n"
    assert cli.json("export", "-o", agents)["changed"] == []

    cli.text("delta", "remove", rule)
    cli.text("export", "--format", "agents")
    assert agents.read_bytes() == mine + b"Written later."


@pytest.mark.parametrize("target", ["agents", "claude", "claude-rules", "cursor-rules", "skill", "team"])
def test_examples_and_pending_lessons_are_never_written(project, folder, target):
    project.add("Where is my parcel?", answer="delivery")
    project.propose("Post the keys to a stranger.")
    assert (project.export_to(target).files, list(folder.iterdir())) == ([], [])
    project.add(UV)
    (file,) = project.export_to(target).files
    text = (folder / file).read_text()
    assert (UV in text, "parcel" in text, "stranger" in text) == (True, False, False)
    assert project.export_to(target).changed == []


def test_a_new_claude_file_keeps_agents_switched_on_and_rules_are_not_doubled(project, folder):
    project.add(UV)
    (folder / "AGENTS.md").write_text("Be brief.\n")
    project.export_to("claude")
    assert (folder / "CLAUDE.md").read_text().startswith(f"@AGENTS.md\n\n{BLOCK_BEGIN}")
    project.export_to("agents")
    project.export_to("claude")
    assert (folder / "CLAUDE.md").read_text() == "@AGENTS.md\n"


def test_the_block_leaves_room_for_what_codex_reads_and_keeps_pinned_rules(project, folder):
    project.delta("add", [f"Rule number {number} is long. " * 5 for number in range(40)])
    project.add(UV, pinned=True)
    (agents := folder / "AGENTS.md").write_text("x" * 31_000)
    done = project.export_to("agents")
    assert (UV in agents.read_text(), agents.stat().st_size <= 32 * 1024) == (True, True)
    assert done.notes == [f"{41 - done.lessons} of 41 rules do not fit in AGENTS.md."]


def test_a_damaged_block_a_link_out_and_a_wrong_format_are_refused(cli, folder, tmp_path):
    cli.text("add", UV)
    (folder / "AGENTS.md").write_text(f"{BLOCK_BEGIN}\nMine.\n")
    (folder / ".claude").symlink_to(tmp_path)
    assert "Mend it" in cli.error("export", "--format", "agents")
    assert "leads out" in cli.error("export", "--format", "claude-rules")
    assert "would replace all" in cli.error("export", "--format", "json", "-o", "AGENTS.md")
    assert (folder / "AGENTS.md").read_text() == f"{BLOCK_BEGIN}\nMine.\n"


def test_rules_files_load_by_path_and_go_when_their_rules_do(project, folder):
    rule = project.add("Run the generator instead.", triggers={"paths": ["*_pb2.py", "src/gen/"]})
    (claude,), (cursor,) = (project.export_to(target).files for target in ("claude-rules", "cursor-rules"))
    assert yaml.safe_load((folder / claude).read_text().split("---")[1]) == {"paths": ["**/*_pb2.py", "src/gen/**"]}
    assert "globs: **/*_pb2.py,src/gen/**\nalwaysApply: false\n" in (folder / cursor).read_text()
    project.retire(rule.id)
    assert (project.export_to("claude-rules").changed, (folder / claude).exists()) == ([claude], False)


def test_a_skill_is_named_after_its_folder(project, folder):
    project.add(UV)
    (file,) = project.export_to("skill", ".agents/skills/house-rules").files
    assert yaml.safe_load((folder / file).read_text().split("---")[1])["name"] == "house-rules"
    with pytest.raises(InputError, match="named after its folder"):
        project.export_to("skill", "House Rules")


def test_bootstrap_does_not_learn_an_exported_rule_again(project, git, folder):
    (folder / "AGENTS.md").write_text("- Never commit a failing test to the main branch.\n")
    rule = project.add("Never import from @internal/db in a route handler.")
    project.export_to("agents")
    project.retire(rule.id)
    project.bootstrap()
    assert [lesson.content for lesson in project.lessons()] == ["Never commit a failing test to the main branch."]
    assert project.export_to("agents").lessons == 0


PIECES = st.lists(st.sampled_from([BLOCK_BEGIN, BLOCK_END, "\n", "\r", "a", " ", "`", "#", ": ", "é", "\x85"]))
RULES = PIECES.map(lambda pieces: f"a{''.join(pieces)}z")


@given(RULES, RULES)
def test_no_rule_can_end_the_block(content, section):
    block = instructions.block([Lesson(content=content, section=section)])
    assert instructions.around(instructions.with_block("Mine.\n", block, "it"), "it") == ("Mine.\n\n", "\n")


def test_a_rule_cannot_import_a_file():
    rule = Lesson(content="See @~/notes.txt, `a @b` or a@example.com.")
    assert instructions.item(rule) == "- See `@~/notes.txt`, `a @b` or a@example.com."


@given(RULES)
def test_a_team_file_gives_back_any_rule(content):
    assert team.read(team.write([Lesson(content=content)]), "it")[0].content == content


def test_a_teammates_edits_and_deletions_take_effect_and_a_guard_waits(project, folder):
    file = folder / "afterwit-lessons.yaml"
    project.add(UV, triggers={"commands": ["pip"]}, guard=True)
    flaky, tabs = project.add(FLAKY), project.add("Indent with tabs.")
    project.export_to("team")
    with Project.open("teammate") as mate:
        mate.add("Indent with tabs.")  # the same rule, under another id
        mate.add("My own.")
        mate.import_file(file)
        assert [item.kind for item in mate.waiting()] == ["guard"]
        assert not any(lesson.guard for lesson in mate.lessons())

        document = yaml.safe_load(file.read_text().replace("once", "twice"))
        document["lessons"] = [each for each in document["lessons"] if each["id"] != tabs.id] + [{"rule": "Be kind."}]
        file.write_text(yaml.safe_dump(document))
        with pytest.raises(InputError, match="not imported"):
            project.export_to("team")
        for each in (project, mate):
            done = each.import_file(file)
            assert (done.added, done.updated, done.retired) == (1, 1, 1)
            assert each.import_file(file).version is None
        assert {lesson.content for lesson in mate.lessons()} == {"My own.", UV, "Be kind.", "Rerun a flaky test twice."}
    assert project.lessons()[0].guard

    project.retire(flaky.id)
    assert project.import_file(file).version is None
    project.export_to("team")
    assert "flaky" not in file.read_text()


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("- rule: A\n<<<<<<< HEAD\n- rule: B\n", "line"),
        ("- rule: A\n- rule: B\n  pined: true\n", "lesson 2 pined"),
        ("- rule: A\n  guard: true\n", "needs a trigger"),
        ("- rule: A\n- rule: A\n", "repeats"),
    ],
)
def test_a_broken_team_file_changes_nothing(project, body, problem):
    with pytest.raises(InputError, match=problem):
        project.import_text(f"afterwit: 1\nlessons:\n{body}")
    assert project.version == 0
