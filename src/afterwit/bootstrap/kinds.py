"""Telling from its path what a file is, and whether it is to be read at all."""

import re
from enum import IntEnum
from pathlib import PurePosixPath


class Kind(IntEnum):
    """In the order of reading, so that a budget cuts the least useful."""

    INSTRUCTIONS = 1
    GUIDE = 2
    CONFIG = 3
    DOC = 4
    SOURCE = 5

    @property
    def group(self) -> str:
        return "files" if self in (Kind.CONFIG, Kind.SOURCE) else "docs"


HASH_COMMENTS = frozenset(".py .sh .bash .rb .pl .ex .exs .r .tf".split())
SLASH_COMMENTS = frozenset(
    ".js .jsx .mjs .cjs .ts .tsx .go .rs .java .kt .scala .swift .c .h .cc .cpp .hpp .cs .php .dart".split()
)
_DOCS = frozenset(".md .mdx .mdc .markdown .rst".split())
_OWN_HIDDEN = frozenset(".github .cursor .claude .clinerules .windsurf .circleci".split())
_FOREIGN = re.compile(
    r"_?vendor(ed)?|third[-_]?party|3rdparty|_?extern(al)?|node_modules|bower_components|site-packages|venv"
    r"|__pycache__|_build|_?generated|.*\.(egg|dist)-info|pods|secrets?|credentials"
)
_BUILT = frozenset("build dist target out htmlcov".split())
_SECRET = re.compile(
    r"\.env(\..*)?|.*\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)|id_(rsa|dsa|ecdsa|ed25519).*"
    r"|\.(netrc|npmrc|pypirc|htpasswd)|(.*[-_.])?(secrets?|credentials?|passwords?)(\..*)?"
)
_ASIDE = re.compile(
    r"examples?|samples?|demos?|tutorials?|fixtures?|test_?data|__snapshots__|locales?|i18n|translations?|blog"
    r"|news|newsfragments|change(s|logs?)(\.d)?|release[-_]?notes|releases|licen[cs]es|issue_template|_?themes?"
    r"|_static|_templates"
)
_TESTS = re.compile(r"(^|/)(tests?|testing|__tests__|specs?)/|(^|/)test_[^/]*$|[._](test|spec)\.\w+$")
_NO_LESSONS = re.compile(
    r"(.*[-_])?(licen[cs]e|copying|notice|copyright|patents|code[-_]of[-_]conduct|authors|contributors|credits"
    r"|maintainers|sponsors|backers|funding|governance|change[-_]?log|changes|history|news|release[-_]?notes"
    r"|releases|what'?s[-_]?new|roadmap|todo|issue_template|pull_request_template|cla|dco)([-_.].*)?"
)
_INSTRUCTIONS = re.compile(r"(claude|agents?|gemini|conventions|copilot-instructions|.*\.instructions)\.md|.*\.mdc")
_RULE_FILES = re.compile(r"\.(cursor|windsurf|cline)rules(/.*)?|.*\.(claude|cursor|windsurf)/rules/.*")
_GUIDE = re.compile(
    r"contribut(e|ing)|develop(ers?|ing|ment)|hacking|(code|coding)?[-_]?style([-_]?guide)?|architecture"
)
_CONFIG = re.compile(
    r"(gnu)?makefile|\.?justfile|package\.json|tox\.(ini|toml)|noxfile\.py|pyproject\.toml|setup\.cfg|pytest\.ini"
    r"|\.?mypy\.ini|\.flake8|\.?ruff\.toml|\.pre-commit-config\.yaml|\.editorconfig|tsconfig\.json"
    r"|\.prettierrc(\.json)?|cargo\.toml|go\.mod"
)
CI = re.compile(r"\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml")


def is_foreign(folder: str) -> bool:
    """Vendored, built or private: nothing in it is the project's own word."""
    name = folder.rpartition("/")[2].lower()
    return bool(_FOREIGN.fullmatch(name)) or folder in _BUILT or (name.startswith(".") and name not in _OWN_HIDDEN)


def holds_secrets(name: str) -> bool:
    return _SECRET.fullmatch(name.lower()) is not None


def is_test(path: str) -> bool:
    return _TESTS.search(path) is not None


def kind_of(path: str) -> Kind | None:
    file = PurePosixPath(path.lower())
    folders = file.parent.parts
    if any(_ASIDE.fullmatch(folder) for folder in folders):
        return None
    if _INSTRUCTIONS.fullmatch(file.name) or _RULE_FILES.fullmatch(str(file)):
        return Kind.INSTRUCTIONS
    if CI.fullmatch(path) or (_CONFIG.fullmatch(file.name) and len(folders) <= 2 and not is_test(path)):
        return Kind.CONFIG
    if folders and folders[0].startswith(".") and folders != (".github",):
        return None
    if file.suffix in _DOCS or (file.suffix in ("", ".txt") and file.stem in ("readme", "contributing", "hacking")):
        if _NO_LESSONS.fullmatch(file.stem) or (is_test(path) and file.stem != "readme"):
            return None
        return Kind.GUIDE if any(map(_GUIDE.fullmatch, (file.stem, *folders))) else Kind.DOC
    if file.suffix in HASH_COMMENTS | SLASH_COMMENTS and not re.search(r"\.min\.|_pb2|\.pb\.|\.d\.ts$", file.name):
        return None if is_test(path) and file.name != "conftest.py" else Kind.SOURCE
    return None
