"""The public data sets, as pairs of input and right answer."""

import csv
import json


def banking_rows(data, part):
    with (data / "banking77" / f"{part}.csv").open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["category"]) for row in csv.DictReader(file)]


def finer_rows(data, part):
    return [(row["question"], row["target"]) for row in _json_lines(data / "finer_mce" / f"{part}.jsonl")]


def formula_rows(data, part):
    """As in the ACE paper's loader, the formula's name and definition are cut, and only the question is asked."""
    rows = _json_lines(data / "formula" / f"formula_{part}.jsonl")
    return [(_question(row["context"]), row["target"]) for row in rows]


def _question(context):
    question = context.split("Question: ", 1)[-1].partition(". Answer:")[0].strip()
    return question[1:-1] if question.startswith('"') and question.endswith('"') else question


def _json_lines(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]
