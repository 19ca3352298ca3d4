"""Every `python` block of the README and the manual runs, page by page in an empty folder, and every link holds."""

import re
import sys
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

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


def anchors(page):
    """As GitHub names them."""
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    titles = (tokens[place + 1] for place, token in enumerate(tokens) if token.type == "heading_open")
    texts = ("".join(part.content for part in title.children) for title in titles)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def links(page):
    tokens = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    found = (part.attrs.get("href") or part.attrs.get("src") for token in tokens for part in token.children or ())
    return [link for link in found if link and not urlsplit(link).scheme]


def test_every_relative_link_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/README.md")]
    found, broken = [(page, link) for page in pages for link in links(page)], []
    for page, link in found:
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert found
    assert broken == []
