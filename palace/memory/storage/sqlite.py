"""One connection to a memory file, shared by threads, with SQLite's failures put into plain words."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from palace.errors import PalaceError
from palace.memory.storage import sqlite_schema
from palace.memory.storage.sql import NAME_TAKEN, NOT_UNICODE, SqlDialect
from palace.workspace.sqlite_locks import SharedConnection
from palace.workspace.waiting import Patience, waiting

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_RECOVERY = (
    "It was left as it is. Stop Palace's servers, move it aside with any -wal and -shm file beside it, "
    "then `palace import` your last export. Without one, `sqlite3 FILE .recover` prints what is left."
)


class DiscardedError(PalaceError):
    """A rebuildable file was unusable, and has been removed."""


class SqliteDatabase:
    """A memory file. It is created by the first write, and until then reads as empty."""

    dialect = SqlDialect()

    def __init__(
        self, file: Path, prepare_folder: Callable[[Path], None], *, rebuildable: bool = False
    ) -> None:
        self.file = file
        self._rebuildable = rebuildable
        self._prepare_folder = prepare_folder
        """Called before every write, which it can refuse."""
        self.around_write: Callable[[sqlite3.Connection], AbstractContextManager[object]] = nullcontext
        """Entered inside each write transaction."""
        self.lock = threading.RLock()
        self._connection: SharedConnection | None = None
        self._inode: int | None = None
        self._is_on_disk = False
        self._is_frozen = False

    def rows(self, sql: str, arguments: Sequence[object] = ()) -> list[Any]:
        with self.lock, self._explained():
            return self._connected(create=False).execute(sql, arguments).fetchall()

    @contextmanager
    def transaction(self, *, write: bool = True, key: str = "") -> Iterator[None]:
        """An atomic transaction. SQLite has one writer at a time, so `key` is ignored."""
        with self.lock, self._explained():
            connection = self._connected(create=write)
            if connection.in_transaction:
                yield
                return
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            while write and self._inode != self._inode_now():  # it was moved while we waited for the lock
                connection.rollback()
                connection = self._connected(create=True)
                connection.execute("BEGIN IMMEDIATE")
            with (
                connection.at_work() if write else nullcontext(),
                connection,
                self.around_write(connection) if write else nullcontext(),
            ):
                yield

    def impatient(self) -> AbstractContextManager[None]:
        return waiting(Patience(seconds=0.2))

    def verify(self) -> None:
        """Reads every page, which finds the damage that ordinary queries pass by."""
        with self._explained():
            if self.rows("PRAGMA quick_check(1)") != [("ok",)]:
                raise PalaceError(f"The memory in {self.file} is damaged. {_RECOVERY}")

    def compact(self) -> None:
        """Rewrite the file without what was deleted, which lingers in the keyword index and in free space."""
        with self.transaction():
            self.rows("INSERT INTO search (search) VALUES ('rebuild')")
        self.rows("VACUUM")

    def empty_log(self) -> None:
        """Move the write-ahead log into the file and cut it to nothing, since it holds old pages."""
        ((is_blocked, _, _),) = self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        if is_blocked:
            raise PalaceError("Another process is reading the file.")

    def remove_files(self) -> None:
        for ending in ("", "-wal", "-shm"):
            with suppress(OSError):
                os.unlink(f"{self.file}{ending}")

    def discard(self) -> DiscardedError:
        self.close()
        self.remove_files()
        return DiscardedError(f"{self.file} was unusable and will be rebuilt. Nothing is lost: try again.")

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _connected(self, *, create: bool) -> SharedConnection:
        if self._connection and self._connection.in_transaction:
            return self._connection
        if create:
            self._prepare_folder(self.file.parent)
        # Writing on to a file that was deleted or replaced would lose the write.
        inode = self._inode_now()
        # A read-only connection never sees later writes by the file's owner, so it is reopened.
        if self._is_frozen:
            self.close()
        if self._connection is None or inode != self._inode or (create and not self._is_on_disk):
            self.close()
            # A rebuildable file lies in the repository, which could plant a link to someone's real memory.
            is_planted = self._rebuildable and not self._is_ours()
            is_absent = not create and (is_planted or inode is None)
            self._is_frozen = sqlite_schema.is_frozen(self.file)
            self._connection = sqlite_schema.connect(None if is_absent else self.file)
            self._inode = self._inode_now() if create else inode
            self._is_on_disk = not is_absent
        return self._connection

    def _is_ours(self) -> bool:
        return os.path.realpath(self.file) == str(self.file)

    def _inode_now(self) -> int | None:
        try:
            return os.lstat(self.file).st_ino
        except (FileNotFoundError, NotADirectoryError):
            return None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite_schema.NewerFormatError as error:
            if self._rebuildable:
                raise self.discard() from error
            raise
        except UnicodeEncodeError as error:
            raise PalaceError(NOT_UNICODE) from error
        except sqlite3.IntegrityError as error:
            raise PalaceError(NAME_TAKEN) from error
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if self._rebuildable and self._is_ours() and code in (*_DAMAGE, sqlite3.SQLITE_ERROR):
                raise self.discard() from error
            if code in _DAMAGE:
                remedy = _RECOVERY
            elif code == sqlite3.SQLITE_BUSY:
                remedy = "Another process is holding it. Nothing was changed; try again."
            else:
                remedy = "Nothing was changed. Check that the disk has space and the folder can be written."
            raise PalaceError(f"Can't use the memory in {self.file}: {error}. {remedy}") from error
