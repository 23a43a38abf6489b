"""Starts a new worktree's index as a copy of another worktree's, so that a scan reads only what differs.

A branch can commit a database of its own making. So Palace signs each one that it builds with a key from the
user's cache folder, and copies no other.
"""

import hashlib
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from palace.errors import PalaceError
from palace.index import database
from palace.workspace.discovery import INDEX_FOLDER
from palace.workspace.files.safe_io import files_of, lstat_inside, write_atomically
from palace.workspace.files.user_cache import shared_cache
from palace.workspace.git.worktrees import other_worktrees
from palace.workspace.workspace import Workspace

_FAILURES = (OSError, PalaceError, sqlite3.Error)


def sign(connection: sqlite3.Connection, workspace: Workspace) -> None:
    """Mark a database of the workspace as built by this user. Without a cache folder it stays unmarked."""
    with suppress(OSError, PalaceError):
        database.set_meta(connection, "signature", _signature(workspace, workspace.root))


def seed(workspace: Workspace, name: str, wanted_format: str) -> None:
    """If the workspace lacks a database of this name, copy the newest one from another worktree."""
    target = workspace.index_dir / name
    if not workspace.checkout or any(map(os.path.lexists, files_of(target))):
        return
    inside = workspace.root.relative_to(workspace.checkout.top)
    sources = []
    for worktree in other_worktrees(workspace.checkout):
        with suppress(OSError):
            status = lstat_inside(worktree.top, (inside / INDEX_FOLDER / name).as_posix())
            sources.append((status.st_mtime_ns, worktree.top / inside))
    for _, root in sorted(sources, reverse=True):
        with suppress(*_FAILURES):
            if _copy(workspace, root, target, wanted_format):
                return


def _copy(workspace: Workspace, root: Path, target: Path, wanted_format: str) -> bool:
    temporary = target.with_name(f".{os.urandom(8).hex()}.tmp")
    with closing(database.connect(root / INDEX_FOLDER, target.name, seconds=1)) as source:
        source.execute("BEGIN")
        if not database.is_current(source, wanted_format):
            return False
        if database.get_meta(source, "signature") != _signature(workspace, root):
            return False
        try:
            with closing(sqlite3.connect(temporary, isolation_level=None)) as copy:
                source.backup(copy)
                sign(copy, workspace)
            os.link(temporary, target)  # which fails if another process has started the database meanwhile
        finally:
            database.discard(temporary.parent, temporary.name)
    return True


def _signature(workspace: Workspace, root: Path) -> bytes:
    if not workspace.checkout or not (folder := shared_cache(workspace.checkout.top)):
        raise PalaceError("There is no cache folder.")
    if not (key := folder / "key").exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(key, os.urandom(32))
    return hashlib.blake2b(os.fsencode(root), key=key.read_bytes()[:32]).digest()
