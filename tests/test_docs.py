"""Every `python` block of the README and the manual runs: page by page, in one namespace, in an empty folder."""

import re
import sys
from pathlib import Path
from textwrap import dedent
from types import ModuleType

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^( *)```python\b.*\n((?s:.*?))^\1```", re.MULTILINE)
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))) if b"```python" in page.read_bytes()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run(page, folder, monkeypatch):
    text, module = page.read_text(encoding="utf-8"), ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)  # dataclasses and type hints look a module up by name
    blocks = list(BLOCK.finditer(text))
    assert len(blocks) == len(re.findall(r"^ *```python\b", text, re.MULTILINE))

    for block in blocks:
        lines_above = "\n" * text.count("\n", 0, block.start(2))  # so that a traceback points into the page
        exec(compile(lines_above + dedent(block[2]), str(page), "exec"), vars(module))
