"""Reads files from git's object store. Settings can come from there, so this needs no `Workspace`."""

import threading
import weakref
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from palace.workspace.discovery import PALACE_FOLDER, Checkout
from palace.workspace.git_process import MissingObjectError, is_partial_clone, run_git, split_nul, start_git

if TYPE_CHECKING:
    import subprocess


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
    """Keeps one `git cat-file` running, so that reading many files starts one process."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, object_id: str) -> bytes | None:
        with self._lock:
            # The process is kept only after a whole answer, because git may end when an object is missing.
            process, self._process = self._process, None
            if process is None or process.poll() is not None:
                process = start_git(self._folder, "cat-file", "--batch", has_input=True)
                self._stop = weakref.finalize(self, _stop, process)
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                process.stdin.write(f"{object_id}\n".encode())
                process.stdin.flush()
                _, _, size = process.stdout.readline().split()
                if len(data := process.stdout.read(int(size) + 1)) > int(size):
                    self._process = process
                    return data[:-1]
            self._stop()
            return None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


_blob_reader = lru_cache(maxsize=4)(_BlobReader)
