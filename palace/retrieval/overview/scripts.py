"""The commands that are written out in a project's guides and CI files."""

import re
from collections.abc import Iterable, Iterator

from palace.index.rooms.guides import guides
from palace.index.snapshot import Index
from palace_outputs.documents.code.overview import Command, Purpose
from palace_scanners.manifests import at, items, read_yaml, table

MAX_CHARACTERS = 100
MAX_CI_FILES = 30

_LAUNCHER = (
    r"(?:\w+=\S+ )*(?:(?:uv|poetry|pdm|hatch|pipenv) run (?:--\S+ )*|python3? (?:-\w+ )*?(?:-m |\S+\.py )?"
    r"|bundle exec |npx |(?:pnpm|yarn)(?: exec)? )?(?:[\w.]+/)*"
)
_MAVEN = r"mvnw?(?: \S+)*? "
_GRADLE = r"gradlew?(?: -\S+)* "
_TOOLS: dict[Purpose, str] = {
    "test": r"pytest|unittest|runtests\.py|manage\.py test|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest"
    rf"|(?:go|cargo|dotnet|swift|mix|deno|bun|rails|rake) test|cargo nextest run|{_MAVEN}(?:test|verify)"
    rf"|{_GRADLE}test|node --test",
    "lint": r"ruff check|flake8|pylint|mypy|pyright|pre-commit run|eslint|biome (?:check|lint)|xo|tsc$"
    r"|tsc --noEmit|golangci-lint run|go vet|cargo clippy|rubocop|phpstan|phpcs|swiftlint",
    "build": rf"(?:go|cargo|dotnet|swift|uv|poetry|vite|next) build|cmake --build|{_MAVEN}package"
    rf"|{_GRADLE}(?:build|assemble)",
    "run": rf"manage\.py runserver|rails s(?:erver)?|artisan serve|{_MAVEN}spring-boot:run|{_GRADLE}bootRun",
}
_CALLS = {purpose: re.compile(rf"{_LAUNCHER}({tools})(?: |$)") for purpose, tools in _TOOLS.items()}
# A line with a variable, a placeholder or a second command can't be run as it stands, and one that
# rewrites files or waits for changes is not the plain check.
_NOT_PLAIN = re.compile(r"[$`;&|<>{}\[\]\\%]|--(?:fix|write|watch|update|help|version|no-run)|[^ -~]")
_NARROWED = re.compile(r" (?:--(?:package|example|features|target|test|bench)|-(?:p|k|run|bench|Dtest))\b|::")
_CI_FILE = re.compile(
    r"\.(?:github|gitea|forgejo)/workflows/(?!.*(?:bench|release|publish|deploy|fuzz|docs))[^/]+\.ya?ml"
)
_OTHER_CI = (".gitlab-ci.yml", ".travis.yml", ".circleci/config.yml", "azure-pipelines.yml")
_STEP = re.compile(r"(?m)^[ \t]*(?:- +)?(?:(?:run|script|command): +)?")
_CODE_BLOCK = re.compile(r"(?ms)^ *```[^\n]*\n(.*?)^ *```|((?:^(?: {4}|\t)[^\n]*\n)+)")
_CHANGE_FOLDER = re.compile(r"cd ([\w./-]+)")


def text_of(index: Index, path: str) -> str:
    """Return an indexed file's text with its secrets masked, or nothing if there is no such file."""
    file = index.catalog.by_path.get(path)
    return "".join(f"{line.rstrip()}\n" for line in index.lines(file)) if file else ""


def purpose_of(line: str) -> Purpose | None:
    if len(line) > MAX_CHARACTERS or _NOT_PLAIN.search(line):
        return None
    return next((purpose for purpose, call in _CALLS.items() if call.match(line)), None)


def tool_of(command: Command) -> str:
    """Return the tool that a command calls, so that two ways to call it count as one."""
    call = _CALLS[command.purpose].match(command.command.rpartition(" && ")[2])
    return call[1].split()[0] if call else command.command


def in_guides(index: Index) -> list[Command]:
    return _plainest(
        command
        for file in guides(index)
        for fenced, indented in _CODE_BLOCK.findall(text_of(index, file.path))
        for command in _in_script(index, fenced or indented, file.path)
    )


def in_ci(index: Index) -> list[Command]:
    found: list[Command] = []
    for path in sorted(filter(_CI_FILE.fullmatch, index.catalog.by_path))[:MAX_CI_FILES]:
        workflow = read_yaml(text_of(index, path))
        for job in table(workflow.get("jobs")).values():
            usual = (at(each, "defaults", "run", "working-directory") for each in (job, workflow))
            default = next(filter(None, usual), "")
            for step in map(table, items(at(job, "steps"))):
                script, folder = step.get("run"), step.get("working-directory", default)
                if isinstance(script, str) and isinstance(folder, str):
                    found += _in_script(index, f"cd {folder or '.'}\n{script}", path)
    for path in _OTHER_CI:
        found += _in_script(index, _STEP.sub("", text_of(index, path)), path)
    return _plainest(found)


def _in_script(index: Index, script: str, source: str) -> Iterator[Command]:
    """Yield the lines that call a known tool, each with the `cd` that it needs."""
    folder = "."
    for written in script.split("\n"):
        line = written.strip().removeprefix("$ ").partition(" #")[0].strip()
        if line.startswith("cd "):
            change = _CHANGE_FOLDER.fullmatch(line)
            if not change or folder != ".":
                return
            folder = change[1].removeprefix("./").rstrip("/") or "."
            if folder != "." and not any(path.startswith(f"{folder}/") for path in index.catalog.by_path):
                return
        elif (purpose := purpose_of(line)) and not _NARROWED.search(line):
            command = line if folder == "." else f"cd {folder} && {line}"
            yield Command(purpose=purpose, command=command, source=source)


def _plainest(commands: Iterable[Command]) -> list[Command]:
    """Keep each tool's shortest command, as the longer ones cover special cases."""
    best: dict[tuple[str, str], Command] = {}
    for command in commands:
        key = (command.purpose, tool_of(command))
        best[key] = min(best.get(key, command), command, key=_specialness)
    return list(best.values())


def _specialness(command: Command) -> tuple[bool, int]:
    # Go's tools cover only one folder unless they are given `./...`.
    return "./..." not in command.command, len(command.command)
