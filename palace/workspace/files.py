"""Reading and writing files without following a link that the repository planted."""

import contextlib
import errno
import os
import stat
import time
from pathlib import Path
from typing import BinaryIO

from palace.workspace.errors import PalaceError

# O_NONBLOCK: opening a named pipe would otherwise wait for a writer forever.
_READ_FLAGS = (
    os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
)
# Windows's link to a folder, which Python doesn't count as a symlink.
_JUNCTION = 0xA0000003
_SECONDS_FOR_READERS = 2


class SymlinkError(OSError):
    """The path is a symlink, or lies behind one."""


def is_link(path: str | Path) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return False
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def lstat_inside(root: Path, path: str) -> os.stat_result:
    """The status of a root-relative path, which may be a symlink itself but may not lie behind one."""
    parts = (path.replace("\\", "/") if os.name == "nt" else path).split("/")
    if ".." in parts or "" in parts or "\0" in path or os.path.splitdrive(path)[0]:
        raise FileNotFoundError(errno.ENOENT, "Not a path inside the root", path)
    current = os.path.join(root, "")
    for folder in parts[:-1]:
        if is_link(current + folder):
            raise SymlinkError(errno.ELOOP, "Behind a symlink", path)
        current += folder + os.sep
    return os.lstat(current + parts[-1])


def open_inside(root: Path, path: str) -> BinaryIO:
    """Open a regular file under the root for reading. Anything else raises `OSError`."""
    mode = lstat_inside(root, path).st_mode
    if stat.S_ISLNK(mode):
        raise SymlinkError(errno.ELOOP, "Is a symlink", path)
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "Not a regular file", path)
    return os.fdopen(os.open(os.path.join(root, path), _READ_FLAGS), "rb")


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old contents or the new, never a part. A symlink is replaced, not written through."""
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            mode = path.lstat().st_mode
            if stat.S_ISREG(mode):
                temporary.chmod(stat.S_IMODE(mode))
        _replace(temporary, path)
    except OSError as error:
        raise write_failure(path, error) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while a reader, such as an editor or a virus scanner, has the target open."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while os.name == "nt" and time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(0.02)
    return os.replace(source, target)


def write_failure(path: Path, error: OSError) -> PalaceError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        remedy = "Free some disk space and try again."
    elif error.errno in (errno.EEXIST, errno.ENOTDIR, errno.EISDIR):
        remedy = "Something else is in its way: move that aside and try again."
    else:
        remedy = "If the folder is read-only, make it writable or work in a copy."
    return PalaceError(f"Can't write {path}: {error.strerror or error}. {remedy}")
