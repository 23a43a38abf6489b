"""The table of test runners: how each is recognised, and its arguments for some test files."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from palace_scanners.imports import folders_above, join

MAX_FILTER = 300
"""A longer list of Go test names costs a reader more than running the rest of their package does."""
_GO_TESTS = r"(?:Test(?!Main$)|Example|Fuzz)(?![a-z])"

Arguments = list[str]


class TestFile(NamedTuple):
    path: str
    """From the folder of the suite."""
    package: str
    types: list[str]
    functions: list[str]


class Suite(NamedTuple):
    """Test files that share a runner and a manifest."""

    folder: str
    manifest: str
    """The name of the file in that folder by which the runner was recognised, if there is one."""
    files: list[TestFile]
    exists: Callable[[str], bool]

    def has(self, name: str) -> bool:
        return self.exists(join(self.folder, name))

    def above(self, *names: str) -> list[str]:
        """The folders that hold one of these files, from the suite's own up to the root."""
        folders = folders_above(join(self.folder, "_"))
        return [folder for folder in folders if any(self.exists(join(folder, name)) for name in names)]

    @property
    def paths(self) -> Arguments:
        return [as_path(file.path) for file in self.files]

    @property
    def classes(self) -> list[str]:
        return [
            f"{file.package}.{name}".lstrip(".")
            for file in self.files
            for stem in [posixpath.basename(file.path).partition(".")[0]]
            for name in ([stem] if stem in file.types or not file.types else file.types)
        ]


class Command(NamedTuple):
    folder: str
    arguments: Arguments


class Runner(NamedTuple):
    paths: str
    """A pattern for the paths of the files that it can run."""
    manifests: Mapping[str, str]
    """Globs for the files that show a folder to use this runner, with patterns for their text."""
    commands: Callable[[Suite], Iterator[Command]]
    own_text: str = ""
    """A pattern in a test that shows this to be its runner, although no manifest says so."""
    foreign_text: str = ""
    """A pattern in a test that shows it to belong to a runner that this table lacks."""
    test_names: str = ""
    """A pattern for the functions that it collects, if a file without one is only a helper."""
    inline_mark: str = ""
    """A pattern above a function that makes it a test in any file."""


def as_path(path: str) -> str:
    """Keep a program from reading a path as an option, or as a file of options."""
    return path if re.match(r"[\w.]", path) else f"./{path}"


def _pytest(suite: Suite) -> Iterator[Command]:
    managers = [name for name in ("uv", "poetry", "pdm") if suite.above(f"{name}.lock")]
    program = [managers[0], "run", "pytest"] if managers else ["python", "-m", "pytest"]
    yield Command(suite.folder, [*program, *suite.paths])


def _vitest(suite: Suite) -> Iterator[Command]:
    yield Command(suite.folder, ["npx", "vitest", "run", *suite.paths])


def _jest(suite: Suite) -> Iterator[Command]:
    yield Command(suite.folder, ["npx", "jest", "--runTestsByPath", *suite.paths])


def _go(suite: Suite) -> Iterator[Command]:
    packages: dict[str, list[str]] = {}
    for file in suite.files:
        names = packages.setdefault(posixpath.dirname(file.path), [])
        names += [name for name in file.functions if re.match(_GO_TESTS, name)]
    for package, names in packages.items():
        pattern = f"^({'|'.join(names)})$"
        only = ["-run", pattern] if len(pattern) <= MAX_FILTER else []
        yield Command(suite.folder, ["go", "test", f"./{package}".rstrip("/"), *only])


def _cargo(suite: Suite) -> Iterator[Command]:
    """Cargo selects a target by an option, and the tests of a module in it by a filter."""
    filters: dict[str, list[str]] = {}
    for file in suite.files:
        top, *modules = file.path.removesuffix(".rs").split("/")
        if top == "tests" and modules and (len(modules) == 1 or suite.has(f"tests/{modules[0]}/main.rs")):
            target = f"--test={modules.pop(0)}"
        elif top == "src" and modules[:1] == ["bin"] and modules[1:]:
            target, modules = f"--bin={modules[1]}", modules[2:]
        elif top == "src":
            target = "--lib" if suite.has("src/lib.rs") and modules != ["main"] else "--bins"
        else:
            target, modules = "--tests", []
        modules = modules[:-1] if modules[-1:] in (["mod"], ["lib"], ["main"]) else modules
        filters.setdefault(target, []).append("".join(f"{module}::" for module in modules))
    for target, prefixes in filters.items():
        is_filtered = all(re.match(r"\w", prefix) for prefix in prefixes)
        yield Command(suite.folder, ["cargo", "test", target, *(["--", *prefixes] if is_filtered else [])])


def _maven(suite: Suite) -> Iterator[Command]:
    """A module is run from the top of its build, so that the modules it needs are built too."""
    top = suite.above("pom.xml")[-1]
    arguments = ["./mvnw" if suite.exists(join(top, "mvnw")) else "mvn", "test"]
    if top != suite.folder:
        module = as_path(posixpath.relpath(suite.folder, top or "."))
        arguments += ["-pl", module, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
    yield Command(top, [*arguments, f"-Dtest={','.join(suite.classes)}"])


def _gradle(suite: Suite) -> Iterator[Command]:
    """Each source set, such as `src/integrationTest`, has a task of its own name."""
    top = next(iter(suite.above("settings.gradle", "settings.gradle.kts")), suite.folder)
    program = "./gradlew" if suite.exists(join(top, "gradlew")) else "gradle"
    tasks: dict[str, list[TestFile]] = {}
    for file in suite.files:
        source_set = re.match(r"src/(\w+Test)/", file.path)
        tasks.setdefault(source_set[1] if source_set else "test", []).append(file)
    for task, files in tasks.items():
        module = as_path(posixpath.relpath(suite.folder or ".", top or "."))
        where = [f":{task}"] if top == suite.folder else ["-p", module, task]
        filters = [part for name in suite._replace(files=files).classes for part in ("--tests", name)]
        yield Command(top, [program, *where, *filters])


def _rspec(suite: Suite) -> Iterator[Command]:
    program = ["bundle", "exec", "rspec"] if suite.above("Gemfile") else ["rspec"]
    yield Command(suite.folder, [*program, *suite.paths])


def _phpunit(suite: Suite) -> Iterator[Command]:
    """Before version 10, PHPUnit ignores every path after the first."""
    program = "vendor/bin/phpunit" if suite.has("composer.json") else "phpunit"
    return (Command(suite.folder, [program, path]) for path in suite.paths)


def _dotnet(suite: Suite) -> Iterator[Command]:
    condition = "|".join(f"FullyQualifiedName~{name}." for name in suite.classes)
    yield Command("", ["dotnet", "test", as_path(join(suite.folder, suite.manifest)), "--filter", condition])


_SCRIPTS = r"\.[cm]?[jt]sx?$"
_OTHER_SCRIPT_RUNNERS = r"""["'](?:@playwright/test|node:test|bun:test|ava)["']|\bcy\.\w+\("""

RUNNERS = (
    Runner(
        r"\.py$",
        {"pytest.ini": "", "pytest.toml": ""}
        | dict.fromkeys(("pyproject.toml", "setup.cfg", "tox.ini", "setup.py"), r"\bpytest\b"),
        _pytest,
        own_text=r"(?m)^(?:import pytest|from pytest|(?:async )?def test)",
    ),
    Runner(
        _SCRIPTS,
        {"vitest.config.*": "", "package.json": r'"vitest[" ]'},
        _vitest,
        foreign_text=_OTHER_SCRIPT_RUNNERS,
    ),
    Runner(
        _SCRIPTS,
        {"jest.config.*": "", "package.json": r'"jest[" ]'},
        _jest,
        foreign_text=_OTHER_SCRIPT_RUNNERS,
    ),
    Runner(r"\.go$", {"go.mod": ""}, _go, test_names=_GO_TESTS),
    Runner(r"\.rs$", {"Cargo.toml": r"\[package\]"}, _cargo, inline_mark=r"#\[(?:\w+::)*(?:rs)?test\b"),
    Runner(r"\.(?:java|kt)$", {"pom.xml": ""}, _maven),
    Runner(r"\.(?:java|kt)$", {"build.gradle": "", "build.gradle.kts": ""}, _gradle),
    Runner(r"_spec\.rb$", {".rspec": "", "Gemfile": ""}, _rspec, own_text=r"\bRSpec\b"),
    Runner(
        r"\.php$",
        {"phpunit*.xml*": "", "composer.json": "phpunit/phpunit"},
        _phpunit,
        foreign_text=r"(?m)^(?:it|test|describe)\(",
    ),
    Runner(r"\.cs$", {"*.csproj": ""}, _dotnet),
)
"""A test belongs to the runner with the nearest manifest above it, and on a tie to the earlier row."""
