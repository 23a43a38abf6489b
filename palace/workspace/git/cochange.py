"""Files that history shows changing together."""

from collections import Counter

from palace.workspace.git.command import GitError, run_git
from palace.workspace.workspace import Workspace

COMMITS = 200
MAX_FILES_IN_COMMIT = 30
"""A larger commit is a reformat or an import, and ties nothing together."""
MIN_TIMES = 2
MIN_SHARE = 0.2
MOST = 10


def changed_together(workspace: Workspace, path: str) -> list[str]:
    """Return the files that often change in the same commit as this one, the most frequent first.

    Some of them may no longer exist.
    """
    if not workspace.is_git:
        return []
    options = (
        "--no-merges",
        "--full-diff",
        "--relative",
        "--no-renames",
        "--name-only",
        "--no-show-signature",
    )
    try:
        log = run_git(workspace.root, "log", f"-n{COMMITS}", "-z", "--format=%x01", *options, "--", path)
    except GitError:  # no commit yet, or no git
        return []
    commits = [
        {name.lstrip("\n") for name in entry.split("\0")} - {""}
        for entry in log.decode(errors="replace").split("\x01")
    ]
    focused = [files for files in commits if 0 < len(files) <= MAX_FILES_IN_COMMIT]
    times = Counter(other for files in focused for other in files if other != path)
    often = [other for other, count in times.items() if count >= max(MIN_TIMES, MIN_SHARE * len(focused))]
    return sorted(often, key=lambda other: (-times[other], other))[:MOST]
