"""Keeps the history current with HEAD, in a thread that an answer hardly ever waits for."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import msgspec

from palace.errors import PalaceError
from palace.index import database
from palace.index.history import tables
from palace.index.history.repositories import JointLog, Repositories, stamp_of
from palace.index.history.view import History, Rows
from palace.index.seeding import seed
from palace.workspace.clones import clones_of
from palace.workspace.sqlite_locks import SharedConnection
from palace.workspace.waiting import patience, waiting
from palace.workspace.workspace import Workspace

COMMITS_IN_STEP = 250
"""Each step is saved, so a command that ends before the update does still brings it closer."""
SMALL_UPDATE_SECONDS = 2.0
"""How long after its start an answer still waits for an update of a single step."""
LAST_STEP_SECONDS = 2.0
"""How long closing waits for the step in progress, before it kills git."""
CLONES_SECONDS = 5.0
"""How long the list of clones is reused by answers. A scan always makes it again."""

_FAILURES = (PalaceError, OSError, sqlite3.Error, msgspec.DecodeError)


class HistoryStore:
    """Owns a project's history. A failure never reaches an answer, which then sees an empty history."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.readers = database.Readers(workspace.index_dir, tables.FILE_NAME)
        self._lock = threading.Lock()
        self._update: _Update | None = None
        self._rows = Rows()
        self._clones: Repositories = {}
        self._clones_expire = 0.0

    def _repositories(self, *, again: bool = False) -> Repositories:
        if again or time.monotonic() > self._clones_expire:
            self._clones = clones_of(self._workspace)
            self._clones_expire = time.monotonic() + CLONES_SECONDS
        own = self._workspace.checkout
        return {"": own, **self._clones} if own else self._clones

    def start(self, *, retry: bool = False, full: bool = False) -> "_Update | None":
        """Begin an update in the background if one is needed, and return the update that is running.

        One that failed is repeated only after HEAD has moved, or with `retry`. With `full`, every commit is
        read again.
        """
        if not (repositories := self._repositories(again=retry)):
            return None
        stamp = stamp_of(repositories)
        with self._lock:
            last = self._update
            if last and not last.finished.is_set():
                return last
            if last and last.failure and last.stamp == stamp and not retry:
                return None
            with self._opened(stamp) as history:
                if history and not full:
                    return None
            self.readers.close_idle()
            self._update = _Update(self._workspace, repositories, stamp, full=full)
            self._update.start()
            return self._update

    def wait(self) -> Exception | None:
        """Bring the history up to date, however long that takes. Return the reason if it can't be done."""
        if update := self.start(retry=True):
            update.finished.wait()
        return update.failure if update else None

    @contextmanager
    def reading(self) -> Iterator[History]:
        """Lend out the history of HEAD, or an empty one if it isn't ready."""
        if not (repositories := self._repositories()):
            yield History()
            return
        if update := self._update:
            update.wait_if_small()
        with self._opened(stamp_of(repositories)) as history:
            yield history or History()

    @contextmanager
    def _opened(self, stamp: bytes) -> Iterator[History | None]:
        folder, history = self._workspace.index_dir, None
        with ExitStack() as cleanup:
            with suppress(*_FAILURES):
                self._workspace.refuse_links_to(folder)
                if (folder / tables.FILE_NAME).is_file():
                    connection = cleanup.enter_context(self.readers.transaction())
                    if (
                        database.is_current(
                            connection, tables.format_for(self._workspace, self._workspace.checkout)
                        )
                        and database.get_meta(connection, "stamp") == stamp
                    ):
                        history = History(self._shared_rows(connection), connection)
            yield history
        if history and history.is_damaged:
            self._rows = Rows()
            self.readers.close_idle()
            with suppress(OSError):
                database.discard(folder, tables.FILE_NAME)

    def _shared_rows(self, connection: sqlite3.Connection) -> Rows:
        rows, guardrails = self._rows, self._workspace.guardrails
        generation = database.get_meta(connection, "generation")
        if (rows.generation, rows.guardrails) != (generation, guardrails):
            rows = self._rows = Rows(generation, guardrails, database.get_meta(connection, "file_counts"))
        return rows

    def close(self) -> None:
        """End a running update after its current step. No process is left behind."""
        self.readers.close_idle()
        if update := self._update:
            update.stop()


class _Update(threading.Thread):
    """One run that reads the commits which the database lacks, and then publishes the history."""

    def __init__(self, workspace: Workspace, repositories: Repositories, stamp: bytes, *, full: bool) -> None:
        super().__init__(name="history", daemon=True)
        self.stamp = stamp
        self.failure: Exception | None = None
        self.finished = threading.Event()
        self._is_stopping = False
        self._workspace = workspace
        self._repositories = repositories
        self._format = tables.format_for(workspace, workspace.checkout)
        self._full = full
        self._patience = patience.get()._replace(is_cancelled=lambda: self._is_stopping)
        self._log = JointLog(workspace.root, repositories)
        self._deadline = time.monotonic() + SMALL_UPDATE_SECONDS
        self._done_or_large = threading.Event()

    def wait_if_small(self) -> None:
        self._done_or_large.wait(max(0, self._deadline - time.monotonic()))

    def stop(self) -> None:
        self._is_stopping = True
        try:
            self.join(LAST_STEP_SECONDS)
        finally:
            self._log.cancel()
            self.join(LAST_STEP_SECONDS)

    def run(self) -> None:
        try:
            self._workspace.ensure_generated(self._workspace.index_dir)
            try:
                self._build()
            except (sqlite3.Error, msgspec.DecodeError) as error:
                if isinstance(error, sqlite3.Error) and not database.is_damage(error):
                    raise
                database.discard(self._workspace.index_dir, tables.FILE_NAME)
                self._build()
        except _FAILURES as error:
            self.failure = None if self._is_stopping else error
        finally:
            self.finished.set()
            self._done_or_large.set()

    def _build(self) -> None:
        seed(self._workspace, tables.FILE_NAME, self._format)
        with (
            waiting(self._patience),
            closing(database.connect(self._workspace.index_dir, tables.FILE_NAME)) as connection,
        ):
            tables.prepare(connection, self._workspace, self._format, full=self._full)
            while not self._catch_up(connection) and not self._is_stopping:
                self.stamp = stamp_of(self._repositories)

    def _catch_up(self, connection: SharedConnection) -> bool:
        """Read and publish the commits of `stamp`. Return False if HEAD moved, or the update was stopped."""
        hashes = self._log.recent()
        if stamp_of(self._repositories) != self.stamp:
            return False
        # Asked again after each step, because another process may be doing the same work.
        while unread := tables.unread(connection, hashes):
            if is_large := len(unread) > COMMITS_IN_STEP:
                self._done_or_large.set()
            tables.remember(connection, self._log.read(unread[:COMMITS_IN_STEP]))
            if is_large and self._is_stopping:
                return False
        return tables.publish(connection, hashes, self.stamp) and stamp_of(self._repositories) == self.stamp
