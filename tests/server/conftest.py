from tests.server.harness import served  # noqa: F401 - a fixture
