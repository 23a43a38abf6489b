"""Finds the runner of each test file, and writes the shell commands that run those files."""

import re
import shlex
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from palace.index.snapshot import FileEntry, Index
from palace.retrieval.testing.runners import RUNNERS, Command, Runner, Suite, TestFile, as_path
from palace_scanners.facts import NO_SYMBOL
from palace_scanners.imports import folders_above

MAX_LENGTH = 500
"""A budget may cut a longer string, and half a command would run the wrong tests."""


def commands_for(index: Index, tests: Sequence[FileEntry]) -> list[str]:
    """The commands are in the order of their best tests. A test whose runner is unknown gets none."""
    by_folder: dict[str, list[FileEntry]] = {}
    for path, file in index.catalog.by_path.items() if tests else ():
        by_folder.setdefault(path.rpartition("/")[0], []).append(file)
    suites: dict[tuple[int, str, str], list[TestFile]] = {}
    for test in tests:
        if home := _home(index, test, by_folder):
            suites.setdefault(home, []).append(_described(index, test, home[1]))

    def exists(path: str) -> bool:
        return path in index.catalog.by_path or path in index.summary.skipped

    lines = (
        line
        for (row, folder, manifest), files in suites.items()
        for line in _lines(RUNNERS[row], Suite(folder, manifest, files, exists))
    )
    return list(dict.fromkeys(lines))


def _home(
    index: Index, test: FileEntry, by_folder: dict[str, list[FileEntry]]
) -> tuple[int, str, str] | None:
    """Return the row of a test's runner, and the folder and name of its manifest."""
    text = index.text(test)
    runners = {
        row: runner
        for row, runner in enumerate(RUNNERS)
        if re.search(runner.paths, test.path)
        and not (runner.foreign_text and re.search(runner.foreign_text, text))
    }
    for folder in folders_above(test.path):
        for row, runner in runners.items():
            for glob, pattern in runner.manifests.items():
                for file in by_folder.get(folder, ()):
                    name = file.path.rpartition("/")[2]
                    if fnmatchcase(name, glob) and re.search(pattern, index.text(file)):
                        return row, folder, name
    for row, runner in runners.items():
        if runner.own_text and re.search(runner.own_text, text):
            homes = (
                folder
                for folder in folders_above(test.path)
                if any(file.path.rpartition("/")[2] in runner.manifests for file in by_folder.get(folder, ()))
            )
            return row, next(homes, ""), ""
    return None


def _described(index: Index, test: FileEntry, folder: str) -> TestFile:
    symbols = index.symbols(test)
    outermost = [s for s in symbols if s.parent == NO_SYMBOL or symbols[s.parent].kind == "module"]
    return TestFile(
        test.path.removeprefix(f"{folder}/"),
        index.details(test).package,
        [symbol.name for symbol in outermost if symbol.kind == "class"],
        [symbol.name for symbol in outermost if symbol.kind == "function"],
    )


def _lines(runner: Runner, suite: Suite) -> Iterator[str]:
    lines = [_quoted(command) for command in runner.commands(suite)]
    if len(suite.files) == 1 or all(len(line) <= MAX_LENGTH for line in lines):
        yield from lines
    else:
        half = len(suite.files) // 2
        for files in (suite.files[:half], suite.files[half:]):
            yield from _lines(runner, suite._replace(files=files))


def _quoted(command: Command) -> str:
    """A change of folder is in a subshell, so that the next command starts from the root too."""
    line = shlex.join(command.arguments)
    return f"(cd {shlex.quote(as_path(command.folder))} && {line})" if command.folder else line
