"""The commands by which a project is built, tested and checked, from its task runners and its CI."""

import re
from collections.abc import Iterator
from typing import Any

from afterwit.bootstrap import kinds, shell
from afterwit.bootstrap.configs import Config, items, scalar, table, words
from afterwit.bootstrap.findings import RULES, SNIPPETS, Finding, listed, topic_of

MOST_STEPS = 4
MOST_ITEMS = 50
"""Of each list in a YAML file, whose aliases can make a small file vast."""
MOST_SCRIPT = 2_000

_PURPOSES = {
    r"tests?|unit|testenv": "run the tests",
    r"lint|style|flake8": "lint the code",
    r"format|fmt": "format the code",
    r"typing|types|type-?check|mypy": "check types",
    r"check|ci|verify": "run the checks",
    r"build": "build the project",
    r"docs?": "build the docs",
    r"dev|serve|start": "start the project",
    r"install|setup|init|bootstrap": "set the project up",
    r"cov|coverage": "measure test coverage",
    r"migrate": "run the migrations",
    r"generate|codegen": "regenerate the generated code",
    r"e2e": "run the end-to-end tests",
    r"bench|benchmarks?": "run the benchmarks",
    r"demo": "run the demo",
}
_TARGET = re.compile(
    r"(?P<comment>(?:^#[^\n]*\n){1,4})?^(?P<name>[A-Za-z][\w-]*)[ \t]*:(?![:=])(?P<needs>[^\n#=]*)"
    r"(?:#+(?P<help>[^\n]*))?$(?P<recipe>(?:\n[ \t]+[^\n]*)*)",
    re.M,
)
_SESSION = re.compile(
    r"^@(?:nox\.)?session\b(?P<options>[^@]{0,400}?)^def (?P<name>\w+)\([^)]*\)[^:\n]*:"
    r"\s*(?:\"\"\"\s*(?P<about>[^\n\"]+))?",
    re.M,
)
_PACKAGE_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def findings(config: Config) -> Iterator[Finding]:
    if kinds.CI.fullmatch(config.path):
        yield from _ci(config)
    elif config.name.endswith(("makefile", "justfile")):
        yield from _targets(config, "just" if "just" in config.name else "make")
    elif config.name == "package.json":
        yield from _scripts(config)
    elif config.name == "noxfile.py":
        yield from _nox(config)
    elif config.name == ".pre-commit-config.yaml":
        yield from _pre_commit(config)
    elif config.name in ("tox.ini", "tox.toml", "pyproject.toml", "setup.cfg"):
        yield from _tox(config)


def package_manager(config: Config) -> str:
    declared = scalar(table(config.data).get("packageManager")).partition("@")[0]
    return declared or next((tool for lock, tool in _PACKAGE_MANAGERS.items() if lock in config.siblings), "npm")


def _task(config: Config, command: str, name: str, about: str, steps: list[str], at: str) -> Iterator[Finding]:
    """A task is a lesson if its author says what it is for, or its name does."""
    purpose = next((text for names, text in _PURPOSES.items() if re.fullmatch(names, name)), "")
    if not (about := about.strip(" .")) and not purpose:
        return
    content = f"{about[:1].upper()}{about[1:]}: `{command}`." if about else f"To {purpose}, run `{command}`."
    if 0 < len(steps) <= MOST_STEPS and all(len(step) <= 100 and not re.search(r"[$`{}]", step) for step in steps):
        content += f" It runs {listed(steps)}."
    domain = topic_of(f"{name} {purpose or about}", "build")
    yield config.finding(content, SNIPPETS, domain, at=at, score=6 if purpose else 4, gist=command)


def _targets(config: Config, runner: str) -> Iterator[Finding]:
    variables = dict(re.findall(r"^(\w+) *[:?]?= *([^\n$]*)$", config.text, re.M))
    targets = list(_TARGET.finditer(config.text))
    names = {target["name"] for target in targets}
    for target in targets:
        recipe = re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[0]), target["recipe"])
        steps = [f"{runner} {need}" for need in target["needs"].split() if need in names]
        steps += [step.lstrip("@-") for step, _ in shell.commands(recipe) if not re.match("@?echo", step)]
        about = target["help"] or " ".join((target["comment"] or "").replace("#", "").split())
        about = about if re.match(r"\s*\w", about) and target["name"] != "help" else ""
        complete = bool(shell.commands(recipe)) or not recipe.strip()
        name = target["name"]
        yield from _task(config, f"{runner} {name}", name, about, steps if complete else [], f"{name}:")


def _scripts(config: Config) -> Iterator[Finding]:
    for name, script in table(config.data, "scripts").items():
        if scalar(script) and "no test specified" not in scalar(script) and name != "install":
            command = f"{package_manager(config)} run {name}"
            kind = name.partition(":")[0]
            if kind == name:
                yield from _task(config, command, name, "", [scalar(script)], f'{name}":')
            elif kind in ("test", "lint", "build", "db"):
                about = f"The {name.replace(':', ' ')} script"
                yield from _task(config, command, name, about, [scalar(script)], f'{name}":')


def _nox(config: Config) -> Iterator[Finding]:
    for session in _SESSION.finditer(config.text):
        renamed = re.search(r"\bname=[\"']([\w-]+)", session["options"])
        name = renamed[1] if renamed else session["name"]
        yield from _task(config, f"nox -s {name}", name, session["about"] or "", [], f"def {session['name']}(")


def _tox(config: Config) -> Iterator[Finding]:
    if config.name.endswith(".toml"):
        tox = table(config.data, *(("tool", "tox") if config.name == "pyproject.toml" else ()))
        environments = {"env_run_base": tox.get("env_run_base")} | {f"env.{k}": v for k, v in table(tox, "env").items()}
    else:
        environments = {name: value for name, value in config.data.items() if name.partition(":")[0] == "testenv"}
    for title, environment in environments.items():
        name = re.sub(r"^(?:env_run_base|env\.|testenv:?)", "", title)
        commands = table(environment).get("commands")
        steps = words(commands) if isinstance(commands, str) else [" ".join(words(step)) for step in items(commands)]
        steps = [re.sub(r" ?\{posargs[^}]*\}", "", step) for step in steps]
        if steps and re.fullmatch(r"[\w.-]*", name):
            about = scalar(table(environment).get("description"))
            command = f"tox -e {name}" if name else "tox"
            yield from _task(config, command, name or "testenv", "" if "{" in about else about, steps, title)


def _pre_commit(config: Config) -> Iterator[Finding]:
    hooks = [
        hook
        for repo in items(table(config.data).get("repos"))[:MOST_ITEMS]
        for hook in items(table(repo).get("hooks"))[:MOST_ITEMS]
    ]
    if names := list(dict.fromkeys(filter(None, (scalar(table(hook).get("id")) for hook in hooks)))):
        command = "pre-commit run --all-files"
        content = f"Run `{command}` before committing. Its hooks include {listed(names[:10])}."
        yield config.finding(content, SNIPPETS, "style", at="repos", score=6, gist=command)


def _ci(config: Config) -> Iterator[Finding]:
    """Only what checks a change: a workflow that releases or labels is nobody's duty."""
    workflow = table(config.data)
    triggers = workflow.get("on", "push")
    if not {"push", "pull_request"} & set(words(triggers) or table(triggers)):
        return
    if re.search("release|publish|deploy", config.name):
        return
    for name, job in list((table(workflow, "jobs") or workflow).items())[:MOST_ITEMS]:
        lines = [line for script in _scripts_of(table(job)) for line, _ in shell.commands(script)]
        checks = [line for line in lines if shell.is_chore(line) and not re.search(r"\$|\binstall\b|\bci$", line)]
        if (checks := list(dict.fromkeys(checks))[:MOST_STEPS]) and not re.search("release|publish|deploy", name):
            content = f"A change must pass {listed(checks)}, which CI runs."
            yield config.finding(content, RULES, "ci", at=checks[0], score=5.5)


def _scripts_of(job: dict[str, Any]) -> list[str]:
    runs = [table(step).get("run") for step in items(job.get("steps"))[:MOST_ITEMS]]
    scripts = [*items(job.get("script"))[:MOST_ITEMS], *(table(run).get("command", run) for run in runs)]
    return [script for script in scripts if isinstance(script, str) and len(script) <= MOST_SCRIPT]
