"""The ACE paper's Formula task on one model: no playbook, Afterwit, and the paper's procedure.

    python -m benchmarks.learning.formula DATA --model PROVIDER:NAME --dry-run

DATA holds formula/formula_{train_subset_500,val_subset_300,test}.jsonl. The limits are for all three arms together.
"""

import argparse
import asyncio
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from afterwit import AfterwitError, InputError, RunError
from afterwit.models import Client, Limits, Meter, Tokens, charge, open_model
from afterwit.stats import estimate, estimate_gain
from afterwit.workflows.forecast import Forecast
from benchmarks.learning import paper
from benchmarks.learning.printing import interval, progress
from benchmarks.learning.scratch import scratch_project
from benchmarks.learning.tables import formula_rows

INSTRUCTIONS = (
    "Solve the finance question. The answer is a bare number, rounded to two decimals if it has more."
    " Write amounts in full: 3 million is 3000000.0."
)


class Metered:
    """Puts a project's calls on the meter that all the arms share."""

    def __init__(self, model, meter):
        self._model = model
        self._meter = meter

    def __getattr__(self, name):
        return getattr(self._model, name)

    async def complete(self, request):
        return await self._meter.attempt(self._model, request)


class ForecastMadeError(Exception):
    """Stops a run before its first call."""


@dataclass(frozen=True)
class Arms:
    """Each arm gives the paper's score for every test row, in order."""

    model: object
    meter: Meter
    train: list
    validation: list
    test: list

    async def no_playbook(self):
        return await self._procedure().scores((), self.test)

    async def papers_procedure(self):
        procedure = self._procedure()
        return await procedure.scores(await procedure.learn(self.train, self.validation, progress), self.test)

    async def afterwit(self):
        with self._project() as project:
            report = await self._training(project, progress=progress)
            if report.stopped:
                raise RunError(report.stopped)
            # The report's metric allows for rounding, so the test rows are answered again for the paper's.
            made = await project.apredict([{"input": question} for question, _ in self.test], input="input")
        for error in (row.get("prediction_error") for row in made.rows):
            if error and not error.startswith("UnusableReplyError"):
                raise RunError(error)
        pairs = zip(made.rows, self.test, strict=True)
        return [float(paper.is_right(row[made.column], expected)) for row, (_, expected) in pairs]

    async def forecasts(self):
        """Calls, tokens and dollars for each arm."""

        def stop(forecast):
            raise ForecastMadeError(forecast)

        with self._project() as project:
            try:
                await self._training(project, approve=stop)
            except ForecastMadeError as made:
                (ours,) = made.args
        again = 1 + len(self.test) / ours.calls
        return {
            "No playbook": self._priced(paper.workload(0, 0, len(self.test))),
            "Afterwit": (round(again * ours.calls), round(again * ours.tokens), again * ours.cost),
            "The paper's procedure": self._priced(paper.workload(*map(len, (self.train, self.validation, self.test)))),
        }

    def _priced(self, workload):
        parts = [(calls, calls * tokens.total, calls * charge(self.model, tokens)) for calls, tokens in workload]
        return tuple(map(sum, zip(*parts, strict=True)))

    def _procedure(self):
        return paper.Procedure(Client(self.model, self.meter), INSTRUCTIONS)

    def _project(self):
        limits = {f"max_{name}": most for name, most in asdict(self.meter.limits).items()}
        return scratch_project(model=Metered(self.model, self.meter), **limits)

    def _training(self, project, **options):
        return project.atrain(self.train, test=self.test, instructions=INSTRUCTIONS, metric="numeric", **options)


async def show_forecast(arms):
    forecasts = await arms.forecasts()
    calls, tokens, cost = map(sum, zip(*forecasts.values(), strict=True))
    known = not arms.model.paid or arms.model.price(Tokens(input=1)) is not None
    print(f"Likely use{'' if known else ', at an assumed price'}. A model that thinks first will use more.\n")
    print("| Arm | Calls | Tokens | Cost |\n|---|---|---|---|")
    for name, likely in (forecasts | {"All": (calls, tokens, cost)}).items():
        print("| {} | {:,} | {:,} | ${:,.2f} |".format(name, *likely))
    return Forecast(calls, tokens, cost, arms.model.paid, known, arms.meter.limits)


def agreed_limits(forecast, chosen, yes):
    """A limit that the user chose stands. A default one is raised only with --yes."""
    needed = {name: getattr(forecast.needed, name) for name in forecast.over if name not in chosen}
    if needed and not yes:
        flags = " ".join(f"--max-{name} {most}" for name, most in needed.items())
        raise InputError(f"Nothing was called: that is above the default limits. Pass --yes, or {flags}.")
    return Limits(**chosen, **needed)


async def show_results(arms):
    """The cheapest arm goes first, and each is printed as it ends, so a stop loses only the arm in hand."""
    order = {"No playbook": arms.no_playbook, "Afterwit": arms.afterwit, "The paper's procedure": arms.papers_procedure}
    print("\n| Arm | Accuracy | Gain in points | Calls | Tokens | Cost |\n|---|---|---|---|---|---|")
    baseline = None
    for name, arm in order.items():
        before = arms.meter.usage
        try:
            scores = await arm()
        except RunError:
            print(f"| {name} | unfinished | | {_used(before, arms.meter.usage)} |")
            raise
        gain = baseline and estimate_gain(scores, baseline)
        points = f"{100 * gain.mean:+.1f} ({100 * gain.low:+.0f} to {100 * gain.high:+.0f})" if gain else ""
        print(f"| {name} | {interval(estimate(scores))} | {points} | {_used(before, arms.meter.usage)} |", flush=True)
        baseline = baseline or scores


def _used(before, after):
    cost = "unknown" if after.cost is None else f"${after.cost - before.cost:,.4f}"
    return f"{after.calls - before.calls:,} | {after.tokens - before.tokens:,} | {cost}"


async def run(arguments):
    chosen = {name: most for name in asdict(Limits()) if (most := getattr(arguments, f"max_{name}")) is not None}
    rows = [formula_rows(arguments.data, part) for part in ("train_subset_500", "val_subset_300", "test")]
    model = open_model(arguments.model, base_url=arguments.base_url, temperature=arguments.temperature)
    arms = Arms(model, Meter(Limits(**chosen)), *rows)
    try:
        forecast = await show_forecast(arms)
        if not arguments.dry_run:
            arms.meter.limits = agreed_limits(forecast, chosen, arguments.yes)
            await show_results(arms)
    finally:
        await model.aclose()


def main(command=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", required=True, help="it plays every role in every arm")
    parser.add_argument("--base-url", help="the address of any Chat Completions server")
    parser.add_argument("--temperature", type=float, help="sent only if set; the paper's code uses 0")
    for name, most in asdict(Limits()).items():
        parser.add_argument(f"--max-{name}", type=type(most), metavar="N", help=f"default: {most:,}")
    parser.add_argument("--yes", action="store_true", help="raise default limits to twice the likely use if need be")
    parser.add_argument("--dry-run", action="store_true", help="show the likely use, and call nothing")
    try:
        asyncio.run(run(parser.parse_args(command)))
    except (AfterwitError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
