"""`Project`, with each method sent to the server, run on this machine's copy, or both."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn

from afterwit import settings as known
from afterwit.client.server import RefusedError
from afterwit.core import anchors
from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson
from afterwit.impact.report import Impact
from afterwit.kernel.quotas import Account, QuotaStore
from afterwit.project.project import Project
from afterwit.project.remote import outgoing
from afterwit.project.remote.connected import Connected
from afterwit.project.remote.memory import RemoteMemory
from afterwit.project.remote.operations import OPERATIONS, Operation
from afterwit.project.remote.running import RemoteRunning, on_bench, on_copy, renumbered
from afterwit.project.twins import awaitable, blocking
from afterwit.settings import SHARED
from afterwit.workflows.playbook import anchoring
from afterwit.workflows.playbook.transfer import Imported

ON_COPY = ("evaluate", "predict", "ask")
ON_BENCH = ("train", "adapt", "bootstrap")
AS_THEY_ARE = ("open", "on", "name", "doctor", "learn", "learn_traces", "import_file", "export_to", "backfill")
"""They ask nothing of the store, but through methods that are replaced here."""
OPERATORS = ("background_model", "daily_tokens", "daily_cost", "org_daily_tokens", "org_daily_cost")


@dataclass(frozen=True, slots=True)
class _Quotas:
    project: Connected

    def reserve(self, account: Account, amount: int, limit: int) -> tuple[bool, int]:
        granted, used = self.project._call("reserve_quota", account=account, amount=amount, limit=limit)
        return granted, used

    def refund(self, account: Account, amount: int) -> None:
        self.project._call("refund_quota", account=account, amount=amount)


class RemoteProject(RemoteMemory, RemoteRunning):
    """The methods that are not written here or in its bases are made below, from the table of operations."""

    @property
    def quotas(self) -> QuotaStore:
        return _Quotas(self)

    def add(self, content: str, **options: Any) -> Lesson:
        if options.get("files") is None and options.get("answer") is None and (root := self._checkout()):
            options["files"] = anchors.named(content, root) or None
        lesson: Lesson = self._call("add", **outgoing.named(OPERATIONS["add"], [content], options))
        return lesson

    def import_text(self, text: str, **options: Any) -> Imported:
        """Read here, since a playbook file can only be redacted once it is parsed."""
        with self._bench() as bench:
            imported = Project(bench.workspace).import_text(text, **options)
        return renumbered(imported, bench.versions)

    def domains(self, *, min_patterns: int = 1) -> dict[str | None, int]:
        return dict(self._call("domain_sizes", min_patterns=min_patterns))

    def impact(self, *, retire: bool = False, **options: Any) -> Impact:
        found: Impact = self._call("impact", retire=True, **options) if retire else self._call("read_impact", **options)
        return found

    def clear_cache(self, *, vectors: bool = False) -> None:
        """This machine's copy and graph cache are made again, and for an admin the server's index too."""
        try:
            self._call("clear_cache", vectors=vectors)
        except RefusedError as error:
            if error.code != "no_access":
                raise
        self.keeper.forget()
        self.keeper.refresh()

    def tuned(self) -> dict[str, Any]:
        own = {name: value for name, value in self._copy.tuned().items() if name not in SHARED}
        return own | dict(self._call("shared_settings"))

    def tune(self, **settings: Any) -> list[str]:
        """What says how to search goes to the server. Models, addresses and limits stay on this machine."""
        given = {known.named(name): value for name, value in settings.items()}
        if theirs := given.keys() & set(OPERATORS):
            raise InputError(f"{min(theirs)} is for the server's operator to set, on the server's machine.")
        known.checked(given)
        if shared := {name: given.pop(name) for name in SHARED if name in given}:
            self._call("share_settings", values=shared)
        return self._copy.tune(**given) if given else []

    def untune(self, names: Sequence[str] = ()) -> list[str]:
        wanted = [known.named(name) for name in ([names] if isinstance(names, str) else names)] or known.TUNABLE
        shared, own = [name for name in wanted if name in SHARED], [name for name in wanted if name not in SHARED]
        removed = self._call("forget_settings", names=shared) if shared else []
        return sorted([*removed, *(self._copy.untune(own) if own else [])])

    async def ascore_shadow(self, experiment: str, **options: Any) -> NoReturn:
        raise InputError("The server's workers score a shadow experiment, with its background model. Just look at it.")

    async def aautopilot(self) -> NoReturn:
        raise InputError("The server's workers take the autopilot's turns, once the setting autopilot is on.")

    def _gone(self, given: Sequence[str] | None) -> set[str]:
        root = self._checkout() if given is None else None
        return set(anchors.gone(self.anchors(), root) if root else given or ())

    def _checkout(self) -> Path | None:
        return anchoring.checkout(self.keeper.copy.local.scope)


def _sent(operation: Operation) -> Any:
    def method(self: RemoteProject, *arguments: Any, **options: Any) -> Any:
        given = outgoing.named(operation, arguments, options)
        if "gone" in operation.signature.parameters:
            given["gone"] = sorted(self._gone(given.get("gone")))
        return self._call(operation.name, **given)

    wraps(operation.function)(method)
    return property(method) if isinstance(getattr(Project, operation.name), property) else method


def _missing(name: str) -> Callable[..., NoReturn]:
    def method(*_arguments: Any, **_options: Any) -> NoReturn:
        raise InputError(f"`{name}` is not offered for a project on a team server.")

    return method


def _complete() -> list[str]:
    """Give each method of `Project` its remote form, and its twin. Returns those that have none."""
    public = {name for name in dir(Project) if not name.startswith("_")}
    written = {name for kind in RemoteProject.__mro__ if issubclass(kind, Connected) for name in vars(kind)}
    made: Mapping[str, Any] = {
        **{name: _sent(operation) for name, operation in OPERATIONS.items() if name in public - written},
        **{f"a{name}": on_copy(name) for name in ON_COPY},
        **{f"a{name}": on_bench(name) for name in ON_BENCH},
    }
    for name, method in made.items():
        setattr(RemoteProject, name, method)
    done, missing = written | made.keys(), []
    for name in sorted(public - {f"a{name}" for name in public} - set(AS_THEY_ARE)):
        twin = f"a{name}"
        if twin in done:
            setattr(RemoteProject, name, blocking(getattr(RemoteProject, twin)))
            continue
        if name not in done:
            missing.append(name)
            setattr(RemoteProject, name, _missing(name))
        if twin in public:
            setattr(RemoteProject, twin, awaitable(getattr(RemoteProject, name)))
    return missing


MISSING = _complete()
