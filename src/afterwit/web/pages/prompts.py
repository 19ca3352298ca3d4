"""Prompts and experiments."""

from typing import Literal

from fastapi import Response

from afterwit.web.pages.frame import changed, new_router, show
from afterwit.web.viewer import Viewing
from afterwit.workflows.views import effects, leafing

router = new_router()
ATTEMPTS_SHOWN = 20


@router.get("/prompts")
def prompts(viewer: Viewing) -> Response:
    return show(viewer, "prompts", prompts=viewer.project.prompts())


@router.get("/prompt")
def prompt(viewer: Viewing, slug: str, old: int | None = None, new: int | None = None) -> Response:
    project = viewer.project
    history = project.prompt_history(slug)
    after = history[-1] if new is None else project.prompt(slug, new)
    return show(
        viewer,
        "prompt",
        prompt=next(each for each in project.prompts() if each.slug == slug),
        history=history[::-1],
        old=project.prompt(slug, (after.parent or after.number) if old is None else old),
        new=after,
        attempts=project.attempts(slug)[::-1][:ATTEMPTS_SHOWN],
        experiments=[each for each in project.experiments() if each.prompt == slug],
    )


@router.post("/prompt/promote")
def promote(viewer: Viewing, slug: str, version: int) -> Response:
    viewer.project.promote_prompt(slug, version)
    return changed(viewer, "promote_prompt", f"{slug} v{version}", "prompt", slug=slug)


@router.post("/prompt/rollback")
def rollback(viewer: Viewing, slug: str) -> Response:
    live = viewer.project.rollback_prompt(slug)
    return changed(viewer, "rollback_prompt", f"{slug} v{live.number}", "prompt", slug=slug)


@router.get("/experiments")
def experiments(viewer: Viewing) -> Response:
    return show(viewer, "experiments", experiments=viewer.project.experiments())


@router.get("/experiments/{key}")
def experiment(viewer: Viewing, key: str) -> Response:
    effect = effects.effect(viewer.workspace, key)
    slug, sides = effect.experiment.prompt, (effect.experiment.baseline, effect.experiment.candidate)
    if slug:
        return show(viewer, "experiment", effect=effect, texts=[viewer.project.prompt(slug, n).text for n in sides])
    return show(viewer, "experiment", effect=effect, contrast=leafing.contrast(viewer.workspace, *sides, 1))


@router.post("/experiments/{key}/{action}")
def steer(viewer: Viewing, key: str, action: Literal["pause", "resume", "conclude", "approve"]) -> Response:
    getattr(viewer.project, method := f"{action}_experiment")(key)
    return changed(viewer, method, key, "experiments", key)
