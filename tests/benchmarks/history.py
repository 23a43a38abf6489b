"""How many of the commits that `git log -L` gives are in a symbol's history, and how long that takes.

The functions are a seeded random sample of the repository's source code. A warm server and git take turns,
function by function. Every trace is forgotten first, so the first call for a file has to run git.
Reformatting is judged apart from Palace: the lines in git's own patch differ only in spaces and punctuation.
It fails if the share of commits is below the target, or if a repeat is slower than git.
"""

import argparse
import os
import random
import re
import sqlite3
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

from speed_probes import Shell

from palace.index.roles import Role
from palace.index.snapshot import Index
from palace.operations.code.history import history_of
from palace.project import Project
from palace.retrieval.definitions import Definition, definitions_in
from palace_scanners.facts import CALLABLE_KINDS

TARGET = 0.9
PALACE = [sys.executable, "-P", "-m", "palace"]


def functions(index: Index) -> list[Definition]:
    files = [file for _, file in sorted(index.catalog.by_path.items()) if file.role == Role.SOURCE]
    found = definitions_in(index, files)
    return [each for each in found if each.symbol.kind in CALLABLE_KINDS and not each.symbol.declaration]


def real_changes(log: str) -> set[str]:
    """Return the commits of `git log -L` that do more than reformat. A merge, which has no patch, counts."""
    found = set()
    for entry in log.split("\0")[1:]:
        commit, *lines = entry.split("\n")
        lines = [line for line in lines if not line.startswith(("--- ", "+++ "))]
        old, new = ("".join(line[1:] for line in lines if line[:1] in (" ", sign)) for sign in "-+")
        if not new or re.sub(r"""[\s,;'"()\\]""", "", old) != re.sub(r"""[\s,;'"()\\]""", "", new):
            found.add(commit)
    return found


def measure(root: Path, count: int, seed: int) -> bool:
    shell = Shell(root, dict(os.environ))
    shell.output([*PALACE, "scan"])
    with closing(sqlite3.connect(root / ".palace/index/history.db")) as connection, connection:
        connection.execute("DELETE FROM versions")
    ratios: dict[str, list[float]] = {
        "first call": [],
        "in a new file": [],
        "in a known file": [],
        "repeat": [],
    }
    wanted = held = extra = 0
    known, git_times = set(), []
    with Project(root) as project, shell.server([*PALACE, "serve"]) as server:
        sample = random.Random(seed).sample(project.index.answer(functions), count)
        server.seconds("explore", "where settings are read")
        for file, _, symbol in sample:
            target, lines = (
                f"{file.path}:{symbol.line}",
                f"-L{symbol.first_line},{symbol.end_line}:{file.path}",
            )
            first = server.seconds_for("explore_history", {"target": target})
            started = time.perf_counter()
            log = shell.output(["git", "log", "--format=%x00%H", lines]).decode(errors="replace")
            git_times.append(git := time.perf_counter() - started)
            ratios["repeat"].append(server.seconds_for("explore_history", {"target": target}) / git)
            ratios["first call"].append(first / git)
            ratios["in a known file" if file.path in known else "in a new file"].append(first / git)
            known.add(file.path)
            ours, theirs = {each.commit for each in history_of(project, target).commits}, real_changes(log)
            wanted, held, extra = wanted + len(theirs), held + len(theirs & ours), extra + len(ours - theirs)
            if missed := theirs - ours:
                print(f"  {lines} lacks {' '.join(sorted(commit[:8] for commit in missed))}", file=sys.stderr)
    print(f"{root.name}: {held} of {wanted} commits ({held / wanted:.1%}), and {extra} more.")
    print(f"  git log -L: {statistics.median(git_times) * 1000:.0f} ms. Median time as a multiple of that:")
    for name, values in ratios.items():
        if values:
            print(f"  {name}: {statistics.median(values):.2f} ({len(values)} calls)")
    return held >= TARGET * wanted and statistics.median(ratios["repeat"]) < 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--functions", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    passed = [measure(root.resolve(), arguments.functions, arguments.seed) for root in arguments.repositories]
    if not all(passed):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
