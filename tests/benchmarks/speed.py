"""How fast Palace is, as ratios to two baselines measured in the same run. See docs/benchmarks.md.

    python tests/benchmarks/speed.py REPOSITORY [--release PROGRAM] [--codegraph PROGRAM] [--large REPOSITORY]

Each repository's last commit is cloned into a temporary folder, so the original is never scanned or edited.
"""

import argparse
import json
import os
import platform
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from speed_probes import Shell, folder_bytes, median_of
from speed_queries import ISSUES, SHORT

GIT_STATUS = ("git", "status", "--porcelain")
NEW_WORKTREE = ("worktree", "add", "-q", "--detach")
OFFLINE = {f"CODEGRAPH_{name}": "1" for name in ("NO_UPDATE_CHECK", "NO_DOWNLOAD", "NO_DAEMON")}
OFFLINE["CODEGRAPH_TELEMETRY"] = "0"
FUNCTIONS = {".py": "\n\ndef {}():\n    return 1\n", ".c": "\nint {}(void) {{ return 1; }}\n"}


@dataclass(frozen=True)
class Tool:
    name: str
    program: list[str]
    build: str
    check: str
    update: str
    serve: list[str]
    search_tool: str
    index_folder: str


PALACE = Tool(
    "Palace",
    [sys.executable, "-P", "-m", "palace"],
    "scan",
    "check",
    "scan",
    ["serve"],
    "explore",
    ".palace/index",
)


def path_of(program: str) -> str:
    return os.path.abspath(shutil.which(program) or sys.exit(f"{program} is not a program. Give its path."))


def codegraph(program: str) -> Tool:
    return Tool(
        "codegraph",
        [path_of(program)],
        "init",
        "status",
        "sync",
        ["serve", "--mcp"],
        "codegraph_explore",
        ".codegraph",
    )


# Each figure's label, and its unit: MB, or a ratio to a bare parse (P) or to `git status` (G).
ROWS = {
    "cold": ("cold scan, graph included", "P"),
    "worktree": ("first scan of a new worktree", "P"),
    "clone": ("first scan of another clone", "P"),
    "check": ("`check`", "G"),
    "edit": ("`scan` after one edit", "G"),
    "new": ("`scan` after one new file", "G"),
    "shell": ("`explore` from the shell", "G"),
    "short": ("warm MCP `explore`, a short query", "G"),
    "issue": ("warm MCP `explore`, a whole issue", "G"),
    "context": ("warm MCP `explore_context`", "G"),
    "hook": ("`hook pre-edit`", "G"),
    "first hook": ("`hook pre-edit`, first on a file with a note", "G"),
    "peak": ("peak memory of the cold scan, all processes", "MB"),
    "server": ("memory of the warm server", "MB"),
    "disk": ("index on disk", "MB"),
}
LARGE_ROWS = ("cold", "worktree", "check", "edit", "new", "shell", "short", "context", "peak", "disk")


@dataclass
class Trial:
    """One tool on one fresh clone."""

    tool: Tool
    shell: Shell
    runs: int
    figures: dict[str, float] = field(default_factory=dict)

    def scan_cold(self) -> None:
        self.shell.output([*self.tool.program, "--version"])
        os.sync()
        seconds, peak = self.shell.seconds_and_peak([*self.tool.program, self.tool.build])
        disk = folder_bytes(self.shell.folder / self.tool.index_folder)
        self.figures.update(cold=seconds, peak=peak, disk=disk)

    def scan_copy(self, figure: str, *git_arguments: str) -> None:
        with tempfile.TemporaryDirectory(dir=self.shell.folder.parent) as folder:
            self.shell.output(["git", *git_arguments, folder])
            os.sync()
            self.figures[figure] = self.shell.at(Path(folder)).seconds([*self.tool.program, self.tool.build])

    def commands(self) -> dict[str, Callable[[int], float]]:
        edited = self._typical_file()

        def edit_and_scan(run: int) -> float:
            with edited.open("a", encoding="utf-8") as file:
                file.write(FUNCTIONS[edited.suffix].format(f"added_in_run_{run}"))
            return self._seconds(self.tool.update)

        def add_and_scan(run: int) -> float:
            text = edited.read_text("utf-8") + FUNCTIONS[edited.suffix].format(f"new_in_run_{run}")
            edited.with_stem(f"new_{run}").write_text(text, "utf-8")
            return self._seconds(self.tool.update)

        return {
            "check": lambda _: self._seconds(self.tool.check),
            "shell": lambda run: self._seconds("explore", SHORT[run]),
            "edit": edit_and_scan,
            "new": add_and_scan,
        }

    def run_hooks(self) -> None:
        edited = self._typical_file()
        self._seconds("store", "Callers rely on the order here.", "--path", str(edited))

        def hook(event: str, session: int) -> float:
            message = {"session_id": str(session), "tool_input": {"file_path": str(edited)}}
            return self.shell.seconds([*self.tool.program, "hook", event], json.dumps(message).encode())

        for session in range(self.runs + 1):
            hook("session-start", session)
        self.figures["first hook"] = median_of(lambda run: hook("pre-edit", run), self.runs)
        self.figures["hook"] = median_of(lambda run: hook("pre-edit", run), self.runs)

    def ask_server(self) -> None:
        with self.shell.server([*self.tool.program, *self.tool.serve]) as server:
            for name, queries in (("short", SHORT), ("issue", ISSUES)):
                self.figures[name] = median_of(
                    lambda run, queries=queries: server.seconds(self.tool.search_tool, queries[run]),
                    min(2 * self.runs, len(queries) - 1),
                )
            if self.tool.search_tool == PALACE.search_tool:
                self.figures["context"] = median_of(
                    lambda run: server.seconds_for("explore_context", {"task": SHORT[-1 - run]}), self.runs
                )
            self.figures["server"] = server.resident_bytes()

    def _seconds(self, *arguments: str) -> float:
        return self.shell.seconds([*self.tool.program, *arguments])

    def _typical_file(self) -> Path:
        """The file of median size in the commoner of Python and C, among those that aren't empty."""
        listed = (self.shell.output(["git", "ls-files", "-z", f"*{suffix}"]) for suffix in FUNCTIONS)
        names = max((each.decode().split("\0")[:-1] for each in listed), key=len)
        sizes = sorted(((self.shell.folder / name).stat().st_size, name) for name in names)
        filled = [name for size, name in sizes if size] or sys.exit(
            "The repository has no Python or C to edit."
        )
        return self.shell.folder / filled[len(filled) // 2]


def run_commands(trials: list[Trial]) -> None:
    """The tools take turns, so that a change in the machine's speed falls on all of them."""
    os.sync()
    commands = [trial.commands() for trial in trials]
    for name in commands[0]:
        rounds = [[each[name](run) for each in commands] for run in range(trials[0].runs + 1)]
        for trial, times in zip(trials, zip(*rounds[1:], strict=True), strict=True):
            trial.figures[name] = statistics.median(times)


def clone(repository: Path, scratch: Path, name: str) -> Shell:
    environment = os.environ | OFFLINE | {"PALACE_HOME": str(scratch / "home")}
    # An installed program runs from compiled bytecode, whatever this shell says.
    if environment.pop("PYTHONDONTWRITEBYTECODE", None):
        environment.setdefault("PYTHONPYCACHEPREFIX", str(scratch / "bytecode"))
    Shell(scratch, environment).output(["git", "clone", "-q", str(repository.resolve()), name])
    return Shell(scratch / name, environment)


def git_seconds(shell: Shell, runs: int) -> float:
    os.sync()
    # Git reads again every file written in the same second as its index, until the index is written again.
    shell.output(["git", "update-index", "--refresh", "--force-write-index"])
    return median_of(lambda _: shell.seconds(GIT_STATUS), 3 * runs)


def cell(value: float, unit: str, baselines: dict[str, float]) -> str:
    if unit == "MB":
        return f"{value / 1e6:.0f} MB"
    ratio = value / baselines[unit]
    return f"{duration(value)} ({ratio:.{2 if ratio < 1 else 1}f}x)"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def size_of(shell: Shell) -> tuple[int, int]:
    names = shell.output(["git", "ls-files", "-z"]).split(b"\0")[:-1]
    return len(names), sum(os.lstat(shell.folder / os.fsdecode(name)).st_size for name in names)


def compare_sizes(small: Trial, large: Trial) -> None:
    large.scan_cold()
    large.scan_copy("worktree", *NEW_WORKTREE)
    run_commands([large])
    large.ask_server()
    (few, light), (many, heavy) = size_of(small.shell), size_of(large.shell)
    rows = [["files", f"{few:,}", f"{many:,}", f"{many / few:.1f}"]]
    rows.append(["their size", cell(light, "MB", {}), cell(heavy, "MB", {}), f"{heavy / light:.1f}"])
    for name in LARGE_ROWS:
        label, unit = ROWS[name]
        pair = small.figures[name], large.figures[name]
        shown = [cell(value, unit, {}) if unit == "MB" else duration(value) for value in pair]
        rows.append([label, *shown, f"{pair[1] / pair[0]:.1f}"])
    print_table(["Work", "Base", "Large", "Times"], rows)


def benchmark(repository: Path, tools: list[Tool], large: Path | None, runs: int, scratch: Path) -> None:
    trials = [Trial(tool, clone(repository, scratch, tool.name), runs) for tool in tools]
    first = trials[0].shell
    # A rehearsal compiles the scan's modules, so that the cold scan is cold only as to its index.
    rehearsal = scratch / "rehearsal"
    rehearsal.mkdir()
    (rehearsal / "sample.py").write_text("import os\n")
    for tool in tools:
        if tool.build == PALACE.build:
            first.output([*tool.program, "scan", "--root", str(rehearsal)])
    parses = sorted(first.parse_seconds() for _ in range(min(runs, 3)))
    baselines = {"P": parses[len(parses) // 2], "G": git_seconds(first, runs)}
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}.")
    print(f"A bare parse: {duration(baselines['P'])}. `git status`: {duration(baselines['G'])}.", flush=True)
    for trial in trials:
        trial.scan_cold()
        trial.scan_copy("worktree", *NEW_WORKTREE)
        trial.scan_copy("clone", "clone", "-q", ".")
    run_commands(trials)
    for trial in trials:
        trial.ask_server()
    trials[0].run_hooks()
    rows = [
        [
            label,
            *(
                cell(trial.figures[name], unit, baselines) if name in trial.figures else ""
                for trial in trials
            ),
        ]
        for name, (label, unit) in ROWS.items()
    ]
    print_table(["Work", *(tool.name for tool in tools)], rows)
    if large:
        compare_sizes(trials[0], Trial(PALACE, clone(large, scratch, "large"), runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path, help="a git repository with Python code, such as Django 4.2")
    parser.add_argument("--release", metavar="PROGRAM", help="also measure this earlier `palace` program")
    parser.add_argument("--codegraph", metavar="PROGRAM", help="also measure this `codegraph` program")
    parser.add_argument("--large", metavar="REPOSITORY", type=Path, help="compare with a larger repository")
    parser.add_argument(
        "--runs", type=int, default=7, choices=range(1, len(SHORT)), metavar="N", help="runs to a median"
    )
    options = parser.parse_args()
    tools = [PALACE]
    tools += [replace(PALACE, name="release", program=[path_of(options.release)])] if options.release else []
    tools += [codegraph(options.codegraph)] if options.codegraph else []
    with tempfile.TemporaryDirectory(prefix="palace-speed-") as scratch:
        benchmark(options.repository, tools, options.large, options.runs, Path(scratch))


if __name__ == "__main__":
    main()
