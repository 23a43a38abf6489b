"""The index's SQLite file: its tables, opening it, and throwing it away when it can't be used."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from palace.index.format import current_format
from palace.workspace.files.safe_io import files_of, refuse_planted
from palace.workspace.sqlite_locks import SharedConnection

FILE_NAME = "index.db"
BUSY_SECONDS = 600
"""How long to wait for another process's scan, as long as that shows signs of life."""

_TABLES = {
    "meta": "(key TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID",
    # Every candidate file. `hash` is null for one whose content is not indexed and need not be compared.
    "stamps": """(path TEXT PRIMARY KEY, size INT, inode INT, mtime INT, ctime INT, hash TEXT, skipped TEXT)
        WITHOUT ROWID""",
    "files": """(id INTEGER PRIMARY KEY, path TEXT, segment INT, role INT, body_length INT, path_length INT,
        names_length INT, language TEXT, package TEXT, line_count INT, symbol_count INT,
        reference_count INT, chunk_count INT, chunks_length INT, doc TEXT, encoding TEXT,
        signs INT, presumed_role INT, is_guess INT)""",
    "facts": "(file INTEGER PRIMARY KEY, imports BLOB, symbols BLOB)",
    "names": "(file INTEGER PRIMARY KEY, names TEXT)",
    "uses": "(file INTEGER PRIMARY KEY, data BLOB)",
    "shared": "(file INTEGER PRIMARY KEY, exports BLOB, mentions BLOB)",
    "dependencies": "(file INTEGER PRIMARY KEY, data BLOB)",
    "chunks": "(file INTEGER PRIMARY KEY, data BLOB)",
    "partly_parsed": "(file INTEGER PRIMARY KEY)",
    "secrets": "(file INTEGER PRIMARY KEY, spans BLOB)",
    "unparsed": "(file INTEGER PRIMARY KEY, reason TEXT)",
    "words": "(file INTEGER PRIMARY KEY, data BLOB)",
    "postings": "(last INTEGER PRIMARY KEY, keys BLOB, starts BLOB, data BLOB)",
    "segments": "(id INTEGER PRIMARY KEY, file_count INT)",
    "imports": "(source INT, target INT, PRIMARY KEY (source, target)) WITHOUT ROWID",
}


def connect(folder: Path, name: str = FILE_NAME, seconds: float | None = None) -> SharedConnection:
    path = folder / name
    refuse_planted(path)
    connection = SharedConnection(path, f"the {Path(name).stem} in {path}", seconds or BUSY_SECONDS)
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def exists(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def is_current(connection: sqlite3.Connection, wanted_format: str = "") -> bool:
    """Say whether the database is in a format, which by default is that of this version's scans."""
    # A view or a trigger is someone else's program, which could run for ever.
    found = connection.execute(
        "SELECT type FROM sqlite_master WHERE name = 'meta' OR type NOT IN ('table', 'index')"
    )
    wanted = (wanted_format or current_format()).encode()
    return found.fetchall() == [("table",)] and get_meta(connection, "format") == wanted


def reset(connection: sqlite3.Connection) -> None:
    replace_tables(connection, _TABLES, current_format())
    connection.execute("CREATE INDEX importers ON imports (target)")
    connection.execute("CREATE INDEX paths ON files (path)")


def replace_tables(connection: sqlite3.Connection, tables: dict[str, str], new_format: str) -> None:
    old = connection.execute(
        "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view')"
    ).fetchall()
    for kind, name in old:
        connection.execute('DROP {} "{}"'.format(kind, name.replace('"', '""')))
    for name, columns in tables.items():
        connection.execute(f"CREATE TABLE {name} {columns}")
    set_meta(connection, "format", new_format.encode())


@contextmanager
def writing(connection: SharedConnection) -> Iterator[None]:
    """Open a write transaction, which is also the lock that keeps two scans apart."""
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA journal_size_limit = 4000000")
    connection.execute("BEGIN IMMEDIATE")
    with connection.at_work(), connection:
        yield


def get_meta(connection: sqlite3.Connection, key: str) -> bytes:
    row = connection.execute("SELECT CAST(value AS BLOB) FROM meta WHERE key = ?", (key,)).fetchone()
    return (row and row[0]) or b""


def set_meta(connection: sqlite3.Connection, key: str, value: bytes) -> None:
    connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def is_damage(error: sqlite3.Error) -> bool:
    """Say whether an error means that the index must be rebuilt. Busy, full and read-only do not."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith("no such")


def discard(folder: Path, name: str = FILE_NAME) -> None:
    for file in files_of(folder / name):
        file.unlink(missing_ok=True)


class Readers:
    """Read connections to the index. A server keeps them open between answers; a command closes each."""

    def __init__(self, folder: Path, name: str = FILE_NAME) -> None:
        self._folder = folder
        self._name = name
        self._idle: list[tuple[sqlite3.Connection, object]] = []
        self._keeps = False

    def keep_open(self) -> None:
        # On Windows an open file would stop the user from deleting the index.
        self._keeps = os.name != "nt"

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        connection, stamp = self._take()
        try:
            connection.execute("BEGIN")
            yield connection
            if self._keeps:
                connection.rollback()
        except BaseException:
            connection.close()
            raise
        if self._keeps:
            self._idle.append((connection, stamp))
        else:
            connection.close()

    def close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop()[0].close()

    def _take(self) -> tuple[sqlite3.Connection, object]:
        with suppress(IndexError):
            while True:
                connection, stamp = self._idle.pop()
                # An open connection would go on reading a file that was deleted or replaced.
                if stamp and stamp == self._stamp():
                    return connection, stamp
                connection.close()
        stamp = self._stamp()
        return connect(self._folder, self._name), stamp

    def _stamp(self) -> object:
        try:
            status = os.lstat(self._folder / self._name)
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns
