"""Files as they were in a commit."""

import os
import threading
from functools import lru_cache
from pathlib import Path

from palace.workspace.discovery import checkout_at, enclosing_checkout
from palace.workspace.git.command import (
    SAFE_ENVIRONMENT,
    SAFE_SETTINGS,
    GitError,
    commit_of,
    git_program,
    run_git,
    split_nul,
)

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
        return None if mode in (SUBMODULE_MODE, SYMLINK_MODE) else _blob_reader(folder).read(object_id)
    parent = path
    while parent := parent.rpartition("/")[0]:
        mode, pinned = tree.get(parent, ("", ""))
        if mode == SUBMODULE_MODE and is_checked_out(folder / parent) and commit_of(folder / parent, pinned):
            return committed_contents(folder / parent, pinned, path[len(parent) + 1 :])
    return None


class _BlobReader:
    """GitPython keeps one `git cat-file` running, so reading many files starts one process."""

    def __init__(self, folder: Path) -> None:
        # GitPython runs git as it is imported, and would look for it in the current folder too.
        os.environ.setdefault("GIT_PYTHON_GIT_EXECUTABLE", git_program())
        import git

        class Git(git.Git):
            GIT_PYTHON_GIT_EXECUTABLE = git_program()

        self._folder = folder
        self._lock = threading.Lock()
        self._git = Git(folder)
        self._git.set_persistent_git_options(c=list(SAFE_SETTINGS))
        self._git.update_environment(**SAFE_ENVIRONMENT)
        # GitPython can't drop the variables that a git hook passes down, so they are overridden.
        if checkout := enclosing_checkout(folder):
            self._git.update_environment(
                GIT_DIR=str(checkout.git_dir), GIT_COMMON_DIR=str(checkout.common_dir)
            )

    def read(self, object_id: str) -> bytes:
        with self._lock:
            try:
                return self._git.get_object_data(object_id)[3]
            except (ValueError, OSError) as error:
                self._git.clear_cache()
                raise GitError(
                    f"The object {object_id} is missing from {self._folder}. If this is a partial clone, "
                    "run `git diff` on the range once to fetch it; otherwise run `git fsck`."
                ) from error


_blob_reader = lru_cache(maxsize=4)(_BlobReader)
