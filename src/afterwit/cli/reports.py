"""The reports of `train` and `eval`, in words."""

from collections.abc import Iterable
from textwrap import indent
from typing import TYPE_CHECKING

from afterwit.cli.batches import usage_line
from afterwit.cli.output import table
from afterwit.core.text import count

if TYPE_CHECKING:
    from afterwit.learning.report import Scores
    from afterwit.stats import Estimate
    from afterwit.workflows.training.answer import Evaluation
    from afterwit.workflows.training.train import TrainingReport

REFUSALS_SHOWN = 3


def training(report: "TrainingReport") -> str:
    from afterwit.learning.report import VERDICTS

    rows, test = report.rows, report.test
    head = (
        f"Rows: {rows['learn']:,} to learn from, {rows['held_out']:,} held out, {rows['test']:,} to test."
        f" Metric: {report.task.metric}."
    )
    blocks = [head]
    verdict = VERDICTS[report.verdict]
    if test:
        blocks.append(_scores([_line("Before", test.before), _line("After", test.after.score)], test.after))
        gain = f"{100 * test.gain.mean:+.1f} points ({100 * test.gain.low:+.1f} to {100 * test.gain.high:+.1f})"
        verdict += f"\n{gain}: {count(test.fixed, 'row')} fixed, {test.broken:,} broken." + _caveats(test.after)
    blocks += [verdict, _mistakes(test.after) if test else "", _playbook(report)]
    return _joined([*blocks, "\n".join([usage_line(report.usage), *_notes(report.notes)])])


def evaluation(result: "Evaluation") -> str:
    scores = result.scores
    head = f"Version {result.version} on {count(scores.score.count, 'row')}. Metric: {result.metric}."
    tail = "\n".join([usage_line(result.usage), *_notes(result.notes)])
    return _joined(
        [
            head,
            _scores([_line("Score", scores.score)], scores),
            _caveats(scores).strip(),
            _mistakes(scores),
            tail,
        ]
    )


def _line(name: str, estimate: "Estimate") -> tuple[str, str, str]:
    return name, f"{estimate.mean:.1%}", f"95% interval {estimate.low:.0%} to {estimate.high:.0%}"


def _scores(lines: list[tuple[str, str, str]], scores: "Scores") -> str:
    baselines = {"Nearest example": scores.nearest_example, "Commonest answer": scores.commonest_answer}
    lines += [(name, f"{score:.1%}", "no model") for name, score in baselines.items() if score is not None]
    return indent(table(lines), "  ")


def _caveats(scores: "Scores") -> str:
    text = ""
    if scores.from_examples:
        text += (
            f"\n{count(scores.from_examples, 'answer')} came from the examples and not the model."
            f" Its own answers score {scores.model_alone:.1%}."
        )
    if scores.nearest_example is not None and scores.nearest_example >= scores.score.mean > 0:
        text += "\nCopying the nearest example does as well on these rows, so the model adds nothing to it."
    if scores.errors:
        text += f"\n{count(scores.errors, 'row')} met an error; the scores are over the other {scores.score.count:,}."
    return text


def _mistakes(scores: "Scores") -> str:
    rows = [
        (
            f"{m.count}x",
            m.answered,
            "" if m.expected is None else f"should be {m.expected}",
            m.comment or m.input,
        )
        for m in scores.mistakes
    ]
    return "Commonest remaining mistakes:\n" + indent(table(rows), "  ") if rows else ""


def _playbook(report: "TrainingReport") -> str:
    names = {
        "examples": "examples",
        "add": "rules added",
        "update": "updated",
        "merge": "merged",
        "retire": "retired",
    }
    made = ", ".join(f"{number:,} {names[kind]}" for kind, number in report.edits.items() if number)
    lines = [f"Playbook version {report.version} is live" + (f": {made}." if made else ".")]
    if report.held_out:
        lines.append(
            f"Held-out mean: {report.held_out.candidate:.1%} on {count(report.held_out.rows, 'row')}, no fall."
        )
    if report.rejected:
        lines.append(f"Refused {count(len(report.rejected), 'edit')}, such as:")
        lines += [f"  {item.edit[:120]} ({item.reason})" for item in report.rejected[-REFUSALS_SHOWN:]]
    return "\n".join(lines)


def _notes(notes: Iterable[str]) -> list[str]:
    return [f"Note: {note}" for note in notes]


def _joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
