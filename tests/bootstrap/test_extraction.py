import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.bootstrap import comments, passages
from afterwit.bootstrap.documents import Document
from afterwit.bootstrap.findings import APIS, PITFALLS, RULES, SECTIONS, SNIPPETS
from afterwit.bootstrap.kinds import Kind

INSTRUCTIONS = """\
# Shop

## Money
- Store prices as integer cents
- Use `money.parse()` instead of `float()`.
- Never retry a charge, or else the card is billed twice.

## Commands
- `make seed` - load the sample data

| Command | Purpose |
|---|---|
| `npm run e2e` | Run the browser tests |
"""


def test_an_instruction_file_gives_each_rule_its_section_and_line(learned):
    found = {
        text: (each.section, each.details["evidence"]) for text, each in learned({"AGENTS.md": INSTRUCTIONS}).items()
    }
    assert found == {
        "Money: Store prices as integer cents.": (RULES, ["AGENTS.md:4"]),
        "Money: Use `money.parse()` instead of `float()`.": (APIS, ["AGENTS.md:5"]),
        "Money: Never retry a charge, or else the card is billed twice.": (PITFALLS, ["AGENTS.md:6"]),
        "Load the sample data: `make seed`": (SNIPPETS, ["AGENTS.md:9"]),
        "Run the browser tests: `npm run e2e`": (SNIPPETS, ["AGENTS.md:13"]),
    }


@pytest.mark.parametrize(
    ("text", "lesson"),
    [
        ("Never do the following:\n\n- Use global state\n", "Never: Use global state."),
        ("## Don't\n\n- Use global state\n", "Don't: Use global state."),
        ("# Guide\n## Don't\n### Python\n- Use global state\n", "Don't > Python: Use global state."),
        ("- Do not:\n  - Use global state\n", "Do not: Use global state."),
        ("Never run this command:\n\n```sh\nmake reset  # start afresh\n```\n", "Never run: `make reset`"),
    ],
)
def test_what_forbids_a_list_or_a_command_stays_with_it(learned, text, lesson):
    assert list(learned({"CLAUDE.md": text})) == [lesson]


def test_rules_in_chinese_and_rules_for_one_folder(learned):
    found = learned({"web/CLAUDE.md": "- 提交之前必须运行所有测试。\n"})
    assert list(found) == ["In `web/`: 提交之前必须运行所有测试。"]


def test_a_rule_comes_with_the_sentence_that_it_leans_on_or_not_at_all(learned):
    page = (
        "# Caching\n\nThe cache holds parsed rows. It must never be shared between users.\n\n"
        "It must never be cleared by hand.\n\nNever use the settings shown above in production.\n"
    )
    assert list(learned({"docs/cache.md": page})) == [
        "Caching: The cache holds parsed rows. It must never be shared between users."
    ]


def test_restructured_text_loses_its_markup_and_keeps_its_names(learned):
    page = (
        "Config\n======\n\n.. warning::\n   Never commit :file:`.env`, which :func:`~app.load` reads.\n\n"
        ".. versionchanged:: 2.0\n   You must not pass ``old`` any more.\n\nFor example::\n\n"
        "    # Never do any of the work twice.\n"
    )
    [lesson] = learned({"docs/config.rst": page}).values()
    assert lesson.content == "Config: Never commit `.env`, which `app.load` reads."
    assert (lesson.section, lesson.details["evidence"]) == (PITFALLS, ["docs/config.rst:5"])


def test_legal_text_change_lists_badges_and_praise_are_no_lessons(learned):
    rule = "You must not remove the notice from any copy.\n"
    readme = (
        "# Shop\n\n[![Never fails](https://example.com/b.svg)](https://example.com)\n\n"
        f"Never worry about carts again!\n\n## Features\n\n- Never drops an order, whatever happens.\n\n"
        f"## License\n\n{rule}"
    )
    files = dict.fromkeys(("LICENSE.md", "CODE_OF_CONDUCT.md", "CHANGELOG.md", "docs/changes.rst"), rule)
    assert learned(files | {"README.md": readme, "a.py": f"# Copyright 2020.\n#\n# {rule}"}) == {}
    assert len(learned({"docs/notices.md": rule})) == 1


@pytest.mark.parametrize(
    ("files", "lesson"),
    [
        ({"Makefile": "T := pytest\ntest:\n\t@$(T) -q\n"}, "To run the tests, run `make test`. It runs `pytest -q`."),
        ({"Makefile": "seed: ## Load sample data\n\t$(X)\nother:\n\ttrue\n"}, "Load sample data: `make seed`."),
        ({"justfile": "lint:\n    ruff check\n"}, "To lint the code, run `just lint`. It runs `ruff check`."),
        (
            {"tox.ini": "[testenv:typing]\ncommands = mypy {posargs}\n"},
            "To check types, run `tox -e typing`. It runs `mypy`.",
        ),
        (
            {"noxfile.py": '@nox.session\ndef docs(session):\n    """Build the site."""\n'},
            "Build the site: `nox -s docs`.",
        ),
        (
            {".pre-commit-config.yaml": "repos:\n- hooks:\n  - id: ruff\n"},
            "Run `pre-commit run --all-files` before committing. Its hooks include `ruff`.",
        ),
        (
            {".github/workflows/ci.yml": "on: [push]\njobs: {a: {steps: [run: npm ci, run: npm test]}}"},
            "A change must pass `npm test`, which CI runs.",
        ),
        (
            {".gitlab-ci.yml": "unit:\n  script:\n  - go test ./...\n"},
            "A change must pass `go test ./...`, which CI runs.",
        ),
        (
            {"CONTRIBUTING.md": "To build the docs:\n\n```console\n$ tox -e docs\nok\n```\n"},
            "To build the docs: `tox -e docs`",
        ),
        (
            {"pyproject.toml": "[tool.ruff]\nline-length = 100\n"},
            "Keep lines within 100 characters, the limit set for ruff.",
        ),
        ({"setup.cfg": "[coverage:report]\nfail_under = 90\n"}, "Test coverage must stay at 90% or more."),
        ({"go.mod": "module x\n\ngo 1.22\n"}, "Code must build with Go 1.22."),
        (
            {"tsconfig.json": '{\n// why\n"compilerOptions": {"strict": true,},}'},
            "TypeScript runs in strict mode: no implicit `any`, and `null` must be handled.",
        ),
    ],
)
def test_commands_and_conventions(learned, files, lesson):
    assert list(learned(files)) == [lesson]


def test_scripts_run_with_the_package_manager_that_made_the_lock_file(learned):
    found = learned({"package.json": json.dumps({"scripts": {"test": "vitest"}}), "pnpm-lock.yaml": ""})
    assert found["To run the tests, run `pnpm run test`. It runs `vitest`."].domain == "testing"
    assert "Use `pnpm` to install packages and run scripts, not `npm`." in found


def test_a_command_stated_twice_is_one_lesson_with_both_sources(learned):
    [lesson] = learned({"Makefile": "test:\n\tpytest\n", "CLAUDE.md": "- `make test` - run the tests\n"}).values()
    assert lesson.details["evidence"] == ["CLAUDE.md:1", "Makefile:1"]


def test_a_warning_in_code_names_what_it_is_about(learned):
    python = '''\
class Pool:
    def take(self):
        """Take a connection.

        Never call this method while holding the lock.
        """
        # Make sure the list is not empty
        text = """
        # WARNING: inside a string is not a comment at all.
        """
        warn("The `size` argument is deprecated. "
             "Use `limit` instead.")
'''
    script = "// WARNING: the order of the handlers decides who wins\nexport function route() {}\n"
    found = learned({"shop/db/pool.py": python, "web/router.ts": script})
    assert {text: (each.section, each.domain, each.details["evidence"]) for text, each in found.items()} == {
        "`Pool.take` in `shop/db/pool.py`: Never call this method while holding the lock.": (
            RULES, "db", ["shop/db/pool.py:5"]
        ),
        "`Pool.take` in `shop/db/pool.py`: The `size` argument is deprecated; use `limit` instead.": (
            APIS, "db", ["shop/db/pool.py:11"]
        ),
        "`route` in `web/router.ts`: the order of the handlers decides who wins.": (
            PITFALLS, "router", ["web/router.ts:1"]
        ),
    }  # fmt: skip


def test_fixes_and_reverts_count_only_if_they_explain_themselves(learned, repo):
    repo.commit("Fix bug", "a.py")
    repo.commit("Fix typo\n\nThe word was spelled wrongly in two places.", "a.py")
    fix = repo.commit("Fix double charge\n\nA retry reused no idempotency key.\n\nSigned-off-by: A <a@b.co>", "pay.py")
    undone = repo.commit("Fix slow carts\n\nCaching the totals saves a query each time.", "cart.py")
    repo.commit(
        f'Revert "Fix slow carts"\n\nThis reverts commit {undone}.\n\nTotals went stale after a refund.', "cart.py"
    )
    found = learned()
    assert list(found) == [
        '"Fix slow carts" was tried in `cart.py` and reverted. Totals went stale after a refund.',
        "A past fix in `pay.py`: Fix double charge. A retry reused no idempotency key.",
    ]
    assert [*found.values()][1].details["evidence"] == [f"commit {fix[:7]}"]


def test_files_that_change_together(learned, repo):
    for _ in range(3):
        repo.commit("Add a field", "schema.py", "types.ts", "tests/test_schema.py")
    assert learned() == {}
    repo.commit("Add a field", "schema.py", "types.ts", "tests/test_schema.py")
    assert list(learned()) == [
        "`schema.py` and `types.ts` usually change together: when you edit one, check the other."
    ]


PIECES = [
    "Never use `x` at all.",
    "Run:",
    "::",
    "- ",
    "1. ",
    "# ",
    "\n",
    "\n\n",
    "  ",
    "```",
    "====",
    '"""',
    "|",
    ".. note::",
]


@given(st.lists(st.sampled_from([*PIECES, "//", "/*", "def f():", "Note: ", "$ make test"]), max_size=30).map("".join))
def test_any_text_gives_lessons_that_cite_one_of_its_lines(text):
    parsed = (passages.markdown(text), passages.indented(text))
    found = [
        each for one in parsed for kind in Kind if kind.group == "docs" for each in Document("a", kind, one).findings()
    ]
    found += [each for path in ("a.py", "a.js") for each in comments.findings(path, list(comments.remarks(path, text)))]
    for finding in found:
        assert finding.section in SECTIONS
        assert 1 <= int(finding.evidence[0].rpartition(":")[2]) <= text.count("\n") + 1
