"""What is derived from the store is only a shortcut: it may be damaged, stale, or made by another embedder."""

import json
import shutil
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterwit import NotFoundError, Project
from afterwit.downloads import model_folder
from afterwit.embeddings import open_embedder
from afterwit.recall import experience
from afterwit.recall.experience import Experience, Observation
from afterwit.store import feedback
from afterwit.workflows.memory.search import DRAIN_SUFFIX
from tests.memory.scenes import files_holding, ids, practise

DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "other JSON": lambda data: b"[1]\n",
    "one bit": lambda data: data[:-200] + bytes([data[-200] ^ 64]) + data[-199:],
    "zeroed": lambda data: data[:1024] + bytes(len(data) - 1024),
}


def found(query="retry uploads", **options):
    with Project.open("test", **options) as project:
        return project.search(query)


@pytest.fixture
def lesson(home):
    with Project.open("test") as project:
        project.add("Retry uploads.")
        practise(project, "retry uploads", added := project.add("Retry uploads with some jitter."))
    assert found()[0].id == added.id
    return added


@pytest.mark.parametrize("part", ["lessons", "experience"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_snapshot_is_made_again(home, lesson, part, damage):
    before, (path,) = found(), home.rglob(f"{part}.snapshot")
    path.write_bytes(broken := DAMAGE[damage](path.read_bytes()))
    assert found() == before
    assert path.read_bytes() != broken


@pytest.mark.parametrize("change", ["retire", "erase", "new store"])
def test_a_stale_snapshot_brings_nothing_back(home, lesson, change):
    old = {path: path.read_bytes() for path in home.rglob("*.snapshot")}
    if change == "new store":
        for path in home.glob("afterwit.db*"):
            path.unlink()
    with Project.open("test") as project:
        project.add("Log uploads."), project.add("Scan uploads.")
        if change != "new store":
            getattr(project, change)(lesson=lesson.id)
    for path, data in old.items():
        path.write_bytes(data)
    assert len(hits := found("uploads")) >= 2
    assert lesson.id not in ids(hits)


@pytest.mark.parametrize("content", [b"", b'{"input": "quokka', b'["quokka"]', b'{"served": [], "quokka": 1}', b"\xff"])
def test_a_damaged_spool_file_holds_up_no_other_and_is_erased_too(home, lesson, project, content):
    episode = project.recall("retry uploads").id
    (spool,) = home.rglob("spool")
    (spool / "broken.json").write_bytes(content)
    (spool / ".killed.json.1234.tmp").write_bytes(b"quokka")
    assert project.record(episode, success=True).tiers
    project.erase(episode=episode)
    assert files_holding(home, "quokka") == []


def test_a_cold_search_imports_neither_sqlalchemy_nor_pydantic(real_embedder, lesson):
    script = (
        "import sys; from afterwit.cli.app import run;"
        "run(['search', 'retry uploads', '--json', '--project', 'test', '--expand-neighbors']);"
        "print({'sqlalchemy', 'pydantic', 'huggingface_hub'} & set(sys.modules))"
    )
    while True:
        ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
        reply, imported = ran.stdout.splitlines()
        if not (reply := json.loads(reply))["retrieval_id"].endswith(DRAIN_SUFFIX):
            break
    assert (reply["similar_patterns"][0]["id"], imported) == (lesson.id, "set()")
    with Project.open("test") as project:
        assert lesson.id in project.record(reply["retrieval_id"], success=True).tiers


def test_a_change_of_embedder_is_followed_at_once_and_keeps_what_was_learned(lesson, project, monkeypatch):
    paraphrase = "try sending the file again"
    assert project.search(paraphrase) == []
    monkeypatch.delenv("AFTERWIT_EMBEDDER")
    assert project.search(paraphrase)
    assert project.search("retry uploads")[0].factors.learned > 0.3
    assert found(paraphrase, embedder="words") == []
    assert found(paraphrase) == project.search(paraphrase)


def test_another_model_in_the_same_folder_is_another_embedder(tmp_path):
    files = ["tokenizer.json", "onnx/model_quantized.onnx"]
    (tmp_path / "onnx").mkdir()
    for name in files:
        shutil.copy(model_folder("Xenova/all-MiniLM-L6-v2", files) / name, tmp_path / name)
    first = open_embedder.__wrapped__(str(tmp_path))
    assert first.embed(["text"]).shape == (1, 384)
    assert open_embedder.__wrapped__(str(tmp_path)).name == first.name
    (tmp_path / files[1]).write_bytes(b"other weights")
    assert open_embedder.__wrapped__(str(tmp_path)).name != first.name


WORDS = ["retry uploads", "retry jobs", "log uploads"]
ACTIONS = "recall recall record record vote learn add retire restore erase-episode erase-lesson reopen".split()


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 5), st.booleans()), min_size=6, max_size=14))
def test_what_was_kept_up_step_by_step_equals_a_rebuild(actions):
    def view(project):
        hits = [project.search(query, limit=50, threshold=0, intent="routine") for query in WORDS]
        return [
            {hit.id: (hit.content, hit.credit, pytest.approx(hit.factors.score, abs=1e-3)) for hit in h} for h in hits
        ]

    def credit(tx):
        return {key: each for key, each in feedback.credit(tx).items() if each != type(each)()}

    with TemporaryDirectory() as home:
        project = Project.open("test", home=home, embedder="words")
        lessons = [project.add(text).id for text in WORDS]
        episodes = [project.recall(text, session="s").id for text in WORDS[:2]]
        for action, number, good in actions:
            lesson, episode, text = lessons[number % len(lessons)], episodes[number % len(episodes)], WORDS[number % 3]
            try:
                match action:
                    case "recall":
                        episodes.append(project.recall(text, session="s", explore=False).id)
                    case "record":
                        project.record(episode, success=good, applied=[lesson])
                    case "vote":
                        project.record(episode, **{"helpful" if good else "harmful": [lesson]})
                    case "learn":
                        project.learn(text, success=good, session="s")
                    case "add":
                        lessons.append(project.add(f"{text} {number}").id)
                    case "retire" | "restore":
                        getattr(project, action)(lesson)
                    case "reopen":
                        project.close()
                        project = Project.open("test", home=home, embedder="words")
                    case _:
                        project.erase(**{"episode": episode} if action == "erase-episode" else {"lesson": lesson})
            except NotFoundError:
                continue
            project.search(text)
        kept_up = view(project)
        with project._workspace.store.write() as tx:
            counted = credit(tx)
            feedback.recount(tx)
            assert credit(tx) == counted
        project._workspace.live.forget()
        assert view(project) == kept_up
        project.close()


@given(
    st.lists(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(1, 9)), unique_by=lambda x: x[0]), max_size=8)
)
def test_experience_keeps_the_latest_episodes_and_never_changes_an_earlier_copy(batches):
    def observed(key, mark):
        return Observation(key, np.full(2, mark, np.float32), {f"lesson {mark}": "n_warm_pos"})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experience, "MOST_EPISODES", 4)
        held, latest, copies = Experience(), {}, []
        for batch in batches:
            held = held.with_observations([observed(*pair) for pair in batch])
            latest = {key: mark for key, mark in latest.items() if key not in dict(batch)} | dict(batch)
            branch = held.with_observations([observed("branch", 0)]) if len(batch) == 2 else held
            copies += [(each, each.vectors.tolist()) for each in (held, branch)]
        rebuilt = Experience().with_observations([observed(*pair) for pair in latest.items()])
    for name in ("episodes", "vectors", "entries"):
        assert getattr(held, name).tolist() == getattr(rebuilt, name).tolist()
    assert all(each.vectors.tolist() == was for each, was in copies)
