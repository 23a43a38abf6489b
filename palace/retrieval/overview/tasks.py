"""The tasks that a project defines for a task runner, such as npm's scripts and make's targets."""

import re
from collections.abc import Iterator

from palace.index.snapshot import Index
from palace.retrieval.overview.scripts import purpose_of, text_of
from palace_outputs.documents.code.overview import Command, Purpose
from palace_scanners.manifests import at, read_ini, read_json, read_toml, read_yaml, table

MAX_LINTERS = 3

# For each purpose, the usual names of its task, the likeliest first.
_NAMES: dict[Purpose, tuple[str, ...]] = {
    "build": ("build", "compile", "all"),
    "test": ("test", "tests", "spec", "test:unit", "test-unit", "unit", "check"),
    "lint": ("lint", "style", "clippy", "vet", "typecheck", "type-check", "typing", "rubocop"),
    "run": ("dev", "start", "run", "serve", "server"),
}
# A name with any other character would need quoting, which differs between shells.
_PLAIN_NAME = re.compile(r"\w[\w:.-]{0,60}", re.ASCII)
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_TARGETS = re.compile(r"(?m)^(\w[\w. \t-]{0,200}):(?!:?=)")
_RECIPE = re.compile(r"""(?m)^@?([\w-]+)(?: +(?:\*\w+|[+$]?\w+=(?:"[^"\n]*"|'[^'\n]*')))* *:(?!=)""")
_RAKE_TASK = re.compile(r"""(?m)^(?:task[ (]|\S*Task\.new[ (]) *[:"']?(\w+)""")
_NOX_SESSION = re.compile(r"(?m)^@(?:nox\.)?session\b(?:.*\n){1,12}?def (\w+)")


def defined_tasks(index: Index) -> Iterator[list[Command]]:
    """Yield the commands of each task runner that is set up at the project's root."""
    for source, runner, tasks in _runners(index):
        plain = {name: body for name, body in tasks.items() if _PLAIN_NAME.fullmatch(name)}
        yield [
            Command(purpose=purpose, command=f"{runner} {name}", source=source)
            for purpose in _NAMES
            for name in _chosen(purpose, plain)
        ]


def _chosen(purpose: Purpose, tasks: dict[str, str]) -> list[str]:
    """Choose tasks by their usual names, or else by the tools that they run."""
    named = [name for name in _NAMES[purpose] if name in tasks]
    running = sorted((name for name, body in tasks.items() if purpose_of(body) == purpose), key=len)
    if purpose == "lint":
        return (named if "lint" in named else list(dict.fromkeys(named + running)))[:MAX_LINTERS]
    # `check` runs the tests by make's convention, but in a manifest it more often runs a linter.
    return [name for name in named + running if name != "check" or not tasks[name]][:1]


def _runners(index: Index) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Yield each runner's file, its command, and its tasks with what they run, where that is known."""

    def found(*paths: str) -> Iterator[tuple[str, str]]:
        return ((path, text) for path in paths if (text := text_of(index, path)))

    for path, text in found("justfile", "Justfile", ".justfile"):
        yield path, "just", dict.fromkeys(_RECIPE.findall(text), "")
    for path, text in found("GNUmakefile", "Makefile", "makefile"):
        yield path, "make", dict.fromkeys(" ".join(_TARGETS.findall(text)).split(), "")
    for path, text in found("Taskfile.yml", "Taskfile.yaml"):
        yield path, "task", dict.fromkeys(table(read_yaml(text).get("tasks")), "")
    for path, text in found("Rakefile"):
        rake = "bundle exec rake" if text_of(index, "Gemfile") else "rake"
        yield path, rake, dict.fromkeys(_RAKE_TASK.findall(text), "")
    for path, text in found("noxfile.py"):
        yield path, "nox -s", dict.fromkeys(_NOX_SESSION.findall(text), "")
    for path, text in found("tox.ini"):
        names = (name.removeprefix("testenv:") for name in read_ini(text) if name.startswith("testenv:"))
        yield path, "tox -e", dict.fromkeys(names, "")
    for path, text in found("pyproject.toml"):
        yield path, "tox -e", dict.fromkeys(table(at(read_toml(text), "tool", "tox", "env")), "")
    for path, text in found("composer.json"):
        yield path, "composer run", _scripts(text)
    for path, text in found("package.json"):
        # npm writes a test script that only fails into every new package.
        scripts = {name: body for name, body in _scripts(text).items() if "no test specified" not in body}
        yield path, f"{_package_manager(index, text)} run", scripts


def _scripts(manifest: str) -> dict[str, str]:
    return {name: str(body) for name, body in table(read_json(manifest).get("scripts")).items()}


def _package_manager(index: Index, manifest: str) -> str:
    declared = str(read_json(manifest).get("packageManager")).partition("@")[0]
    if declared in ("npm", *_LOCK_FILES.values()):
        return declared
    # Lock files are not indexed.
    return next((tool for name, tool in _LOCK_FILES.items() if (index.workspace.root / name).exists()), "npm")
