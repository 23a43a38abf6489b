"""How long a warm server takes to list a name's uses, as a multiple of what `git grep -w` takes.

The names are the project's own definitions whose words stand in nearest to 100 files. The server is warmed
with one search and the uses of one rare name. Each name is then asked for the first time, and later again.
It fails if either median is above the target.
"""

import argparse
import os
import statistics
import sys
from collections import Counter
from pathlib import Path

from speed_probes import Shell, median_of

from palace.index.roles import Role
from palace.index.snapshot import Index
from palace.index.words import ascii_words
from palace.project import Project
from palace_scanners.languages import language_of

TARGET = 3
FILES = 100
PALACE = [sys.executable, "-P", "-m", "palace"]


def defined_names(index: Index) -> dict[str, int]:
    """Each name that the source code defines, with the number of files in which it stands."""
    files = index.catalog.by_id.values()
    counts = Counter(word for file in files for word in set(ascii_words("\n".join(index.lines(file)))))
    code = (file for file in files if file.role == Role.SOURCE and language_of(file.path).grammar)
    names = {symbol.name for file in code for symbol in index.symbols(file) if symbol.name.isidentifier()}
    return {name: counts[name.encode()] for name in sorted(names)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--names", type=int, default=15)
    arguments = parser.parse_args()
    with Project(arguments.repository.resolve()) as project:
        files = project.index.answer(defined_names)
    names = sorted(files, key=lambda name: abs(files[name] - FILES))[: arguments.names]
    shell = Shell(arguments.repository, dict(os.environ))

    def grep_seconds(name: str) -> float:
        return median_of(lambda _: shell.seconds(["git", "grep", "-nw", name]), 3)

    with shell.server([*PALACE, "serve"]) as server:
        server.seconds("explore", "where settings are read")
        server.seconds_for("explore_uses", {"symbol": next(name for name in files if files[name] == 2)})
        rows = [(grep_seconds(name), server.seconds_for("explore_uses", {"symbol": name})) for name in names]
        repeats = [server.seconds_for("explore_uses", {"symbol": name}) for name in names]
        memory = server.resident_bytes()

    print(f"{'name':<28}{'files':>6}{'grep ms':>9}{'first':>8}{'again':>8}")
    ratios = [(first / grep, again / grep) for (grep, first), again in zip(rows, repeats, strict=True)]
    for name, (grep, _), (first, again) in zip(names, rows, ratios, strict=True):
        print(f"{name:<28}{files[name]:>6}{grep * 1000:>9.0f}{first:>8.1f}{again:>8.1f}")
    first, again = map(statistics.median, zip(*ratios, strict=True))
    print(f"Median: {first:.1f} times grep at first, {again:.1f} again. The server holds {memory >> 20} MB.")
    if max(first, again) > TARGET:
        sys.exit(f"That is above the target of {TARGET}.")


if __name__ == "__main__":
    main()
