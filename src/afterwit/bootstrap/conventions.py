"""What a project's tool configuration asks of those who write its code."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from afterwit.bootstrap.commands import package_manager
from afterwit.bootstrap.configs import Config, items, scalar, table, words
from afterwit.bootstrap.findings import PITFALLS, RULES, Finding, listed

Convention = tuple[str, str, str]
"""The lesson, its domain, and the text on the line to cite."""
Settings = dict[str, Any]


def findings(config: Config) -> Iterator[Finding]:
    for tool, settings in _tools(config).items():
        if tool in _READERS and table(settings):
            for content, domain, at in _READERS[tool](settings):
                section = PITFALLS if at == "filterwarnings" else RULES
                yield config.finding(content, section, domain, at=at, score=5.5)


def _tools(config: Config) -> dict[str, Any]:
    """Each tool's settings, whichever file they are kept in."""
    data = table(config.data)
    match config.name:
        case "pyproject.toml":
            pytest = table(data, "tool", "pytest", "ini_options") or table(data, "tool", "pytest")
            locks = {tool: True for tool in ("uv", "poetry", "pdm") if f"{tool}.lock" in config.siblings}
            return table(data, "tool") | {"project": data.get("project"), "pytest": pytest, "locks": locks}
        case "package.json":
            return {"package": data | {"manager": package_manager(config)}, "prettier": data.get("prettier")}
        case "go.mod":
            return {"go": dict(re.findall(r"^(go) ([\d.]+)", config.text, re.M))}
        case "cargo.toml":
            return {"cargo": data.get("package")}
        case ".editorconfig":
            return {"editorconfig": data.get("*")}
        case "tsconfig.json":
            return {"typescript": data.get("compilerOptions")}
        case "ruff.toml" | ".ruff.toml":
            return {"ruff": data}
        case ".prettierrc" | ".prettierrc.json":
            return {"prettier": data}
        case "setup.cfg" | "tox.ini" | "pytest.ini" | "mypy.ini" | ".mypy.ini" | ".flake8":
            return {name.removeprefix("tool:"): settings for name, settings in data.items()}
    return {}


def _on(value: Any) -> bool:
    return scalar(value).lower() in ("true", "1", "yes")


def _project(settings: Settings) -> Iterator[Convention]:
    for key in ("requires-python", "python_requires"):
        if oldest := re.search(r"(?:>=|~=)\s*(\d+\.\d+)", scalar(settings.get(key))):
            yield (
                f"Code must run on Python {oldest[1]}: use no syntax or library that came later.",
                "compatibility",
                key,
            )


def _locks(settings: Settings) -> Iterator[Convention]:
    for tool in settings:
        yield (
            f"Dependencies are locked in `{tool}.lock`: after changing them, run `{tool} lock`.",
            "setup",
            "dependencies",
        )


def _line_length(tool: str) -> Callable[[Settings], Iterator[Convention]]:
    def read(settings: Settings) -> Iterator[Convention]:
        for key in ("line-length", "max-line-length", "max_line_length", "printWidth"):
            if (length := scalar(settings.get(key))).isdigit():
                yield f"Keep lines within {length} characters, the limit set for {tool}.", "style", key

    return read


def _ruff(settings: Settings) -> Iterator[Convention]:
    yield from _line_length("ruff")(settings)
    lint = settings | table(settings, "lint")
    chosen = words(lint.get("select")) + words(lint.get("extend-select"))
    if chosen:
        sets = f", with the rule sets {', '.join(chosen)}" if len(chosen) <= 20 else ""
        yield f"Python code must pass `ruff check`{sets}.", "style", "select"
    if most := scalar(table(lint, "mccabe").get("max-complexity")):
        yield (
            f"Keep each function's cyclomatic complexity at {most} or less; ruff checks it.",
            "style",
            "max-complexity",
        )
    if _on(table(lint, "isort").get("force-single-line")):
        yield "Import one name on each line; ruff's import sorting is set to do so.", "style", "force-single-line"
    if (quotes := table(settings, "format").get("quote-style")) in ("single", "double"):
        yield f"Use {quotes} quotes in Python, as `ruff format` is set to.", "style", "quote-style"
    if style := scalar(table(lint, "pydocstyle").get("convention")):
        yield f"Write docstrings in the {style} convention; ruff checks it.", "docs", "convention"
    for name, ban in table(lint, "flake8-tidy-imports", "banned-api").items():
        yield f"Do not use `{name}`; ruff bans it. {scalar(table(ban).get('msg'))}".strip(), "style", name


def _mypy(settings: Settings) -> Iterator[Convention]:
    where = f" in {listed(files)}" if (files := words(settings.get("files"))) else ""
    if _on(settings.get("strict")):
        yield f"Code{where} must pass `mypy` in strict mode, so annotate its functions.", "typing", "strict"
    elif _on(settings.get("disallow_untyped_defs")):
        yield f"Annotate every function{where}: `mypy` refuses untyped ones.", "typing", "disallow_untyped_defs"


def _pytest(settings: Settings) -> Iterator[Convention]:
    if paths := words(settings.get("testpaths")):
        yield f"Tests live in {listed(paths)}, and run with `pytest`.", "testing", "testpaths"
    if "error" in words(settings.get("filterwarnings")):
        yield "pytest turns warnings into errors, so a new warning fails the tests.", "testing", "filterwarnings"
    if "--strict-markers" in " ".join(words(settings.get("addopts"))):
        yield "Register a new pytest marker before using it: `--strict-markers` is on.", "testing", "--strict-markers"
    for marker in words(settings.get("markers")):
        name, _, about = marker.partition(": ")
        if about:
            yield f"The test marker `@pytest.mark.{name}`: {about.rstrip('.')}.", "testing", name


def _coverage(settings: Settings) -> Iterator[Convention]:
    if least := scalar((settings | table(settings, "report")).get("fail_under")):
        yield f"Test coverage must stay at {least}% or more.", "testing", "fail_under"


def _import_linter(settings: Settings) -> Iterator[Convention]:
    for contract in map(table, items(settings.get("contracts"))):
        if layers := words(contract.get("layers")):
            order = " > ".join(layers)
            yield (
                f"A layer may import only those after it, which `lint-imports` checks: {order}.",
                "architecture",
                "layers",
            )
        sources, banned = words(contract.get("source_modules")), words(contract.get("forbidden_modules"))
        if sources and banned:
            yield f"{listed(sources)} must not import {listed(banned)}.", "architecture", "forbidden_modules"


def _package(settings: Settings) -> Iterator[Convention]:
    if (manager := settings["manager"]) != "npm":
        yield f"Use `{manager}` to install packages and run scripts, not `npm`.", "setup", "packageManager"
    if version := scalar(table(settings, "engines").get("node")):
        yield f"Code must run on Node.js `{version}`.", "compatibility", "engines"
    if settings.get("type") == "module":
        yield "`.js` files are ES modules: use `import`, not `require`.", "style", 'type":'


def _typescript(settings: Settings) -> Iterator[Convention]:
    if _on(settings.get("strict")):
        yield "TypeScript runs in strict mode: no implicit `any`, and `null` must be handled.", "typing", "strict"


def _prettier(settings: Settings) -> Iterator[Convention]:
    yield from _line_length("Prettier")(settings)
    if _on(settings.get("singleQuote")):
        yield "Use single quotes in code that Prettier formats.", "style", "singleQuote"
    if "semi" in settings and not _on(settings["semi"]):
        yield "Leave out semicolons in code that Prettier formats.", "style", "semi"


def _editorconfig(settings: Settings) -> Iterator[Convention]:
    style, size = scalar(settings.get("indent_style")), scalar(settings.get("indent_size"))
    if style == "tab" or (style == "space" and size.isdigit()):
        indent = "tabs" if style == "tab" else f"{size} spaces"
        yield (
            f"Indent with {indent}, unless `.editorconfig` says otherwise for the file's type.",
            "style",
            "indent_style",
        )


def _oldest(language: str, key: str) -> Callable[[Settings], Iterator[Convention]]:
    def read(settings: Settings) -> Iterator[Convention]:
        if version := scalar(settings.get(key)):
            yield f"Code must build with {language} {version}.", "compatibility", f"{key} "

    return read


_READERS: dict[str, Callable[[Settings], Iterator[Convention]]] = {
    "project": _project,
    "options": _project,
    "locks": _locks,
    "ruff": _ruff,
    "black": _line_length("Black"),
    "flake8": _line_length("flake8"),
    "mypy": _mypy,
    "pytest": _pytest,
    "coverage": _coverage,
    "coverage:report": _coverage,
    "importlinter": _import_linter,
    "package": _package,
    "typescript": _typescript,
    "prettier": _prettier,
    "editorconfig": _editorconfig,
    "cargo": _oldest("Rust", "rust-version"),
    "go": _oldest("Go", "go"),
}
