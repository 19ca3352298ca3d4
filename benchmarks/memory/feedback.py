"""Whether search learns from feedback: one lesson per label, five shown per episode, default settings.

    python -m benchmarks.memory.feedback DATA [--set NAME] [--agents NAME ...]

Episodes come from the training rows, and the score is how often `Project.search` has the right lesson in its top three
on the test rows. With --tuning, the score comes from training rows that no episode used, and no test row is read.
"""

import argparse
import re
import sys
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np

from afterwit.embeddings import open_embedder
from afterwit.settings import Settings
from benchmarks.learning.scratch import scratch_project
from benchmarks.learning.tables import banking_rows, finer_rows, formula_rows

WRONG_SHARE = 0.2


def formula_names(data, part):
    """Each question, with the name of the formula that answers it."""
    part = "train_subset_500" if part == "train" else part
    lines = (data / "formula" / f"formula_{part}.jsonl").read_text(encoding="utf-8").splitlines()
    names = [re.search(r"Use formula (.*?) to answer", line)[1] for line in lines if line.strip()]
    return [(question, name) for (question, _), name in zip(formula_rows(data, part), names, strict=True)]


SETS = {
    "banking77": (
        banking_rows,
        "Route tickets about {topic} to the {label} queue.",
        (0, 10, 25, 50, 100, 200, 500, 1_000, 2_000),
    ),
    "finer_mce": (finer_rows, "Tag the {topic} as {label}.", (0, 10, 25, 50, 100, 200)),
    "formula": (formula_names, "Work it out with the formula for {label}.", (0, 10, 25, 50, 100, 200, 500)),
}


def picks(shown, right, random):
    """Applies the right lesson and succeeds, if it was shown. If not, it applies none and fails."""
    return (True, [right]) if right in shown else (False, [])


def top_hit(shown, right, random):
    return shown[:1] == [right], shown[:1]


def flipped(agent):
    """A fifth of its outcomes are reversed. A false success goes to a lesson that was shown."""

    def report(shown, right, random):
        success, applied = agent(shown, right, random)
        if random.random() >= WRONG_SHARE:
            return success, applied
        return not success, applied or random.sample(shown, min(1, len(shown)))

    return report


def misattributed(shown, right, random):
    """A fifth of its reports claim a success for a wrong lesson among those shown."""
    wrong = [lesson for lesson in shown if lesson != right]
    if wrong and random.random() < WRONG_SHARE:
        return True, [random.choice(wrong)]
    return picks(shown, right, random)


AGENTS = {
    "picks": picks,
    "picks-flipped": flipped(picks),
    "picks-misattributed": misattributed,
    "top-hit": top_hit,
    "top-hit-flipped": flipped(top_hit),
}


def curve(agent, template, points, train, test, seed, **settings):
    """The share of right lessons in the top three and the top one at each point, and the lessons retired."""
    random, rows, scores = Random(seed), cycle(train), []
    with scratch_project(**settings) as project:
        lessons = {
            label: project.add(template.format(topic=_topic(label), label=label)).id
            for label in sorted({label for _, label in train + test})
        }
        for episode in range(points[-1] + 1):
            if episode in points:
                found = [([hit.id for hit in project.search(text, limit=3)], lessons[label]) for text, label in test]
                scores.append([np.mean([right in hits[:top] for hits, right in found]) for top in (3, 1)])
            text, label = next(rows)
            recalled = project.recall(text, random=random)
            success, applied = agent([hit.id for hit in recalled.lessons], lessons[label], random)
            project.record(recalled.id, success=success, applied=applied)
        return scores, project.lessons(status="retired")


def _topic(label):
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label).lower().rstrip("?")


def embed_each_text_once(name):
    """The same rows are scored at every point. A text's vector never varies, so this only saves time."""
    embedder = open_embedder(name)
    embed = embedder.embed
    one = cache(lambda text: embed([text])[0])
    embedder.embed = lambda texts: np.stack([one(text) for text in texts])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", choices=SETS, default="banking77")
    parser.add_argument("--agents", nargs="+", choices=AGENTS, default=list(AGENTS))
    parser.add_argument("--at", nargs="+", type=int, help="score after these numbers of episodes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--embedder", default=Settings.embedder)
    parser.add_argument("--threshold", type=float, default=Settings.threshold)
    parser.add_argument("--tuning", action="store_true")
    given = parser.parse_args()

    read, template, points = SETS[given.set]
    points, train = sorted(set(given.at or points)), read(given.data, "train")
    Random(given.seed).shuffle(train)
    if given.tuning:
        held = min(1_000, len(train) // 3)
        train, test = train[:-held], train[-held:]
    else:
        test = read(given.data, "test")
    embed_each_text_once(given.embedder)
    settings = {"embedder": given.embedder, "threshold": given.threshold}

    print(f"| Agent | {' | '.join(f'{point:,}' for point in points)} | Top one, first and last | Retired |")
    print("|---" * (len(points) + 3) + "|")
    for name in given.agents:
        scores, retired = curve(AGENTS[name], template, points, train, test, given.seed, **settings)
        cells = " | ".join(f"{100 * three:.1f}" for three, _ in scores)
        print(f"| {name} | {cells} | {100 * scores[0][1]:.1f}, {100 * scores[-1][1]:.1f} | {len(retired)} |")
        for lesson in retired:
            print(f"  retired: {lesson.content} {lesson.reason}", file=sys.stderr)


if __name__ == "__main__":
    main()
