"""A run's report as one HTML file, which loads nothing and runs no script."""

from typing import Any

from markupsafe import Markup

from afterwit.web.templating import STATIC, templates
from afterwit.workflows.prompts.optimize import Optimized
from afterwit.workflows.training import diary
from afterwit.workflows.training.train import TrainingReport


def training(report: TrainingReport, project: str) -> str:
    return _rendered("training_report", project=project, figures=diary.figures_of(report), words=diary.words_of(report))


def optimization(report: Optimized, old: str, new: str | None) -> str:
    """`old` is the baseline's text, and `new` the best candidate's."""
    return _rendered("optimization_report", report=report, old=old, new=new)


def _rendered(name: str, **values: Any) -> str:
    styles = Markup("".join(sheet.read_text(encoding="utf-8") for sheet in sorted(STATIC.glob("*.css"))))
    return templates.get_template(f"web/templates/{name}.html").render(values, styles=styles)
