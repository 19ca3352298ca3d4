from concurrent.futures import ThreadPoolExecutor

import pytest

from afterwit import InputError, NotFoundError, Project


@pytest.fixture
def greeting(project):
    project.create_prompt("greet", "Greet {{name}}. Never issue refunds.", locked=["Never issue refunds."])
    return project


def test_a_new_version_is_not_live_until_it_is_promoted(greeting):
    made = greeting.edit_prompt("greet", "Welcome {{name}}. Never issue refunds.")
    assert (made.number, made.locked) == (2, ("Never issue refunds.",))
    assert greeting.resolve("greet", {"name": "Ada"}).text == "Greet Ada. Never issue refunds."
    assert "+Welcome {{name}}" in greeting.diff_prompt("greet")
    greeting.promote_prompt("greet", 2)
    assert greeting.resolve("greet", {"name": "Ada"}).version == 2
    assert greeting.resolve("greet", {"name": "Ada"}, version=1).version == 1


def test_rollback_walks_back_through_what_was_live_and_old_text_may_return(greeting):
    for word in ("Hail", "Salute", "Greet"):
        greeting.edit_prompt("greet", f"{word} {{{{name}}}}. Never issue refunds.", promote=word != "Salute")
    assert [greeting.prompt("greet").number, *(greeting.rollback_prompt("greet").number for _ in "ab")] == [4, 2, 1]
    with pytest.raises(InputError, match="No version"):
        greeting.rollback_prompt("greet")


def test_mistakes_are_refused_and_change_nothing(greeting):
    for mistake, words in [
        (lambda: greeting.create_prompt("greet", "Again"), "exists"),
        (lambda: greeting.create_prompt("a b", "Text"), "name"),
        (lambda: greeting.create_prompt("empty", " "), "needs a text"),
        (lambda: greeting.edit_prompt("greet", "Always issue refunds."), "locked passage"),
        (lambda: greeting.edit_prompt("greet"), "the same"),
        (lambda: greeting.promote_prompt("greet", 10**30), "no version"),
        (lambda: greeting.resolve("greet", key="t"), "needs a value"),
        (lambda: greeting.feedback(key="t", success=True), "No episode"),
        (lambda: greeting.resolve("absent"), "no prompt"),
    ]:
        with pytest.raises(InputError, match=words):
            mistake()
    assert (len(greeting.prompts()), len(greeting.prompt_history("greet"))) == (1, 1)


def test_writers_at_once_get_different_numbers(greeting):
    with ThreadPoolExecutor(4) as threads:
        made = threads.map(lambda n: greeting.edit_prompt("greet", f"{n} Never issue refunds.").number, range(8))
    assert sorted(made) == list(range(2, 10))


def test_feedback_joins_on_the_callers_key_and_may_be_repeated_or_revised(greeting):
    greeting.declare_metric("stars", 1, 5)
    first = greeting.resolve("greet", {"name": "Ada"}, key="ticket-7")
    greeting.resolve("greet", {"name": "Ada"}, key="ticket-7")
    with Project.open("test") as later:
        heard = later.feedback(key="ticket-7", success=True, metrics={"stars": 5, "latency": 900})
        assert (heard.episodes, heard.repeated) == ([first.id], False)
        assert later.feedback(first.id, success=True, metrics={"stars": 5}).repeated
        later.feedback(first.id, metrics={"stars": 2})
        later.feedback(first.id, comment="It was reopened.")
    scores = {item.metric: (item.count, item.mean) for item in greeting.prompt_scores("greet")}
    assert scores == {"outcome": (1, 1), "stars": (1, 2), "latency": (1, 60)}


def test_a_bad_value_records_nothing_and_a_range_cannot_change(greeting):
    episode = greeting.resolve("greet", {"name": "Ada"}).id
    greeting.declare_metric("stars", 1, 5)
    for values in ({"stars": 6}, {"stars": float("nan")}, {"cost": -1}, {"unheard": 1}):
        with pytest.raises(InputError):
            greeting.feedback(episode, success=True, metrics=values)
    assert greeting.prompt_scores("greet") == []
    with pytest.raises(InputError, match="fixed as 1 to 5"):
        greeting.declare_metric("stars", 0, 10)


def test_traffic_is_redacted_in_the_store_and_erased_with_its_user(greeting, home):
    def stored():
        return b"".join(path.read_bytes() for path in home.glob("afterwit.db*"))

    resolved = greeting.resolve("greet", {"name": "Quillon ada@example.com"}, user="ada")
    greeting.feedback(resolved.id, success=False, comment="Zanzibar")
    assert "ada@example.com" in resolved.text
    assert b"Quillon" in stored()
    assert b"ada@example.com" not in stored()
    greeting.erase(user="ada")
    assert b"Quillon" not in stored()
    assert b"Zanzibar" not in stored()
    with pytest.raises(NotFoundError):
        greeting.feedback(resolved.id, success=True)


def test_the_commands_from_creation_to_rollback(cli):
    cli.text("prompt", "create", "greet", "Greet {{name}}.", "--lock", "Greet")
    assert cli.json("prompt", "edit", "greet", "Greet {{name}} warmly.")["version"] == 2
    assert "+Greet {{name}} warmly." in cli.text("prompt", "diff", "greet")
    started = cli.json("experiment", "start", "greet", "--candidate", 2, "--guardrail", "latency=2", "--approval")
    assert (started["weight"], started["plan"]["guardrails"][0]["tolerance"]) == (5, 2)
    assert "scored users" in cli.text("experiment", "show", started["id"])
    assert "cannot be approved" in cli.error("experiment", "approve", started["id"])
    steps = [cli.json("experiment", step, started["id"])["status"] for step in ("pause", "resume", "conclude")]
    assert steps == ["paused", "running", "concluded"]
    assert "undecided" in cli.text("experiment", "list")
    cli.text("prompt", "promote", "greet", 2)
    assert cli.text("prompt", "resolve", "greet", "--var", "name=a=b", "--key", "t1") == "Greet a=b warmly.\n"
    cli.text("experiment", "metric", "stars", "--range", 1, 5)
    cli.text("feedback", "--key", "t1", "--success", "--metric", "stars=4")
    assert "needs a number" in cli.error("feedback", "--key", "t1", "--metric", "stars=many")
    assert "stars" in cli.text("prompt", "show", "greet")
    assert cli.json("prompt", "rollback", "greet")["version"] == 1
    assert cli.json("prompt", "list")["prompts"][0]["live"] == 1
