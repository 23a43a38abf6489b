"""One connection to a memory file, shared by threads, with SQLite's failures put into plain words."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from palace.memory import schema
from palace.workspace.errors import PalaceError


class Database:
    """Reading creates nothing: until the first write, a missing file is an empty memory."""

    def __init__(self, file: Path, prepare_folder: Callable[[Path], None]) -> None:
        self.file = file
        self._prepare_folder = prepare_folder
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    def rows(self, sql: str, arguments: Sequence[object] = ()) -> list[Any]:
        with self._lock, self._explained():
            return self._connected(create=False).execute(sql, arguments).fetchall()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. One inside another joins it."""
        with self._lock, self._explained():
            connection = self._connected(create=write)
            if connection.in_transaction:
                yield
                return
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with connection:
                yield

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _connected(self, *, create: bool) -> sqlite3.Connection:
        if self._connection and self._connection.in_transaction:
            return self._connection
        # Writing on to a file that was deleted or replaced would lose the write.
        inode = self._inode_now()
        if self._connection is None or inode != self._inode or (create and inode is None):
            self.close()
            if create:
                self._prepare_folder(self.file.parent)
            self._connection = schema.connect(self.file if create or inode is not None else None)
            self._inode = self._inode_now() if create else inode
        return self._connection

    def _inode_now(self) -> int | None:
        try:
            return os.lstat(self.file).st_ino
        except (FileNotFoundError, NotADirectoryError):
            return None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError as error:
            raise PalaceError("A record with that id or name exists already. Choose another.") from error
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                remedy = "It was left as it is. Move it aside, then `palace import` your last export."
            elif code == sqlite3.SQLITE_BUSY:
                remedy = "Another process is holding it. Nothing was changed; try again."
            else:
                remedy = "Nothing was changed. Check that the disk has space and the folder can be written."
            raise PalaceError(f"Can't use the memory in {self.file}: {error}. {remedy}") from error
