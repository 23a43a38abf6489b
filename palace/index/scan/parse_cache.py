"""What scans have learned from files, kept by content in the user's cache folder.

Every worktree, branch and clone shares it, so a file is parsed once wherever it lies. The cache only saves
time: whatever goes wrong with it, the file is parsed.
"""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from palace.errors import PalaceError
from palace.index import database
from palace.index.format import current_format
from palace.index.scan.records import Analysis, SkippedFile
from palace.workspace.sqlite_locks import SharedConnection

FILE_NAME = "parses.db"
MAX_BYTES = 512_000_000
_BUSY_SECONDS = 2
_MAX_UNSAVED_BYTES = 8_000_000

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Analysis | SkippedFile).decode


class ParseCache:
    """Entries are dropped in the order in which they were written. Using an old one writes it again."""

    def __init__(self, folder: Path | None, max_bytes: int = MAX_BYTES) -> None:
        self._folder = folder
        self._max_bytes = max_bytes
        self._connection: SharedConnection | None = None
        self._old_below = 0
        self._unsaved: dict[bytes, bytes] = {}
        self._unsaved_bytes = 0

    def key(self, content_hash: str, kind: str) -> bytes:
        return hashlib.sha256(f"{current_format()} {content_hash} {kind}".encode()).digest()[:20]

    def get(self, key: bytes) -> Analysis | SkippedFile | None:
        with self._forgiving():
            select = "SELECT rowid, checksum, data FROM parses WHERE key = ?"
            row = self._connect().execute(select, (key,)).fetchone() if self._folder else None
            if row and row[1] == zlib.crc32(key + row[2]):
                if row[0] < self._old_below:
                    self._keep(key, row[2])
                found: Analysis | SkippedFile = _decode(row[2])
                return found
        return None

    def put(self, key: bytes, value: Analysis | SkippedFile) -> None:
        if self._folder:
            self._keep(key, _encode(value))

    def _keep(self, key: bytes, data: bytes) -> None:
        self._unsaved[key] = data
        self._unsaved_bytes += len(data)
        if self._unsaved_bytes > _MAX_UNSAVED_BYTES:
            self.save()

    def save(self) -> None:
        rows = [(key, zlib.crc32(key + data), data) for key, data in self._unsaved.items()]
        self._unsaved, self._unsaved_bytes = {}, 0
        if rows and self._folder:
            with self._forgiving(), self._connect() as connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?, ?)", rows)
                while _size(connection) > self._max_bytes and (below := _oldest(connection, share=0.1)):
                    connection.execute("DELETE FROM parses WHERE rowid < ?", (below,))

    def close(self) -> None:
        if connection := self._connection:
            self._connection = None
            connection.close()

    def _connect(self) -> SharedConnection:
        if self._connection is None:
            assert self._folder
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = connection = database.connect(self._folder, FILE_NAME, _BUSY_SECONDS)
            connection.execute("PRAGMA journal_mode = WAL")
            # The checksums catch what a power cut may leave.
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("PRAGMA journal_size_limit = 4000000")
            connection.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB UNIQUE, checksum INT, data BLOB)")
            is_filling = _size(connection) > self._max_bytes / 2
            self._old_below = _oldest(connection, share=0.5) if is_filling else 0
        return self._connection

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """After any failure, go on without the cache. If the file is damaged, the next scan starts anew."""
        try:
            yield
        except (OSError, PalaceError, sqlite3.Error, TypeError) as error:
            folder, self._folder = self._folder, None
            self.close()
            if folder and isinstance(error, sqlite3.Error) and database.is_damage(error):
                with suppress(OSError):
                    database.discard(folder, FILE_NAME)


def _size(connection: sqlite3.Connection) -> int:
    size: int = connection.execute(
        """SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    ).fetchone()[0]
    return size


def _oldest(connection: sqlite3.Connection, share: float) -> int:
    """Return the row id below which about that share of the entries lies, or 0 if there are none."""
    first, last = connection.execute(
        "SELECT (SELECT min(rowid) FROM parses), (SELECT max(rowid) FROM parses)"
    ).fetchone()
    return int(first + (last - first) * share) + 1 if first else 0
