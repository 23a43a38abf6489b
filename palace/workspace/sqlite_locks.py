"""A SQLite connection that waits for a writer at work, and gives up on one that has stopped.

A writer shows that it is at work by touching the write-ahead log every second.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from palace.errors import BusyError
from palace.workspace.waiting import announced, patience

STALLED_SECONDS = 10.0
"""How long to wait for a writer that shows no sign of life."""
_HEARTBEAT_SECONDS = 1.0
_STEP_SECONDS = 0.05


class SharedConnection(sqlite3.Connection):
    """A connection to a file that other processes use too. `what` names the file in messages."""

    def __init__(self, file: Path | str, what: str, seconds: float, *, uri: bool = False) -> None:
        super().__init__(file, timeout=_STEP_SECONDS, isolation_level=None, check_same_thread=False, uri=uri)
        self._log, self._what, self._seconds = f"{file}-wal", what, seconds

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        return self._attempt(sql, parameters) or self._wait_to_execute(sql, parameters)

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """Wrap a write transaction, so that other processes go on waiting for it."""
        done = threading.Event()

        def beat() -> None:
            while not done.wait(_HEARTBEAT_SECONDS):
                with suppress(OSError):
                    os.utime(self._log)

        threading.Thread(target=beat, name="heartbeat", daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _attempt(self, sql: str, parameters: Any) -> sqlite3.Cursor | None:
        try:
            return super().execute(sql, parameters)
        except sqlite3.OperationalError as error:
            code = error.sqlite_errorcode
            # Waiting can't help a transaction that has read what another writer then changed.
            if code & 0xFF != sqlite3.SQLITE_BUSY or code == sqlite3.SQLITE_BUSY_SNAPSHOT:
                raise
            return None

    def _wait_to_execute(self, sql: str, parameters: Any) -> sqlite3.Cursor:
        caller, sign = patience.get(), self._sign_of_life()
        started = alive_at = time.monotonic()
        with announced(self._what):
            while not (cursor := self._attempt(sql, parameters)):
                now = time.monotonic()
                if sign != (sign := self._sign_of_life()):
                    alive_at = now
                if now - alive_at > STALLED_SECONDS:
                    raise BusyError(
                        f"Another process has locked {self._what}, and has done nothing for "
                        f"{STALLED_SECONDS:g} s. Nothing was changed. Continue or end that process, "
                        "which may have been stopped with Ctrl-Z, and try again."
                    )
                if now - started > min(self._seconds, caller.seconds) or caller.is_cancelled():
                    raise BusyError(
                        f"Another process has locked {self._what}. Nothing was changed; try again."
                    )
                time.sleep(0.001)  # SQLite's own waiting doesn't cover every statement
        return cursor

    def _sign_of_life(self) -> int | None:
        with suppress(OSError):
            return os.lstat(self._log).st_mtime_ns
        return None
