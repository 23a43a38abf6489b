"""Reading and writing files without following a symlink that an untrusted repository contains."""

import errno
import os
import stat
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from palace.errors import PalaceError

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


def append_inside(root: Path, path: str, data: bytes, *, start_over: bool = False) -> None:
    """Append to a regular file in an existing folder under the root. Anything else raises `OSError`."""
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(lstat_inside(root, path).st_mode):
            raise OSError(errno.EINVAL, "Not a regular file", path)
    with open(os.path.join(root, path), "wb" if start_over else "ab") as file:
        file.write(data)


def write_atomically(path: Path, data: bytes, *, make_folders: bool = True) -> None:
    """Write a file so that readers see the old contents or the new, never a part.

    A symlink at the path is replaced, not written through.
    """
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        if make_folders:
            path.parent.mkdir(parents=True, exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            mode = path.lstat().st_mode
            if stat.S_ISREG(mode):
                temporary.chmod(stat.S_IMODE(mode))
        _replace(temporary, path)
    except OSError as error:
        raise write_failure(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _replace(source: Path, target: Path) -> None:
    """Rename over the target, retrying on Windows, which refuses while another program has it open."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while os.name == "nt" and time.monotonic() < deadline:
        with suppress(PermissionError):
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


_JOURNAL_MARK = bytes.fromhex("d9d505f920a163d7")


def files_of(database: Path) -> list[Path]:
    """Return a SQLite database's path, and those of the side files that SQLite may create for it."""
    return [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-journal")]


def refuse_planted(database: Path) -> None:
    """Reject a database whose files, perhaps committed to the repository, would lead SQLite elsewhere."""
    for file in filter(is_link, files_of(database)):
        raise PalaceError(f"{file} is a symbolic link, which Palace won't follow. Put the file itself there.")
    if _names_another_file(journal := Path(f"{database}-journal")):
        raise PalaceError(f"{journal} was not written by Palace, and isn't safe to open. Delete it.")


def _names_another_file(journal: Path) -> bool:
    """A journal that ends in the mark names a super-journal, anywhere on disk, which SQLite would delete."""
    with suppress(OSError), open_inside(journal.parent, journal.name) as file:
        file.seek(-len(_JOURNAL_MARK), os.SEEK_END)
        return file.read() == _JOURNAL_MARK
    return False


def is_read_only(folder: Path) -> bool:
    """Say whether a folder can't be written. One that doesn't exist yet is judged by its nearest parent."""
    nearest = next((each for each in (folder, *folder.parents) if os.path.isdir(each)), folder)
    return not os.access(nearest, os.W_OK)
