"""The Markdown files under a folder, and the stamps that tell whether they have changed."""

import os
import time
from pathlib import Path

from palace.errors import PalaceError
from palace.workspace.files.decoding import decode
from palace.workspace.files.reading import MAX_FILE_BYTES, hash_file
from palace.workspace.files.safe_io import SymlinkError, open_inside

_SUFFIXES = (".md", ".markdown")
_SECOND = 1_000_000_000


def stamps_under(folder: Path) -> dict[str, str]:
    """Each Markdown file's stamp, by its relative path. Hidden files and symlinked folders are skipped."""
    stamps = {}
    pending = [""]
    now = time.time_ns()
    while pending:
        prefix = pending.pop()
        for entry in _entries(os.path.join(folder, prefix)):
            if entry.is_dir(follow_symlinks=False):
                pending.append(f"{prefix}{entry.name}/")
            elif entry.name.lower().endswith(_SUFFIXES) and _is_unicode(name := prefix + entry.name):
                try:
                    status = entry.stat(follow_symlinks=False)
                except OSError:
                    continue
                stamps[name] = f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
                # A second edit within one tick of the file system's clock would leave the same stamp.
                tick = _SECOND // 20 if status.st_ctime_ns % _SECOND else 2 * _SECOND
                if abs(now - status.st_ctime_ns) < tick and status.st_size <= MAX_FILE_BYTES:
                    stamps[name] += f" {hash_file(folder, name)}"
    return stamps


def read_markdown(folder: Path, name: str) -> tuple[str, float]:
    """Return a file's text and the time when it was last modified."""
    try:
        with open_inside(folder, name) as file:
            data, modified = file.read(MAX_FILE_BYTES + 1), os.fstat(file.fileno()).st_mtime
    except SymlinkError as error:
        raise PalaceError("it is a symlink, which Palace won't follow. Put the file itself there") from error
    except OSError as error:
        raise PalaceError(f"it can't be read ({error.strerror})") from error
    if len(data) > MAX_FILE_BYTES:
        raise PalaceError(f"it is over {MAX_FILE_BYTES // 2**20} MB. Split it")
    if (text := decode(data)) is None:
        raise PalaceError("it is not text. Save it as UTF-8")
    return text.lstrip("\ufeff"), modified


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [e for e in entries if not e.name.startswith(".") and e.name != "node_modules"]
    except OSError:
        return []


def _is_unicode(name: str) -> bool:
    return name.isascii() or not any("\ud800" <= character <= "\udfff" for character in name)
