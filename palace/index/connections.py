"""Connections for reading. A long-lived process keeps one open, with its statements and pages."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from palace.index import database


class Readers:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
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
        return database.connect(self._folder), stamp

    def _stamp(self) -> object:
        try:
            status = os.lstat(self._folder / database.FILE_NAME)
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns
