"""`AceFramework`: a project whose playbook is also a JSON file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from afterwit.ace.playbook import Bullet, ContextPlaybook
from afterwit.core.errors import RunError
from afterwit.core.text import digest
from afterwit.exchange import Entry, bullets
from afterwit.exchange.entries import fitted_id
from afterwit.models import Model
from afterwit.project import Project
from afterwit.workflows.playbook.mirror import mirror, take_edits
from afterwit.workflows.workspace import Workspace


class AceFramework:
    """The file and `playbook` may be edited at any time: each method first takes in what has changed.

    `model` may be a `Model` object instead of a name. `settings` are those of `Project.open`.
    """

    def __init__(
        self,
        provider: str | None = None,
        api_key: str | None = None,
        model: str | Model | None = None,
        playbook_dir: str | PathLike[str] = "data/playbook",
        playbook_name: str = "playbook.json",
        temperature: float | None = None,
        max_tokens: int | None = None,
        **settings: Any,
    ) -> None:
        self.playbook_path = (Path(playbook_dir) / playbook_name).resolve()
        given = {
            "project": f"{self.playbook_path.stem[:80]}-{digest(str(self.playbook_path))[:8]}",
            "model": f"{provider}:{model}" if provider and isinstance(model, str) else model,
            "api_key": api_key,
            "temperature": temperature,
            "reply_tokens": max_tokens,
        }
        self._workspace = Workspace(None, given | settings)
        self.project = Project(self._workspace)
        self.playbook = ContextPlaybook()
        self._shown: list[Entry] = []
        self._sync(write=False)

    def generate(self, query: str, **settings: Any) -> str:
        self._sync(write=False)
        return self.project.ask(query, **settings).text

    def offline_adapt(
        self, training_data: Sequence[Mapping[str, Any]], epochs: int = 3, **options: Any
    ) -> dict[str, Any]:
        """Rows have a `query` and a `ground_truth`. `options` are those of `Project.train`."""
        options.setdefault("update_task", True)
        with self._saving():
            report = self.project.train(training_data, epochs=epochs, **options)
        if report.stopped:
            raise RunError(f"Training is unfinished. {report.stopped}")
        edits = report.edits
        return {
            "total_examples": len(training_data),
            "epochs": report.epochs,
            "bullets_added": edits["examples"] + edits["add"],
            "bullets_updated": edits["update"],
            "bullets_removed": edits["retire"] + edits["merge"],
        } | {name: report.to_dict()[name] for name in ("verdict", "test", "usage", "notes")}

    def online_adapt(
        self,
        query: str,
        ground_truth: str | None = None,
        execution_result: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> str:
        """Answer, then learn from the right answer or from `{"success": ..., "error": ...}`, if either is given."""
        if execution_result is not None:
            success = bool(execution_result.get("success", not execution_result.get("error")))
            comment = json.dumps(dict(execution_result), default=str)
            options = {"metric": lambda output, expected: (success, comment)} | options
        if ground_truth is None and "metric" not in options:
            return self.generate(query, **options)
        with self._saving():
            return self.project.adapt(query, ground_truth, **options).text

    def save_playbook(self, path: str | PathLike[str] | None = None) -> None:
        self._sync()
        if path is not None:
            self.playbook.save(path)

    def load_playbook(self, path: str | PathLike[str]) -> None:
        """Replace the playbook. `project.rollback()` undoes it."""
        self._sync(write=False)
        self.playbook = ContextPlaybook.load(path)
        self._sync()

    def get_playbook_stats(self) -> dict[str, Any]:
        self._sync(write=False)
        sizes = {name: len(members) for name, members in self.playbook.sections.items()}
        return {"total_bullets": len(self.playbook), "sections": len(sizes), "section_details": sizes}

    @contextmanager
    def _saving(self) -> Iterator[None]:
        self._sync(write=False)
        try:
            yield
        finally:
            self._sync()

    def _sync(self, *, write: bool = True) -> None:
        take_edits(self._workspace, self._shown, self.playbook.entries())
        self._shown = self.playbook.entries()  # taken in, even if the file then proves unreadable
        self._shown = mirror(self._workspace, self.playbook_path, create=write)
        held = {fitted_id(bullet.id): bullet for bullet in self.playbook}
        self.playbook.bullets = [Bullet(**bullets.to_bullet(entry)) for entry in self._shown]
        for position, fresh in enumerate(self.playbook.bullets):
            if old := held.get(fresh.id):  # the caller may still hold it, and edit it later
                vars(old).update(vars(fresh))
                self.playbook.bullets[position] = old
