"""What a server does for a project: each method of `Served` with its route, and the least role that may call it."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, RootModel, create_model

from afterwit.core.errors import InputError
from afterwit.project.remote.served import Served

PREFIX = "/api/v1/project"
LARGEST_PAGE = 5_000
_LOCAL_ONLY = ("self", "random")
_Integer = Annotated[int, Field(gt=-(2**31), lt=2**31)]
_SENDABLE: Mapping[Any, Any] = {
    int: _Integer,
    int | None: _Integer | None,
    Sequence[str]: list[str] | str,  # whether one text will do is the method's to say
    Sequence[str] | None: list[str] | str | None,
}
Item = TypeVar("Item")


@dataclass(frozen=True)
class Listing(Generic[Item]):
    items: list[Item]
    total: int


@dataclass(frozen=True)
class Operation:
    name: str
    route: str
    role: Literal["reader", "writer", "admin"]
    audited: bool = False
    """It can change what is served, or destroy data."""
    queued: bool = False
    """While the server is out of reach, it waits on the client."""
    traffic: bool = False
    """Its text may be an end user's, so it loses personal data as well as secrets."""
    reviews: bool = False
    """It is a person's decision, so a writer's service token is refused."""

    @property
    def verb(self) -> str:
        return self.route.split()[0]

    @property
    def path(self) -> str:
        return PREFIX + self.route.partition(" ")[2]

    @property
    def in_path(self) -> list[str]:
        return re.findall(r"\{(\w+)\}", self.route)

    @property
    def has_body(self) -> bool:
        return self.verb != "GET"

    @property
    def writes(self) -> bool:
        return self.has_body and (self.role != "reader" or self.queued)

    @cached_property
    def function(self) -> Callable[..., Any]:
        found = getattr(Served, self.name)
        function: Callable[..., Any] = getattr(found, "fget", found)
        return function

    @cached_property
    def signature(self) -> inspect.Signature:
        """As it crosses the network, where `**options` is one argument, and a dictionary."""
        hints, sent = get_type_hints(self.function, include_extras=True), []
        for name, parameter in inspect.signature(self.function).parameters.items():
            if name in _LOCAL_ONLY:
                continue
            kind, default = _SENDABLE.get(hints[name], hints[name]), parameter.default
            if parameter.kind is parameter.VAR_KEYWORD:
                kind, default = dict[str, Any], {}
            sent.append(inspect.Parameter(name, parameter.KEYWORD_ONLY, default=default, annotation=kind))
        return inspect.Signature(sent, return_annotation=hints["return"])

    @cached_property
    def spread(self) -> str | None:
        """The name of its `**options`."""
        return inspect.getfullargspec(self.function).varkw

    @cached_property
    def paged(self) -> bool:
        return not self.has_body and get_origin(self.signature.return_annotation) is list

    @cached_property
    def body(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in self.signature.parameters.items()
            if name not in self.in_path
        }
        return create_model(f"{self._title}Request", __config__=ConfigDict(extra="forbid"), **fields)

    @cached_property
    def reply(self) -> type[RootModel[Any]]:
        """JSON has no number for infinity, and the days that an experiment needs may be that."""
        kind = self.signature.return_annotation
        kind = Listing[get_args(kind)[0]] if self.paged else kind  # type: ignore[misc]
        members = {"__annotations__": {"root": kind}, "model_config": ConfigDict(ser_json_inf_nan="strings")}
        return type(f"{self._title}Reply", (RootModel,), {"__module__": __name__, **members})

    @property
    def _title(self) -> str:
        return self.name.title().replace("_", "")

    def run(self, served: Served, arguments: Mapping[str, Any]) -> Any:
        plain = {name: value for name, value in arguments.items() if name != self.spread}
        options = arguments.get(self.spread or "", {})
        if twice := options.keys() & {"self", *self.signature.parameters}:
            raise InputError(f"{min(twice)} cannot be among the {self.spread}.")
        return self.function(served, **plain, **options)


def _read(name: str, route: str, *, traffic: bool = False) -> Operation:
    return Operation(name, route, "reader", traffic=traffic)


def _change(name: str, route: str) -> Operation:
    return Operation(name, route, "writer", audited=True)


def _decide(name: str, route: str) -> Operation:
    return Operation(name, route, "writer", audited=True, reviews=True)


def _report(name: str, route: str) -> Operation:
    return Operation(name, route, "writer", queued=True, traffic=True)


def _administer(name: str, route: str) -> Operation:
    return Operation(name, route, "admin", audited=True)


GROUPS = {
    "Playbook": (
        _read("lessons", "GET /lessons"),
        _change("add", "POST /lessons"),
        _change("update", "PATCH /lessons/{lesson}"),
        _change("retire", "POST /lessons/{lesson}/retire"),
        _change("restore", "POST /lessons/{lesson}/restore"),
        _read("revisions", "GET /lessons/{lesson}/revisions"),
        _read("neighbors", "GET /lessons/{lesson}/neighbors"),
        _read("find", "POST /playbook/find"),
        _read("top", "GET /playbook/top"),
        _read("domain_sizes", "GET /playbook/domains"),
        _read("task", "GET /playbook/task"),
        _read("version", "GET /playbook/version"),
        _read("history", "GET /playbook/versions"),
        _read("diff", "GET /playbook/diff"),
        _read("export", "GET /playbook/export"),
        _change("import_text", "POST /playbook/import"),
        _change("delta", "POST /playbook/delta"),
        _change("merge", "POST /playbook/merge"),
        _change("rollback", "POST /playbook/rollback"),
        _administer("clear", "POST /playbook/clear"),
    ),
    "Review": (
        _read("waiting", "POST /review/waiting"),
        _read("anchors", "GET /review/anchors"),
        _decide("approve", "POST /review/approve"),
        _decide("reject", "POST /review/reject"),
        Operation("propose", "POST /review/proposals", "writer"),
        Operation("draft_pending", "POST /review/drafts", "writer"),
    ),
    "Memory": (
        _read("search", "POST /search", traffic=True),
        _read("recall", "POST /recall", traffic=True),
        _report("record", "POST /episodes/{episode}/outcome"),
        _report("take_traces", "POST /learn"),
        _report("take_in", "POST /coding/tasks"),
        Operation("retry_reflections", "POST /learn/retry", "writer"),
        _read("insights", "GET /coding/insights"),
        _read("traces", "GET /episodes"),
        _read("trace", "GET /episodes/{episode}"),
        _read("pinned", "GET /pinned"),
        _read("why", "GET /why"),
        _read("read_impact", "GET /impact"),
        _change("impact", "POST /impact"),
        _administer("erase", "POST /erase"),
    ),
    "Prompts": (
        _read("prompts", "GET /prompts"),
        _change("create_prompt", "POST /prompts"),
        _read("prompt", "GET /prompts/{slug}"),
        _read("prompt_history", "GET /prompts/{slug}/versions"),
        _change("edit_prompt", "POST /prompts/{slug}/versions"),
        _read("diff_prompt", "GET /prompts/{slug}/diff"),
        _read("prompt_scores", "GET /prompts/{slug}/scores"),
        _change("promote_prompt", "POST /prompts/{slug}/promote"),
        _change("rollback_prompt", "POST /prompts/{slug}/rollback"),
        _read("resolve", "POST /prompts/{slug}/resolve", traffic=True),
        _report("feedback", "POST /feedback"),
        _read("attempts", "GET /prompts/{slug}/attempts"),
        _change("request_optimization", "POST /prompts/{slug}/optimizations"),
        _read("optimization", "GET /optimizations/{job}"),
        Operation("deploy_candidate", "POST /prompts/{slug}/candidates", "writer", audited=True, queued=True),
    ),
    "Experiments": (
        _read("metrics", "GET /metrics"),
        Operation("declare_metric", "POST /metrics", "writer"),
        Operation("draft", "POST /playbook/drafts", "writer"),
        _read("plan_experiment", "POST /experiment-plans"),
        _read("experiments", "GET /experiments"),
        _change("start_experiment", "POST /experiments"),
        _read("experiment", "GET /experiments/{experiment}"),
        _change("pause_experiment", "POST /experiments/{experiment}/pause"),
        _change("resume_experiment", "POST /experiments/{experiment}/resume"),
        _change("conclude_experiment", "POST /experiments/{experiment}/conclude"),
        _decide("approve_experiment", "POST /experiments/{experiment}/approve"),
    ),
    "Project": (
        _read("about", "GET /about"),
        _read("status", "GET /status"),
        _read("usage", "GET /usage"),
        _read("shared_settings", "GET /settings"),
        _administer("share_settings", "PATCH /settings"),
        _administer("forget_settings", "POST /settings/reset"),
        Operation("clear_cache", "POST /cache/clear", "admin"),
        Operation("reserve_quota", "POST /quotas/reserve", "writer"),
        Operation("refund_quota", "POST /quotas/refund", "writer"),
    ),
    "Clients' copies": (
        _read("changes", "POST /copy/changes"),
        Operation("take_served", "POST /copy/served", "reader", queued=True),
        Operation("whole_for_work", "POST /copy/whole", "writer"),
        _change("take_version", "POST /copy/versions"),
        Operation("take_results", "POST /copy/results", "writer"),
        Operation("has_push", "GET /pushes/{dump}", "admin"),
        Operation("stage_push", "POST /pushes/{dump}/parts", "admin"),
        _administer("finish_push", "POST /pushes/{dump}/finish"),
    ),
}
OPERATIONS = {operation.name: operation for group in GROUPS.values() for operation in group}
