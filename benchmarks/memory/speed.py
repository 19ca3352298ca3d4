"""The time and memory of search and feedback, at 10,000 lessons beside chromadb, and as a project grows. Linux only.

    python -m benchmarks.memory.speed peer --chroma PYTHON
    python -m benchmarks.memory.speed growth

PYTHON is the interpreter of an environment with chromadb and tokenizers 0.23.3.
"""

import argparse
import json
import os
import platform
import subprocess
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import numpy as np

from afterwit import Project
from afterwit.downloads import model_folder
from afterwit.embeddings import open_embedder
from afterwit.settings import Settings
from benchmarks.memory import corpus
from benchmarks.memory.timing import afterwit, environment, process, seconds

MODEL = Settings.embedder
CHROMA_SIDE = Path(__file__).with_name("chroma_side.py")
LESSONS = 10_000
SIZES = ((10_000, 0), (100_000, 0), (10_000, 10_000), (10_000, 100_000), (100_000, 100_000))
WARM_ROUNDS, ROUND_QUERIES, COLD_ROUNDS = 15, 20, 9


def peer(folder, python):
    texts, queries, home = corpus.lessons(LESSONS), corpus.queries(1), folder / "home"
    variables = environment(folder, HOME=str(folder))
    weights = stock_chroma(folder, texts)
    print(f"chromadb {process([python, CHROMA_SIDE, 'build', folder], variables)[2].strip()}")
    serve = [python, CHROMA_SIDE, "serve", folder, weights]
    with (
        Project.open(corpus.NAME, home=home, embedder=MODEL) as project,
        subprocess.Popen(serve, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as chroma,
    ):
        corpus.add_lessons(project, texts, folder)
        print(f"The first search, which embeds every lesson: {seconds(project.search, next(queries)):.0f} s")

        def ours(query):
            assert len(project.search(query)) == 5

        def theirs(embedder, batch):
            print(json.dumps([embedder, batch]), file=chroma.stdin, flush=True)
            return json.loads(chroma.stdout.readline())

        warm = {
            "Afterwit": lambda batch: [seconds(ours, query) for query in batch],
            "chromadb, its embedder kept loaded": lambda batch: theirs("own", batch),
            "chromadb, given our embedder": lambda batch: theirs("ours", batch),
        }
        times = interleaved(warm, WARM_ROUNDS, lambda: list(islice(queries, ROUND_QUERIES)))
    print("\n| Warm | Median ms | 95th percentile | Afterwit's share |")
    for name, rounds in times.items():
        each = [1000 * took for batch in rounds for took in batch]
        share = median(median(a) / median(b) for a, b in zip(times["Afterwit"], rounds, strict=True))
        print(f"| {name} | {median(each):.1f} | {quantiles(each, n=20)[-1]:.1f} | {share:.2f} |")

    cold = {
        "Afterwit": lambda query: afterwit(home, MODEL, "search", query),
        "chromadb": lambda query: process([python, CHROMA_SIDE, "cold", folder, query], variables),
    }
    runs = interleaved(cold, COLD_ROUNDS, queries.__next__)
    assert all(run[2]["count"] == 5 for run in runs["Afterwit"])
    print("\n| Cold | Median s | Peak MiB | Afterwit's share |")
    for name, rounds in runs.items():
        share = median(a[0] / b[0] for a, b in zip(runs["Afterwit"], rounds, strict=True))
        print(f"| {name} | {median(run[0] for run in rounds):.2f} | {rounds[-1][1]:.0f} | {share:.2f} |")


def stock_chroma(folder, texts):
    """Its model cache gets the fp32 export, and its collection gets ready vectors. Returns the int8 weights."""
    model = model_folder(MODEL, ["tokenizer.json", "onnx/model.onnx", "onnx/model_quantized.onnx"])
    (cache := folder / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx").mkdir(parents=True)
    (cache / "model.onnx").symlink_to(model / "onnx/model.onnx")
    (cache / "tokenizer.json").symlink_to(model / "tokenizer.json")
    for unread in ("config.json", "special_tokens_map.json", "tokenizer_config.json", "vocab.txt"):
        (cache / unread).touch()  # it would download its own copy if one were missing
    (folder / "texts.json").write_text(json.dumps(texts), encoding="utf-8")
    np.save(folder / "vectors.npy", open_embedder(MODEL).embed(texts))
    return model / "onnx/model_quantized.onnx"


def interleaved(sides, rounds, draw):
    """Each round gives every side the same input, in a shuffled order. The first only warms up."""
    results, random = {name: [] for name in sides}, Random(0)
    for _ in range(rounds + 1):
        given = draw()
        for name in random.sample(list(sides), len(sides)):
            results[name].append(sides[name](given))
    return {name: values[1:] for name, values in results.items()}


def growth(folder):
    """With the `words` embedder, whose vectors are a third longer and take no time to make."""
    columns = {size: _measures(folder / "home", *size) for size in SIZES}
    print(f"| Lessons / episodes | {' | '.join(f'{lessons:,} / {episodes:,}' for lessons, episodes in SIZES)} |")
    for name in columns[SIZES[0]]:
        print(f"| {name} | {' | '.join(f'{column[name]:,.1f}' for column in columns.values())} |")


def _measures(root, lessons, episodes):
    home, queries = root / f"{lessons}-{episodes}", corpus.queries(1)
    with Project.open(corpus.NAME, home=home, embedder="words") as project:
        corpus.add_lessons(project, corpus.lessons(lessons), home)
        corpus.add_episodes(home, [lesson.id for lesson in project.lessons()], episodes)
    built, built_memory, _ = afterwit(home, "words", "search", next(queries))
    cold = [afterwit(home, "words", "search", next(queries)) for _ in range(3)]
    report = ("learn", "--task", "A task", "--success", "--retrieval-id")
    learned = [afterwit(home, "words", *report, run[2]["retrieval_id"])[0] for run in cold]
    with Project.open(corpus.NAME, home=home, embedder="words") as project:

        def recall_and_record(query):
            recalled = project.recall(query)
            project.record(recalled.id, success=True, applied=[recalled.lessons[0].id])

        def recall_and_learn(query):
            project.learn(query, success=True, output="Done.", episode=project.recall(query).id)

        def add_and_search(query):
            assert project.add(query).id == project.search(query)[0].id

        warm = {
            "`search`, ms": project.search,
            "`recall` and `record`, ms": recall_and_record,
            "`recall` and `learn` with no model, ms": recall_and_learn,
            "`add` then `search`, ms": add_and_search,
        }
        times = {name: 1000 * median(seconds(work, next(queries)) for _ in range(21)) for name, work in warm.items()}
        erased = seconds(lambda: project.erase(episode=cold[0][2]["retrieval_id"]))
    return times | {
        "Cold `afterwit search`, ms": 1000 * median(run[0] for run in cold),
        "Its peak MiB": cold[-1][1],
        "Cold `afterwit learn`, ms": 1000 * median(learned),
        "Building the index, s": built,
        "Peak MiB while building": built_memory,
        "`erase`, s": erased,
        "Store, MiB": (home / "afterwit.db").stat().st_size / 2**20,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("peer").add_argument("--chroma", metavar="PYTHON", required=True)
    parts.add_parser("growth")
    given = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("AFTERWIT_")]:
        del os.environ[name]
    with TemporaryDirectory() as folder:
        if given.part == "peer":
            peer(Path(folder), given.chroma)
        else:
            growth(Path(folder))
    print(f"\nPython {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
