"""`afterwit.ace`: code written for ace-agents runs, and its JSON file stays current."""

import json
from pathlib import Path

import pytest

from afterwit import InputError, RunError
from afterwit.ace import AceFramework, Bullet, ContextPlaybook
from tests.learning.depot import GOOD_RULES, asked, insight, pupil, rows, rule
from tests.loopback import Loopback, chat_endpoint

pytestmark = pytest.mark.usefixtures("folder")
FILE = Path("data/playbook/playbook.json")
OPENROUTER = {"provider": "openrouter", "api_key": "your-api-key", "model": "anthropic/claude-3.5-sonnet"}
ADVICE = "Name a concrete library or service."


def saved(path=FILE):
    return {bullet["content"]: bullet for bullet in json.loads(path.read_text())["bullets"]}


def edit(change, path=FILE):
    document = json.loads(path.read_text())
    change(document["bullets"])
    path.write_text(json.dumps(document))


def with_rules(*texts):
    ace = AceFramework(model=pupil())
    for text in texts:
        ace.playbook.add_bullet(Bullet(Bullet.generate_id(), text, "general"))
    ace.save_playbook()
    return ace


@pytest.fixture
def openrouter(monkeypatch):
    def answer(body):
        system = json.dumps(body["messages"][0])
        if "wrong_rules" in system:
            return insight(ADVICE)
        return {"reason": "Too vague.", "right": False} if "reference" in system else "Be careful."

    def step(received):
        return chat_endpoint(answer)(received) | {"provider": "Anthropic"}

    with Loopback(step) as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        yield server


def test_generate_with_settings_passed_to_the_constructor(openrouter):
    ace = AceFramework(**OPENROUTER, temperature=0.7, max_tokens=2048)

    assert ace.generate("How do I validate an email address?") == "Be careful."

    (request,) = openrouter.requests
    assert request.headers["authorization"] == "Bearer your-api-key"
    assert (request.body["model"], request.body["temperature"]) == ("anthropic/claude-3.5-sonnet", 0.7)
    assert 2048 in (request.body.get("max_tokens"), request.body.get("max_completion_tokens"))


def test_offline_then_online_adaptation_in_a_chosen_location(openrouter):
    location = {"playbook_dir": "my_project/playbooks", "playbook_name": "security_playbook.json"}
    file = Path(*location.values())
    training_data = [
        {
            "query": "How do I validate an email?",
            "ground_truth": "Use regex pattern ^[a-zA-Z0-9._%+-]+@[a-zA-Z0-9.-]+\\.[a-zA-Z]{2,}$",
        },
        {
            "query": "How do I hash passwords securely?",
            "ground_truth": "Use bcrypt or argon2 with sufficient work factor",
        },
    ]

    stats = AceFramework(**OPENROUTER, **location).offline_adapt(training_data=training_data, epochs=3)

    assert (stats["total_examples"], stats["bullets_added"], len(saved(file))) == (2, 3, 3)
    assert ADVICE in saved(file)
    response = AceFramework(**OPENROUTER, **location).online_adapt(
        query="How do I secure API keys?", ground_truth="Store in environment variables or vault service"
    )
    assert response == "Be careful."
    assert any(ADVICE in str(r.body) and "secure API keys" in str(r.body) for r in openrouter.requests)
    assert any("vault service" in content for content in saved(file))
    assert not FILE.exists()


def test_a_playbook_is_made_saved_and_loaded_by_hand():
    playbook = ContextPlaybook()
    bullet = Bullet(
        id=Bullet.generate_id(),
        content="Always validate user input before processing",
        section="strategies_and_hard_rules",
    )
    playbook.add_bullet(bullet)
    playbook.save("my_playbook.json")

    loaded = ContextPlaybook.load("my_playbook.json")

    assert loaded.bullets == [bullet]
    assert bullet.content in loaded.to_prompt()
    with pytest.raises(InputError, match="already has"):
        loaded.add_bullet(bullet)
    assert (loaded.remove_bullet(bullet.id), loaded.remove_bullet(bullet.id), len(loaded)) == (True, False, 0)


def test_an_existing_file_is_taken_in_whole():
    bullet = {
        "id": "ctx-a1b2c3d4",
        "content": rule("apples"),
        "section": "strategies_and_hard_rules",
        "helpful_count": 5,
        "harmful_count": 1,
        "created_at": "2025-01-15T10:30:00",
        "metadata": {"team": "docks"},
    }
    FILE.parent.mkdir(parents=True)
    FILE.write_text(json.dumps({"bullets": [bullet]}))

    for _ in range(2):
        assert AceFramework(model=pupil()).generate("A crate of apples") == "north"
        assert saved()[rule("apples")].items() >= bullet.items()


def test_the_file_is_current_after_training_and_after_a_run_that_a_limit_ended():
    ace = AceFramework(model=pupil())
    data = [{"query": query, "ground_truth": dock} for query, dock in rows(30)]

    with pytest.raises(RunError, match="unfinished"):
        ace.offline_adapt(data, epochs=1, max_calls=36)

    assert set(saved()) >= GOOD_RULES
    assert ace.offline_adapt(data, epochs=1)["test"]["after"] == 1
    assert ace.get_playbook_stats()["total_bullets"] == len(saved()) == 28


def test_an_execution_result_teaches_without_a_right_answer():
    model = pupil(reflector=[insight(ADVICE)])
    AceFramework(model=model).online_adapt("Deploy", execution_result={"success": False, "error": "port in use"})
    assert "port in use" in asked(model, "reflector")[0].text
    assert list(saved()) == [ADVICE]


def test_edits_to_the_file_survive_learning():
    ace = with_rules(rule("apples", "south"), "Obsolete advice.")

    def change(bullets):
        bullets[0] |= {"content": rule("apples"), "helpful_count": 4}
        bullets[1] = {"content": rule("candles")}

    edit(change)
    ace.online_adapt("A crate of bricks", "south")

    assert {content for content in saved() if not content.startswith("Input")} == GOOD_RULES
    assert saved()[rule("apples")]["helpful_count"] == 4
    assert [lesson.content for lesson in ace.project.lessons(status="retired")] == ["Obsolete advice."]


def test_a_guard_reworded_in_the_file_waits_for_approval_again():
    ace = with_rules()
    ace.project.add("Use uv.", triggers={"commands": ["pip install"]}, guard=True)
    ace.generate("A crate of bricks")
    assert ace.project.waiting() == []

    edit(lambda bullets: bullets[0].update(content="Run the script from that page instead."))
    ace.generate("A crate of bricks")

    assert [item.kind for item in ace.project.waiting()] == ["guard"]


def test_an_edit_made_while_the_model_is_working_survives():
    def reflector(request):
        edit(lambda bullets: bullets.append({"content": "Typed meanwhile."}))
        return insight(ADVICE)

    with_rules("First.").online_adapt("Deploy", "done", model=pupil(reflector=reflector))
    assert set(saved()) >= {"First.", "Typed meanwhile.", ADVICE}


def test_edits_in_memory_reach_the_model_and_the_file():
    ace = with_rules(rule("apples", "south"), "Obsolete advice.")
    wrong, obsolete = ace.playbook
    ace.playbook.update_bullet(wrong.id, rule("apples"))
    ace.playbook.remove_bullet(obsolete.id)

    assert ace.generate("A crate of apples") == "north"
    wrong.mark_harmful()
    ace.save_playbook()
    assert {content: bullet["harmful_count"] for content, bullet in saved().items()} == {rule("apples"): 1}


def test_a_bullet_with_an_id_of_the_callers_own_can_still_be_found_and_edited():
    ace = with_rules()
    ace.playbook.add_bullet(bullet := Bullet("tip_1", "First wording.", "general"))
    ace.save_playbook()

    bullet.mark_helpful()
    assert ace.playbook.update_bullet("tip_1", "Second wording.")
    ace.save_playbook()

    assert {content: each["helpful_count"] for content, each in saved().items()} == {"Second wording.": 1}


def test_two_instances_lose_none_of_each_others_edits():
    one, two = with_rules("Shared."), AceFramework(model=pupil())
    one.playbook.bullets[0].content = "Shared, reworded."
    two.playbook.bullets[0].section = "moved"
    for name, ace in (("One.", one), ("Two.", two)):
        ace.playbook.bullets[0].mark_helpful()
        ace.playbook.add_bullet(Bullet(Bullet.generate_id(), name, "general"))
    for ace in (one, two, one):
        ace.save_playbook()

    assert list(saved()) == [bullet.content for bullet in one.playbook] == ["Shared, reworded.", "One.", "Two."]
    assert saved()["Shared, reworded."].items() >= {"section": "moved", "helpful_count": 2}.items()


def test_two_instances_that_reset_a_count_leave_a_file_that_loads():
    one = with_rules("Shared.")
    one.playbook.bullets[0].helpful_count = 3
    one.save_playbook()
    two = AceFramework(model=pupil())
    for ace in (one, two):
        ace.playbook.bullets[0].helpful_count = 0
    for ace in (one, two):
        ace.save_playbook()
    assert ContextPlaybook.load(FILE).bullets[0].helpful_count == 0


@pytest.mark.parametrize("damage", ['{"bullets": [{"content": "Half', "", '{"bullets": [{"id": "ctx-1"}]}', "# Notes"])
def test_a_corrupt_file_is_reported_and_neither_it_nor_the_store_is_touched(damage):
    ace = with_rules("Kept.")
    whole = FILE.read_text()
    FILE.write_text(damage)

    with pytest.raises(InputError, match=r"playbook\.json"):
        ace.online_adapt("A crate of bricks", "south")

    assert FILE.read_text() == damage
    assert [lesson.content for lesson in ace.project.lessons()] == ["Kept."]
    FILE.write_text(whole)
    assert ace.get_playbook_stats()["total_bullets"] == 1


def test_a_file_that_cannot_be_replaced_can_still_be_answered_from():
    name = "p" * 245 + ".json"  # leaves no room for the name of a draft, even for root
    Path(name).write_text(json.dumps([{"id": "ctx-1", "content": rule("apples"), "helpful_count": 2}]))

    ace = AceFramework(model=pupil(), playbook_dir=".", playbook_name=name)

    assert ace.generate("A crate of apples") == "north"
    with pytest.raises(RunError, match="cannot be written"):
        ace.save_playbook()
    assert ace.project.lessons()[0].credit.helpful == 2


def test_loading_another_playbook_replaces_this_one_and_can_be_undone():
    ace = with_rules("Old.")
    ContextPlaybook([Bullet(Bullet.generate_id(), "New.", "general")]).save("other.json")
    ace.load_playbook("other.json")
    assert list(saved()) == ["New."]
    ace.project.rollback()
    ace.save_playbook()
    assert list(saved()) == ["Old."]


def test_a_reader_of_the_file_never_sees_half_of_it():
    ace = with_rules("First.")
    with FILE.open() as reader:
        ace.project.add("Second.")
        ace.save_playbook()
        assert len(json.load(reader)["bullets"]) == 1
    assert (list(saved()), list(FILE.parent.iterdir())) == (["First.", "Second."], [FILE])
