"""What `doctor` says of a project's team server."""

from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from afterwit.client import links
from afterwit.client.server import OutageError
from afterwit.core.errors import AfterwitError, InputError
from afterwit.project.remote.line import Line
from afterwit.workflows.setup.checkup import Check
from afterwit.workflows.workspace import Workspace


def check_server(home: Path | None, arguments: Mapping[str, Any]) -> list[Check]:
    """Nothing for a local project, or for one whose settings the other checks have found fault with."""
    with suppress(InputError), closing(Workspace(home, arguments)) as local:
        try:
            return [_reach(links.Copied(link, local)) for link in filter(None, [links.find(local)])]
        except OutageError as error:
            return [Check("server", "warning", f"{error} Searches use this machine's copy, if it has one.")]
        except AfterwitError as error:
            return [Check("server", "fault", str(error))]
    return []


def _reach(copy: links.Copied) -> Check:
    with closing(copy), closing(Line(copy.link, copy.settings())) as line:
        about = line.call("about", {}, seconds=line.quick)
        found = f"{about['project']}, in {about['org']}, on {copy.link.server}."
        if refused := len(line.outbox.refused()):
            return Check("server", "warning", f"{found} It refused {refused} writes: see `afterwit remote status`.")
    return Check("server", "ok", found)
