"""`afterwit hook HOST`: one call from a host. Whatever goes wrong, it ends soon, with exit code 0 and no context."""

import _thread
import json
import os
import sys
import time

from afterwit.core.errors import InputError
from afterwit.hosts import troubles
from afterwit.hosts.dialects import HOSTS, Event, Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from afterwit.hosts.sessions import Session

SECONDS = 3.0
MOST_BYTES = 64 * 2**20


def main(arguments: list[str]) -> "NoReturn":
    hook = _Hook(arguments)
    try:
        _thread.start_new_thread(hook.watch, (float(os.environ.get("AFTERWIT_HOOK_SECONDS") or SECONDS),))
        hook.end(*hook.answer())
    except BaseException as error:
        hook.end(trouble=error)


class _Hook:
    def __init__(self, arguments: list[str]) -> None:
        self._arguments, self._home = list(arguments), os.environ.get("AFTERWIT_HOME")
        if "--home" in arguments[:-1]:
            at = arguments.index("--home")
            self._home = arguments[at + 1]
            del self._arguments[at : at + 2]
        self._host: Host | None = next((HOSTS[word] for word in arguments if word in HOSTS), None)
        self._event: Event | None = None
        self._session: Session | None = None
        self._ending = _thread.allocate_lock()
        self._stdout, sys.stdout = sys.stdout, sys.stderr  # whatever a library prints would be taken for our reply

    def answer(self) -> tuple[str, str]:
        if self._host is None or len(self._arguments) != 1:
            raise InputError(
                f"`afterwit hook {' '.join(self._arguments)}` is not understood. Run `afterwit install` again."
            )
        try:
            sent = json.loads(sys.stdin.buffer.read(MOST_BYTES))
        except ValueError:
            sent = None
        if not (isinstance(sent, dict) and isinstance(sent.get("hook_event_name"), str)):
            raise InputError("The hook's standard input did not hold an event as JSON.")
        self._event = self._host.read(sent)
        if self._event is None or os.environ.get("AFTERWIT_HOOKS") == "off":
            return "", ""
        from afterwit.hosts.responding import respond
        from afterwit.hosts.sessions import Session

        self._session = Session(self._find_home(), self._host, self._event)
        return respond(self._session, self._event)

    def watch(self, seconds: float) -> None:
        time.sleep(seconds)
        self.end(trouble=f"It gave up after {seconds:g} seconds.", late=True)

    def end(
        self, context: str = "", denial: str = "", *, trouble: BaseException | str = "", late: bool = False
    ) -> "NoReturn":
        self._ending.acquire()
        try:
            if self._host and (reply := self._host.reply(self._event, context, denial)) is not None:
                print(json.dumps(reply), file=self._stdout, flush=True)
            if trouble:
                troubles.note(self._find_home(), self._event.name if self._event else "hook", trouble)
            if late and self._session and self._session.place:  # an index that is far behind is the usual cause
                from afterwit.hosts import launching

                launching.start(self._find_home(), self._session.place)
        finally:
            os._exit(0)

    def _find_home(self) -> str:
        if not self._home:
            from afterwit.settings import default_home

            self._home = str(default_home())
        return os.path.abspath(os.path.expanduser(self._home))
