"""The method of `Project` that reads a repository."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from afterwit.project.opening import Opened
from afterwit.project.twins import blocking

if TYPE_CHECKING:
    from afterwit.bootstrap.plan import Mode, Thoroughness
    from afterwit.learning.scoring import Progress
    from afterwit.workflows.forecast import Approve
    from afterwit.workflows.repository.bootstrap import BootstrapReport


class Bootstrapping(Opened):
    async def abootstrap(
        self,
        repo_path: str | PathLike[str] | None = None,
        *,
        mode: "Mode" = "hybrid",
        thoroughness: "Thoroughness" = "medium",
        commit_limit: int | None = None,
        days_back: int | None = None,
        max_files: int | None = None,
        max_bytes: int | None = None,
        max_lessons: int | None = None,
        source_tokens: int | None = None,
        merge: bool = True,
        use_model: bool = True,
        dry_run: bool = False,
        progress: "Progress | None" = None,
        approve: "Approve | None" = None,
        **settings: Any,
    ) -> "BootstrapReport":
        """Add the lessons that a repository states: by default, the one around the working directory.

        A limit that is given replaces that of the `thoroughness`. A model reads too, if one is configured.
        Without `merge`, every other lesson that is not pinned retires. It all goes live as one version.
        """
        # Only this method needs the parsers, so opening a project does not load them.
        from afterwit.bootstrap.plan import plan
        from afterwit.workflows.repository.bootstrap import bootstrap
        from afterwit.workflows.runs import Run

        planned = plan(
            mode,
            thoroughness,
            commit_limit=commit_limit,
            days_back=days_back,
            max_files=max_files,
            max_bytes=max_bytes,
            max_lessons=max_lessons,
            source_tokens=source_tokens,
        )
        path = None if repo_path is None else Path(repo_path)
        async with Run(self._workspace, settings, progress, approve) as run:
            return await bootstrap(run, path, planned, merge=merge, use_model=use_model, dry_run=dry_run)

    bootstrap = blocking(abootstrap)
