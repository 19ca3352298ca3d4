"""Finding lessons by meaning and by exact words."""

import subprocess
from random import Random

import pytest

from afterwit import InputError, Project
from afterwit.core.text import estimate_tokens
from tests.memory.scenes import ids, practise, teaching

FOUND_BY = {
    "提交之前先运行数据库迁移": ["数据库", "迁移"],
    "Don't force-push to a shared branch.": ["don't", "don\u2019t"],
    "Connections are opened in src/db.py alone.": ["src/db.py", "db.py", 'File "/srv/shop/src/db.py:42" raised it'],
    "Run pre-commit before you push.": ["pre-commit"],
    "The extension needs a C++ compiler.": ["C++"],
    "Use NOT EXISTS in place of an outer join.": ["NOT"],
    "ECONNRESET means that the proxy closed an idle socket.": ["the nightly job died with ECONNRESET again today"],
    "Call session.refresh_token() once only.": ["what is going on with refresh_token here"],
}


@pytest.fixture(params=["words", "meaning"])
def shop(request, home):
    if request.param == "meaning":
        request.getfixturevalue("real_embedder")
    with Project.open("web-shop") as opened:
        yield opened


def test_exact_words_are_found_in_any_script_and_are_never_syntax(shop):
    for content in FOUND_BY:
        shop.add(content)
    for content, queries in FOUND_BY.items():
        for query in queries:
            assert [hit.content for hit in shop.search(query)][:1] == [content], query
    for odd in ('"', "*", "(", "a OR", "%", "\\", "\x00", "\ud800"):
        assert shop.recall(odd).lessons == shop.search(odd)


def test_chinese_about_something_else_finds_nothing(real_embedder, project):
    random, characters = Random(0), [chr(code) for code in range(0x4E00, 0x5600)]
    for _ in range(40):
        project.add("".join(random.sample(characters, 10)))
    for query in ("今天天气很好", "足球", "音乐", "蛋糕", "猫", "火车站"):
        assert project.search(query) == []


def test_the_exact_match_leads_and_no_reward_brings_in_an_unrelated_lesson(real_embedder, project):
    exact = project.add("Rotate refresh tokens on every use.")
    paraphrase = project.add("Issue a new refresh token each time the old one is exchanged.")
    unrelated = project.add("Water the office plants on Fridays.")
    practise(project, "office plants", unrelated, 20)
    practise(project, exact.content, unrelated, 5)
    for intent in (None, "refactor", "routine", "explore", "spec_strict"):
        assert ids(project.search(exact.content, threshold=0.5, intent=intent)) == [exact.id, paraphrase.id]
        assert project.recall("What is the capital of Peru?", intent=intent, exploration_rate=1).lessons == []
    assert ids(project.search("renew login credentials whenever they are used"))[0] in (exact.id, paraphrase.id)


def test_sections_and_domains_filter(project):
    web = project.add("Retry failed uploads.", domain="Web")
    jobs = project.add("Retry failed jobs.", domain="jobs", section="apis_to_use")
    plain = project.add("Retry failed mail.")
    assert ids(project.search("retry failed", section="apis_to_use")) == [jobs.id]
    assert ids(project.search("retry failed", domains=["web"])) == [web.id]
    assert ids(project.search("retry failed", blocked_domains=["web", "jobs"])) == [plain.id]
    assert project.search("retry failed", domains=["unknown"]) == []


@pytest.mark.parametrize("tokens", [1, 60, 200, 400])
@pytest.mark.parametrize("shape", [{"content": "retry {}" + "\nx" * 12}, {"content": "retry {}", "answer": "y"}])
def test_the_text_keeps_to_the_token_budget(project, tokens, shape):
    for number in range(60):
        project.add(**shape | {"content": shape["content"].format(number)})
    recalled = project.recall("retry", limit=100, tokens=tokens, threshold=0)
    assert estimate_tokens(recalled.text) <= tokens
    assert bool(recalled.lessons) == (tokens > 1)


def test_a_hit_explains_its_rank(project):
    lesson = project.add("Retry uploads on 503.")
    practise(project, "retry uploads", lesson)
    (hit,) = project.recall("retry uploads", intent="routine").lessons
    factors = hit.factors
    parts = factors.relevance + factors.learned + factors.exploration_bonus + factors.intent_boost
    assert factors.score == pytest.approx(parts, abs=1e-3)
    assert [part.split()[0] for part in hit.why.split(", ")] == ["meaning", "words", "feedback", "intent"]


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        (" ", {}, "empty"),
        (None, {}, "text"),
        ("x" * 200_001, {}, "200,000 characters"),
        ("x", {"limit": 0}, "top_k"),
        ("x", {"threshold": 2}, "threshold"),
        ("x", {"intent": "hurry"}, "refactor, routine"),
        ("x", {"domains": ["a"], "blocked_domains": ["b"]}, "not both"),
        ("x", {"session": ""}, "session"),
    ],
    ids=range(8),
)
def test_a_bad_search_is_refused(project, query, options, message):
    with pytest.raises(InputError, match=message):
        project.recall(query, **options)


def test_worktrees_and_subfolders_share_a_memory_and_namesakes_do_not(tmp_path, monkeypatch):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    def found_in(place):
        monkeypatch.chdir(tmp_path / place)
        with Project.open() as project:
            return len(project.search("migrations"))

    git("init", "one/api")
    git("init", "two/api")
    git("-C", "one/api", "commit", "--allow-empty", "-m", "Start")
    git("-C", "one/api", "worktree", "add", "../../tree")
    (tmp_path / "one/api/src").mkdir()
    monkeypatch.chdir(tmp_path / "one/api")
    with Project.open() as project:
        project.learn("Deploy", success=False, model=teaching("Run migrations first."))
    assert [found_in(place) for place in ("tree", "one/api/src", "two/api")] == [1, 1, 0]


def test_one_chinese_character_finds_the_lessons_that_hold_it(project):
    tax = project.add("退款时要退还税费。")
    project.add("上传失败时重试。")
    assert [hit.id for hit in project.search("税")] == [tax.id]
