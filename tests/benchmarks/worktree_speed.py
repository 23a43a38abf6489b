"""How long `palace hook pre-edit` takes with five worktrees, as a multiple of `git status --porcelain`.

The repository is cloned into a temporary folder. The file is the Python file at the 90th percentile by size,
unless one is given. The first edit of a file that changed elsewhere parses it, and later ones don't.
It fails if a case is above the target.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from speed_probes import Shell

TARGET = 4
WORKTREES = 5
HOOK = [sys.executable, "-P", "-m", "palace", "hook", "pre-edit"]
STATUS = ["git", "status", "--porcelain"]
RETURN = re.compile(r"^ +return .*\n", re.MULTILINE)


def make_worktrees(repository: Path, folder: Path) -> list[Shell]:
    shells = [Shell(folder / f"tree{number}", dict(os.environ)) for number in range(WORKTREES)]
    Shell(folder, dict(os.environ)).output(["git", "clone", "-q", "--shared", str(repository), "tree0"])
    for shell in shells[1:]:
        shells[0].output(["git", "worktree", "add", "-q", str(shell.folder)])
    # Git reads every file that is as new as its index, which would make `git status` slow.
    time.sleep(2)
    shells[0].output(STATUS)
    return shells


def large_file(shell: Shell) -> str:
    paths = shell.output(["git", "ls-files", "-z", "*.py"]).decode().split("\0")[:-1]
    texts = {path: (shell.folder / path).read_text(errors="replace") for path in paths}
    usable = [path for path in paths if len(RETURN.findall(texts[path])) >= WORKTREES]
    paths.sort(key=lambda path: len(texts[path]))
    return next(path for path in paths[len(paths) * 9 // 10 :] if path in usable)


def measure(here: Shell, path: str, line: str, conflicts: int, runs: int) -> list[float]:
    """Return the median seconds of git, of the first edit of the file, and of a later edit."""
    times = []
    for run in range(runs):
        fields = {"session_id": f"{conflicts}-{run}", "cwd": str(here.folder), "tool_name": "Edit"}
        opening, edit = (
            json.dumps({**fields, "tool_input": {"file_path": file, "old_string": line}}).encode()
            for file in ("no-such-file", path)
        )
        if run == 0:
            check = edit.replace(b'"session_id": "', b'"session_id": "check-')
            if (answer := here.output(HOOK, check)).count(b"another worktree") != conflicts:
                sys.exit(f"Expected {conflicts} conflicts, but the hook said: {answer.decode()}")
        here.output(HOOK, opening)  # This starts the session, as the client's first hook would have.
        shutil.rmtree(here.folder / ".git/palace/outlines", ignore_errors=True)
        times.append((here.seconds(STATUS), here.seconds(HOOK, edit), here.seconds(HOOK, edit)))
    return [statistics.median(column) for column in zip(*times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--file")
    parser.add_argument("--runs", type=int, default=21)
    arguments = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        here, *others = make_worktrees(arguments.repository.resolve(), Path(folder))
        path = arguments.file or large_file(here)
        text = (here.folder / path).read_text()
        returns = list(RETURN.finditer(text))
        print(f"{path}, {len(text.splitlines())} lines")
        print(f"{'worktrees that changed it':<26}{'status ms':>10}{'first':>7}{'later':>7}")
        for changed in (0, 1, len(others)):
            for number, other in enumerate(others[:changed]):
                end = returns[number * len(returns) // len(others)].end() - 1
                (other.folder / path).write_text(f"{text[:end]}  # changed{text[end:]}")
            status, first, later = measure(here, path, returns[0][0], changed, arguments.runs)
            ratios += [first / status, later / status]
            print(f"{changed:<26}{status * 1000:>10.0f}{first / status:>7.1f}{later / status:>7.1f}")
    if max(ratios) > TARGET:
        sys.exit(f"That is above the target of {TARGET}.")


if __name__ == "__main__":
    main()
