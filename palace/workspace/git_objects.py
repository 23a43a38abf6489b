"""Reads files from git's object store. Settings can come from there, so this needs no `Workspace`."""

import os
import threading
import weakref
from functools import lru_cache
from pathlib import Path

from palace.workspace.discovery import PALACE_FOLDER, Checkout, enclosing_checkout
from palace.workspace.git_process import (
    SAFE_ENVIRONMENT,
    SAFE_SETTINGS,
    MissingObjectError,
    git_program,
    is_partial_clone,
    run_git,
    split_nul,
)


def read_blob(folder: Path, object_id: str, path: str) -> bytes:
    """Return an object's bytes. `path` names the file in the error if the object is missing."""
    if (data := _blob_reader(folder).read(object_id)) is not None:
        return data
    if is_partial_clone(folder):
        raise MissingObjectError(
            f"This partial clone lacks a version of {path} that is needed, and Palace never fetches. "
            f"Run `git cat-file -s {object_id}` in {folder} to fetch it."
        )
    raise MissingObjectError(f"The object {object_id} ({path}) is missing from {folder}. Run `git fsck`.")


def left_out_settings(root: Path, checkout: Checkout | None) -> dict[str, str]:
    """Return the object id of each file in `.palace/` that a sparse checkout keeps off the disk."""
    if not (checkout and (checkout.git_dir / "info" / "sparse-checkout").exists()):
        return {}
    ids = {}
    for entry in split_nul(run_git(root, "ls-files", "-tsz", "--", PALACE_FOLDER)):
        details, _, path = entry.partition("\t")
        tag, _, object_id, _ = details.split()
        if tag == "S":
            ids[path] = object_id
    return ids


class _BlobReader:
    """GitPython keeps one `git cat-file` running, so reading many files starts one process."""

    def __init__(self, folder: Path) -> None:
        # GitPython runs git as it is imported, and would look for it in the current folder too.
        os.environ.setdefault("GIT_PYTHON_GIT_EXECUTABLE", git_program())
        import git

        class Git(git.Git):
            GIT_PYTHON_GIT_EXECUTABLE = git_program()

            def _parse_object_header(self, header_line: str) -> tuple[str, str, int]:
                """GitPython's own version refuses the 64-character ids of a SHA-256 repository."""
                object_id, kind, size = header_line.split()
                return object_id, kind, int(size)

        self._lock = threading.Lock()
        self._git = Git(folder)
        # Left to the interpreter's shutdown, GitPython's own clean-up can print a traceback.
        weakref.finalize(self, self._git.clear_cache)
        self._git.set_persistent_git_options(c=list(SAFE_SETTINGS))
        self._git.update_environment(**SAFE_ENVIRONMENT)
        # GitPython can't drop the variables that a git hook passes down, so they are overridden.
        if checkout := enclosing_checkout(folder):
            self._git.update_environment(
                GIT_DIR=str(checkout.git_dir), GIT_COMMON_DIR=str(checkout.common_dir)
            )

    def read(self, object_id: str) -> bytes | None:
        with self._lock:
            try:
                return self._git.get_object_data(object_id)[3]
            except (ValueError, OSError):
                self._git.clear_cache()  # git may have ended, as it does when a partial clone lacks an object
                return None


_blob_reader = lru_cache(maxsize=4)(_BlobReader)
