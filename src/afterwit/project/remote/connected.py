"""What every method of a project on a server stands on."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

from afterwit.client.links import Copied
from afterwit.client.server import PATIENT_SECONDS, AccessError, OutageError
from afterwit.core.errors import AfterwitError
from afterwit.project.opening import Synced
from afterwit.project.project import Project
from afterwit.project.remote import bench, outgoing
from afterwit.project.remote.keeping import Keeper
from afterwit.project.remote.line import Line
from afterwit.project.remote.operations import OPERATIONS
from afterwit.workflows.workspace import Workspace

Result = TypeVar("Result")


class Connected(Project):
    """Opening asks the server nothing, so a program can start during an outage."""

    def __init__(self, workspace: Copied) -> None:
        super().__init__(workspace)
        self.link = workspace.link
        self.line = Line(workspace.link, workspace.settings())
        self.keeper = Keeper(workspace, self.line)
        self.notify: Callable[[str], None] = logging.getLogger("afterwit").warning
        self._told: set[str] = set()
        self._copy = Project(workspace)

    @cached_property
    def org(self) -> str:
        return self.link.org or str(self._call("about")["org"])

    @property
    def offline(self) -> bool:
        return self.line.offline

    def sync(self) -> Synced:
        outbox, problem = self.line.outbox, None
        self.keeper.hand_over()
        before = outbox.waiting() + len(outbox.refused())
        try:
            with self._admitted():
                self.line.drain()
                bench.publish_leftovers(self.keeper.copy, self.line)
                self.keeper.refresh(edges=True)
            with suppress(AfterwitError):  # so that no search in an outage has to build it, or fetch the embedder
                self._workspace.playbook(self._workspace.settings())
                self._workspace.live.save()
        except OutageError as error:
            problem = str(error)
        waiting, refused = outbox.waiting(), len(outbox.refused())
        return Synced(max(0, before - waiting - refused), waiting, refused, problem)

    @contextmanager
    def workbench(self) -> Iterator[Workspace]:
        with self._bench() as working:
            yield working.workspace

    def close(self) -> None:
        """What waits gets one short try, and otherwise stays on disk for the next process."""
        with suppress(AfterwitError):
            self.keeper.hand_over()
            if self.line.outbox.first() and self.line.worth_trying():
                self.line.drain(self.line.quick)
        self._hang_up()
        super().close()

    def __repr__(self) -> str:
        return f"Project({self.name!r}, server_url={self.link.server!r})"

    def _hang_up(self) -> None:
        self.line.close()
        self.keeper.graph.close()

    def _tell(self, message: str) -> None:
        """Once in each outage."""
        if message not in self._told:
            self._told.add(message)
            self.notify(message)

    def _call(self, name: str, /, **arguments: Any) -> Any:
        """It needs the server, and sees all that this machine did before it."""
        with self._admitted():
            self.keeper.hand_over()
            self.line.drain()
            result = self.line.call(name, self._redacted(name, arguments))
            if OPERATIONS[name].audited:
                self.keeper.refresh_if_due(changed=True)
        return result

    def _write(self, name: str, arguments: Mapping[str, Any], queued: Result) -> Result:
        """The server's reply, or else `queued`."""
        arguments = self._redacted(name, arguments)
        with self._admitted():
            delivered, reply = self.line.write(name, arguments)
        if not delivered:
            self._tell(f"Reports wait on this machine, until the server at {self.link.server} has taken them.")
        return reply if delivered else queued

    def _serve(self, online: Callable[[float], Result], offline: Callable[[], Result]) -> Result:
        """`online` gets the seconds that it may take. With no copy to fall back on, it is given time."""
        has_copy = self.keeper.age() is not None
        try:
            if not has_copy or self.line.worth_trying():
                with self._admitted():
                    returning = self.offline
                    result = online(self.line.quick if has_copy else PATIENT_SECONDS)
                    self.keeper.refresh_if_due(changed=returning)
                self._told.clear()
                return result
        except OutageError as error:
            if not has_copy:
                raise OutageError(f"{error} This machine has no copy of the project to use instead.") from error
        result = offline()
        self._tell(f"The server at {self.link.server} is out of reach or slow, so this is from this machine's copy.")
        return result

    @contextmanager
    def _bench(self) -> Iterator[bench.Bench]:
        with self._admitted():
            self.keeper.hand_over()
            self.line.drain()
            with bench.working(self.keeper.copy, self.line) as working:
                yield working
            self.keeper.refresh_if_due(changed=True)

    @contextmanager
    def _admitted(self) -> Iterator[None]:
        """Whoever has lost access loses the copy too, or the next outage would serve it."""
        try:
            yield
        except AccessError:
            self.keeper.forget()
            raise

    def _redacted(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return outgoing.redacted(arguments, self._workspace.redactor(traffic=OPERATIONS[name].traffic))
