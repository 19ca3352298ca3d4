"""Every test gets a private home, and sees none of the developer's keys or settings."""

import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("AFTERWIT_", "ACT_")) or name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AFTERWIT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def anyio_backend():
    return "asyncio"
