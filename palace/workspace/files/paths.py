"""Normalising paths, so that a file has one name however a person or an agent spelled it."""

import os
from pathlib import Path

from palace.errors import PalaceError


def refuse_network_path(root: Path, spelling: str) -> None:
    """Reject a path on another host. On Windows, merely looking at `//host/share` logs in to that host."""
    drive = os.path.normcase(os.path.splitdrive(spelling)[0])
    if len(drive) > len("c:") and drive != os.path.normcase(root.drive):
        raise PalaceError(f"{spelling} is outside {root}. Give a path relative to it.")


def root_relative(root: Path, spelling: str) -> str:
    refuse_network_path(root, spelling)
    if "\0" in spelling:
        raise PalaceError(f"{spelling!r} is not a path: it holds a NUL character.")
    path = spelling.replace("\\", "/")
    found = _inside(root, os.path.join(root, path))
    if not os.path.isabs(path) and (found is None or not os.path.lexists(root / found)):
        from_cwd = _existing_from_cwd(root, path)
        found = found if from_cwd is None else from_cwd
    if found is None:
        raise PalaceError(f"{spelling} is outside {root}. Give a path relative to it, or another --root.")
    return found


def _existing_from_cwd(root: Path, path: str) -> str | None:
    try:
        cwd = os.getcwd()
    except OSError:
        return None
    if _inside(root, cwd) is None:
        return None
    found = _inside(root, os.path.join(cwd, path))
    return found if found is not None and os.path.lexists(root / found) else None


def _inside(root: Path, absolute: str) -> str | None:
    path = Path(os.path.normpath(absolute))
    if path.is_relative_to(root):
        return "/".join(path.relative_to(root).parts)
    # The root may be reached through a link, as /tmp is on macOS. Links below the root stay unresolved.
    for ancestor in (*reversed(path.parents), path):
        real = Path(os.path.realpath(ancestor))
        if real.is_relative_to(root):
            return "/".join(real.relative_to(root).parts + path.relative_to(ancestor).parts)
    return None


def printable_name(path: str) -> str:
    """The path itself if it is UTF-8; otherwise with the odd bytes written as `\\xe9`."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")
