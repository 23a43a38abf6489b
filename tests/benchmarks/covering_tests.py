"""Compares the tests that `--impact` lists with the tests that really run a function.

`record` runs each test file of a project alone, under coverage.py or `go test -coverprofile`, and writes
which files ran each function. `score` asks the installed Palace about a seeded sample of those functions.
"""

import argparse
import ast
import json
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from palace.operations.code.graph import impact
from palace.project import Project

Lines = dict[str, set[int]]
_CONTEXT_PLUGIN = """
import coverage

def pytest_runtest_logstart():
    coverage.Coverage.current().switch_context("test")
"""
_GO_FUNCTION = re.compile(r"^func (?:\((?:\w+ )?\*?(\w+)[^)]*\) )?(\w+).*\{\n(?s:.*?)^\}", re.MULTILINE)


def python_coverage(root: Path, test: Path, python: str) -> Lines:
    """Only lines that ran inside a test count, with its fixtures. Those that ran on import don't."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in_test.py").write_text(_CONTEXT_PLUGIN)
        environment = {"PYTHONPATH": folder, "COVERAGE_FILE": f"{folder}/data", "PATH": "/usr/bin:/bin"}
        for arguments in (
            ["run", "--rcfile=/dev/null", "--source=src", "-m", "pytest", "-p", "in_test", str(test)],
            ["json", "--rcfile=/dev/null", "--contexts=test", "-o", f"{folder}/json"],
        ):
            command = [python, "-m", "coverage", *arguments]
            subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)
        files = json.loads(Path(folder, "json").read_text())["files"]
    return {path: set(report["executed_lines"]) for path, report in files.items()}


def go_coverage(root: Path, test: Path, go: str) -> Lines:
    names = re.findall(r"^func ((?:Test|Example)\w*)\(", test.read_text(), re.MULTILINE)
    module = (root / "go.mod").read_text().split()[1]
    lines: Lines = {}
    with tempfile.TemporaryDirectory() as folder:
        options = [f"-coverprofile={folder}/data", f"-coverpkg={module}/...", "-vet=off"]
        command = [go, "test", *options, "-run", f"^({'|'.join(names)})$", "."]
        subprocess.run(command, cwd=test.parent, capture_output=True, check=False)
        for path, line in re.findall(r"(?m)^(\S+):(\d+)\.\S+ \d+ [1-9]", Path(folder, "data").read_text()):
            lines.setdefault(path.removeprefix(f"{module}/"), set()).add(int(line))
    return lines


def functions_in(file: Path) -> Iterator[tuple[str, range]]:
    """Yield the name and the body's lines of each function and method. Nested ones belong to their parent."""
    text = file.read_text()
    if file.suffix == ".go":
        for found in _GO_FUNCTION.finditer(text):
            first, last = (text.count("\n", 0, offset) + 1 for offset in found.span())
            if found[2] != "init":
                yield ".".join(filter(None, found.groups())), range(first, last + 1)
        return
    pending = [("", node) for node in ast.parse(text).body]
    for owner, node in pending:
        if isinstance(node, ast.ClassDef):
            pending += [(f"{owner}{node.name}.", member) for member in node.body]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield owner + node.name, range(node.body[0].lineno, (node.end_lineno or 0) + 1)


def record(root: Path, program: str) -> dict[str, list[str]]:
    is_go = (root / "go.mod").exists()
    tests = [t for t in root.glob("**/*_test.go" if is_go else "tests/**/test_*.py") if "/_" not in str(t)]
    runners: dict[str, set[str]] = {}
    for test in tests:
        for path, lines in (go_coverage if is_go else python_coverage)(root, test, program).items():
            for name, body in functions_in(root / path):
                if lines.intersection(body):
                    runners.setdefault(f"{path} {name}", set()).add(test.relative_to(root).as_posix())
    return {function: sorted(files) for function, files in sorted(runners.items())}


def score(root: Path, runners: dict[str, list[str]], seed: int, *, show: bool) -> None:
    project = Project(root)
    rows = []
    for function in random.Random(seed).sample(sorted(runners), min(100, len(runners))):
        path, name = function.split()
        listed = impact(project, name, path).tests
        right = [test in runners[function] for test in listed]
        rows.append((any(right), any(right[:1]), len(listed), sum(right), len(runners[function])))
        if show and not any(right[:1]):
            print("later" if any(right) else "MISS ", function, listed[:3], "not", runners[function][:3])
    holds, first, length, hits, running = (mean(column) for column in zip(*rows, strict=True))
    print(
        f"{root.name}: {len(rows)} functions, holds {holds:.0%}, first {first:.0%}, mean length {length:.1f},"
        f" precision {hits / (length or 1):.0%}, recall {hits / running:.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "score"])
    parser.add_argument("root", type=Path)
    parser.add_argument("coverage", type=Path, help="The JSON file that `record` writes and `score` reads.")
    parser.add_argument("--program", default="go", help="`go`, or a Python that can run the project's tests.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="Print each function whose first test is wrong.")
    arguments = parser.parse_args()
    root = arguments.root.resolve()
    if arguments.action == "record":
        arguments.coverage.write_text(json.dumps(record(root, arguments.program), indent=1))
    else:
        score(root, json.loads(arguments.coverage.read_text()), arguments.seed, show=arguments.show)


if __name__ == "__main__":
    main()
