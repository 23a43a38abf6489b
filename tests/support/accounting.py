"""Compares the account of a name's lines with what `git grep -w` finds, line by line."""

import subprocess
from pathlib import Path

from palace.index.snapshot import Index
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import Graph
from palace.retrieval.uses.finder import find_uses

Line = tuple[str, int]


def grep_lines(root: Path, word: str) -> set[Line]:
    """Binary files have no lines. Palace's own folder is no part of the project."""
    command = ["git", "grep", "-zInwF", "--no-color", "-e", word, "--", ".", ":!.palace"]
    done = subprocess.run(command, cwd=root, capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    rows = (row.split(b"\0") for row in done.stdout.split(b"\n")[:-1])
    return {(path.decode(), int(line)) for path, line, *_ in rows}


def account(index: Index, definition: Definition) -> dict[Line, str]:
    """What Palace says of each line: "definition", "resolved", "possible", "other" or "text"."""
    usage = find_uses(index, Graph(index), definition)
    said = [
        ((definition.file.path, definition.symbol.line), "definition"),
        *(((use.file.path, use.line), "resolved" if use.resolved else "possible") for use in usage.uses),
        *(((path, line), "other") for path, lines in usage.other_lines.items() for line in lines),
        *(((path, line), "text") for path, lines in usage.text_lines.items() for line in lines),
    ]
    assert len(dict(said)) == len(said), f"a line of {definition.symbol.qualified} is counted twice"
    return dict(said)
