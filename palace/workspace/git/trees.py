"""Files as they were in a commit."""

from functools import lru_cache
from pathlib import Path

from palace.workspace.discovery import checkout_at
from palace.workspace.git.command import commit_of, run_git, split_nul
from palace.workspace.git_objects import read_blob

SUBMODULE_MODE = "160000"
SYMLINK_MODE = "120000"


@lru_cache(maxsize=8)
def tree_of(folder: Path, commit: str) -> dict[str, tuple[str, str]]:
    """The mode and object id of each path under a folder. `commit` is a full id, so this can be cached."""
    tree = {}
    for entry in split_nul(run_git(folder, "ls-tree", "-rz", commit)):
        details, _, path = entry.partition("\t")
        mode, _, object_id = details.split()
        tree[path] = mode, object_id
    return tree


def is_checked_out(folder: Path) -> bool:
    return checkout_at(folder) is not None and folder.resolve() == folder


def committed_contents(folder: Path, commit: str, path: str) -> bytes | None:
    tree = tree_of(folder, commit)
    if path in tree:
        mode, object_id = tree[path]
        return None if mode in (SUBMODULE_MODE, SYMLINK_MODE) else read_blob(folder, object_id, path)
    parent = path
    while parent := parent.rpartition("/")[0]:
        mode, pinned = tree.get(parent, ("", ""))
        if mode == SUBMODULE_MODE and is_checked_out(folder / parent) and commit_of(folder / parent, pinned):
            return committed_contents(folder / parent, pinned, path[len(parent) + 1 :])
    return None
