"""A project's metrics. Feedback holds scores from 0 to 1, so a range cannot change once it has been used."""

from dataclasses import asdict

from afterwit.core.errors import InputError, NotFoundError
from afterwit.experiments import Metric
from afterwit.experiments.metrics import BUILT_IN
from afterwit.store import Transaction, experiments
from afterwit.workflows.workspace import Workspace


def known(tx: Transaction) -> dict[str, Metric]:
    return BUILT_IN | {name: Metric(**fields) for name, fields in experiments.declared_metrics(tx).items()}


def use(tx: Transaction, name: str) -> Metric:
    metric = known(tx).get(name)
    if metric is None:
        raise NotFoundError(
            f"This project has no metric '{name}'. Declare it: afterwit experiment metric {name} --range LOW HIGH"
        )
    experiments.declare_metric(tx, asdict(metric))
    return metric


def listed(workspace: Workspace) -> list[Metric]:
    with workspace.store.read() as tx:
        return list(known(tx).values())


def declare(workspace: Workspace, metric: Metric) -> Metric:
    with workspace.store.write() as tx:
        experiments.declare_metric(tx, asdict(Metric() if metric.name == Metric().name else metric))
        held = known(tx)[metric.name]
    if held != metric:
        raise InputError(
            f"The metric {held.name} is fixed as {held.low:g} to {held.high:g}, {held.direction}. Use a new name."
        )
    return held
