import shutil
import socket
import threading
from contextlib import contextmanager
from functools import partial

import pytest
import uvicorn
from fastapi import FastAPI
from playwright.sync_api import sync_playwright
from starlette.testclient import TestClient

from afterwit import Project
from afterwit.web import Viewer, assets, dashboard
from afterwit.web.local import LocalDashboard
from afterwit.workflows.workspace import Workspace
from tests.web import world as worlds

QUIET = [f"--disable-{what}" for what in ("gpu", "quic", "background-networking", "component-update", "sync")]


@pytest.fixture
def workspace(home):
    yield (opened := Workspace(home, {"project": "test"}))
    opened.close()


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    home = tmp_path_factory.mktemp("filled")
    with Project.open("test", home=home, embedder="words") as project:
        return home, worlds.fill(project)


@pytest.fixture
def world(home, filled):
    """Ask for it before `project` or `workspace`."""
    shutil.copytree(filled[0], home)
    return filled[1]


@pytest.fixture
def both(new_database, home):
    """A workspace on SQLite, and one on PostgreSQL."""
    yield (opened := Workspace(home, {"project": "test", "database_url": new_database()}))
    opened.close()


def client_of(workspace, **viewer):
    """The pages under a prefix, as a team server has them."""
    app = FastAPI()
    app.mount("/static", assets())
    app.include_router(dashboard(lambda: Viewer(workspace, base="/p/one", **viewer)), prefix="/p/{project_id}")
    return TestClient(app, base_url="http://testserver/p/one/", headers={"Origin": "http://testserver"})


@pytest.fixture
def mounted(workspace):
    """`mounted(role="reader")` is a client."""
    return partial(client_of, workspace)


@contextmanager
def serving(workspace):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        local = LocalDashboard(workspace, listener.getsockname()[1])
        server = uvicorn.Server(uvicorn.Config(local.app, log_config=None, ws="none"))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        try:
            yield local
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


@pytest.fixture(scope="module")
def browser():
    """For a module and no longer: Playwright keeps an event loop running in this thread."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("These tests need chromium on PATH.")
    with sync_playwright() as playwright:
        yield (launched := playwright.chromium.launch(executable_path=program, args=[*QUIET, "--no-first-run"]))
        launched.close()


class Tab:
    """A browser tab on the local dashboard. It notes every console error, and stops every outside request."""

    def __init__(self, page, local):
        self.page, self.url, self.faults = page, local.url, []
        self.origin = local.url.rsplit("/", 2)[0]
        page.route(lambda url: not url.startswith((f"{self.origin}/", "file:")), self._stop)
        page.on("console", lambda said: said.type in ("error", "warning") and self.faults.append(said.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept() if self.agrees else dialog.dismiss())
        self.agrees = True

    def open(self, path):
        assert self.page.goto(self.url + path).status == 200
        return self.page.locator("main")

    def press(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=name, exact=True).first.click()

    def _stop(self, route):
        self.faults.append(f"An outside request: {route.request.url}")
        route.abort()


@pytest.fixture
def tab(browser, workspace):
    with serving(workspace) as local, browser.new_context() as context:
        yield (opened := Tab(context.new_page(), local))
        assert opened.faults == []
