"""The generated pages of the manual say what the code says."""

import runpy
from pathlib import Path


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "generate.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text]
    assert len(pages) == 2
    assert not stale, "Run: python docs/generate.py"
