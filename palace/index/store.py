"""The entry point to the index, which makes sure that every answer about code comes from a fresh one.

The modules that scan and that read history are loaded on first use, because `check` needs none of them.
"""

from __future__ import annotations

import functools
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, TypeVar

import msgspec

from palace.errors import PalaceError, StaleIndexError
from palace.index import database
from palace.index.background import Background
from palace.index.database import Readers
from palace.index.floor_plan import FloorPlan
from palace.index.format import current_format
from palace.index.freshness import Drift, TakeListing, measure_drift
from palace.index.snapshot import Caches, ChangedWhileReadingError, Index, Summary
from palace.index.watch.reply import Reply, ScanKey, reply_from_watcher
from palace.workspace.declared_roles import RoleRules
from palace.workspace.files.safe_io import is_read_only
from palace.workspace.listing import FileListing, list_files
from palace.workspace.waiting import Progress
from palace.workspace.workspace import Workspace

if TYPE_CHECKING:
    from palace.index.history.store import HistoryStore
    from palace.index.history.tracing import Tracer
    from palace.index.history.view import History
    from palace.index.scan.pool import Pool
    from palace.index.watch.listener import Listener
    from palace.index.watch.watcher import Watcher

T = TypeVar("T")

MAX_ATTEMPTS = 4
"""How often an answer starts again because a file changed under it."""
_SECONDS_FOR_TURN = 0.2
"""How long a command's question waits for this process's own work on the index."""


class IndexStore:
    """Owns a project's index: it scans when files have changed, and lends out an `Index` for each answer."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder = workspace.index_dir
        self._caches = Caches()
        self._readers = Readers(self._folder)
        self._watcher: Watcher | None = None
        self._listener: Listener | None = None
        self._matched: tuple[FileListing, ScanKey] | None = None
        """A watched listing, and the scan that agreed with it."""
        self._is_writing = False
        # Merely comparing is always waited for. Every call repeats that, so calling again would never help.
        self._healing = Background(workspace, "A scan is running.", lambda: self._is_writing)
        self._reading_history = Background(workspace, "Git's history is being read.")
        self._pool: Pool | None = None
        self._scanning = threading.RLock()
        self._thread = threading.local()
        self.after_scan: Callable[[Index, int], None] | None = None

    @functools.cached_property
    def _history(self) -> HistoryStore:
        from palace.index.history.store import HistoryStore

        return HistoryStore(self._workspace)

    @functools.cached_property
    def tracer(self) -> Tracer:
        from palace.index.history.tracing import Tracer

        return Tracer(self._workspace)

    @property
    def progress(self) -> Progress | None:
        return getattr(self._thread, "progress", None)

    @progress.setter
    def progress(self, report: Progress | None) -> None:
        self._thread.progress = report

    def watch(self, watcher: Watcher) -> Watcher:
        """Learn of changes from file system events from now on. This pays off in a long-lived process."""
        self._readers.keep_open()
        self._history.readers.keep_open()
        self._watcher = watcher
        return watcher

    def share(self) -> None:
        """Tell the user's commands what the watcher knows, from now on."""
        from palace.index.watch.listener import Listener

        self._listener = Listener(self._workspace, self._look)

    def _look(self) -> tuple[FileListing, ScanKey | None] | None:
        """Return the watched listing, and the scan that agrees with it. This never scans."""
        if not self._scanning.acquire(timeout=_SECONDS_FOR_TURN):
            return None
        try:
            self._workspace.reload()
            watcher = self._watcher if self._listener and database.exists(self._folder) else None
            if not (watcher and (listing := watcher.listing_from_events())):
                return None
            if not self._still_matches(listing):
                _, drift = self._compare(lambda: listing)
                if drift.unindexable or drift.forgotten:  # a scan has yet to record these
                    self._matched = None
            return listing, self._matched[1] if self._matched else None
        finally:
            self._scanning.release()

    def _asking(self, *, distrust: bool) -> AbstractContextManager[Reply | None]:
        """Ask a process that watches the project, unless this one does, or events aren't to be believed."""
        return nullcontext() if distrust or self._watcher else reply_from_watcher(self._workspace)

    def _confirmed(self, reply: Reply | None) -> Summary | None:
        """Return the last scan's summary, if the reply says that this very scan agrees with the files."""
        if reply and (summary := self.last_scan(lambda index: index.summary)):
            return summary if reply.agrees_with(self._key(summary)) else None
        return None

    def _key(self, summary: Summary) -> ScanKey:
        return summary.generation, RoleRules(self._workspace).digest

    def _listing(self, reply: Reply | None) -> FileListing:
        return (reply and reply.listing()) or list_files(self._workspace)

    def floor_plan(self) -> FloorPlan:
        """The rooms as of the last scan, or judged from the files' names if there was none. Never scans."""
        if scanned := self.last_scan(lambda index: index.rooms):
            return scanned
        from palace.index.rooms.detection import detect_rooms_by_name

        detected = detect_rooms_by_name(list_files(self._workspace).stamps)
        return FloorPlan(detected, self._workspace.curated_rooms)

    def last_scan(self, ask: Callable[[Index], T]) -> T | None:
        """Call `ask` on the last scan, even if it is stale. Return None if there is no usable scan."""
        if database.exists(self._folder):
            with suppress(_DamagedError), self._reading() as connection:
                return self._ask(connection, ask) if database.is_current(connection) else None
        return None

    def inspect(self, *, strict: bool = False) -> tuple[Summary | None, Drift]:
        """Return the last scan's summary, if there is one, and how the files differ from it. This never
        scans.
        """
        with self._asking(distrust=strict) as reply:
            if summary := self._confirmed(reply):
                return summary, Drift()
            return self._inspect(functools.cache(lambda: self._listing(reply)), strict=strict)

    def _inspect(self, listing: TakeListing, *, strict: bool = False) -> tuple[Summary | None, Drift]:
        if database.exists(self._folder):
            try:
                with self._reading() as connection:
                    if database.is_current(connection):
                        drift = measure_drift(connection, self._workspace, listing, strict=strict)
                        return self._caches.summary(connection), drift
            except _DamagedError:
                pass
        return None, Drift(added=sorted(listing().stamps))

    def warm_up(self) -> None:
        """Start a worker process ahead of a scan, because that takes as long as the rest of a small scan."""
        with self._scanning:
            self._workers().warm_up()

    def _workers(self) -> Pool:
        from palace.index.scan.pool import Pool

        self._pool = self._pool or Pool(self._workspace.root)
        return self._pool

    def scan(self, *, full: bool = False, listing: FileListing | None = None) -> int:
        """Bring the index and the history up to date. Return how many files were added, read or removed."""
        self._history.start(retry=True, full=full)
        with self._asking(distrust=full or listing is not None) as reply:
            listing = reply.listing() if reply else listing
        updated = self._scan_or_rebuild(full, listing)
        self._wait_for_history()
        return updated

    def _wait_for_history(self) -> None:
        if failure := self._history.wait():
            self._workspace.warn(f"Git history was not indexed, so answers will do without it. {failure}")

    def _scan_or_rebuild(self, full: bool, listing: FileListing | None) -> int:
        with self._scanning:
            self._is_writing = True
            try:
                return self._scan(full, listing)
            except _DamagedError:
                database.discard(self._folder)
                return self._scan(full, listing)
            finally:
                self._is_writing = False

    def _scan(self, full: bool, listing: FileListing | None) -> int:
        from palace.index.scan.update import Scan
        from palace.index.seeding import seed

        if is_read_only(self._folder):
            raise PalaceError(
                f"Neither {self._folder} nor your cache folder can be written, so there is no place for "
                "the index. Set PALACE_HOME to a folder that can."
            )
        self._workspace.ensure_generated(self._folder)
        if not full:
            seed(self._workspace, database.FILE_NAME, current_format())
        # The last connection to close folds the write-ahead log into the file.
        self._readers.close_idle()
        with self._explained(), closing(database.connect(self._folder)) as connection:
            updated = Scan(connection, self._workspace, self._workers(), self.progress).run(
                listing, full=full
            )
        if after_scan := self.after_scan:
            self.read(lambda index: after_scan(index, updated))
        return updated

    def answer(self, ask: Callable[[Index], T], *, needs_history: bool = False) -> T:
        """Bring the index up to date, then call `ask` on it. If a file changes meanwhile, start again.

        The history is updated meanwhile. Only with `needs_history` does the answer wait for a long update.
        """
        if self._workspace.config.auto_heal:
            self._history.start()
        changed = ""
        for attempt in range(MAX_ATTEMPTS):
            self._healing.run(functools.partial(self._heal_for_answer, attempt > 0), self.progress)
            if needs_history:
                self._reading_history.run(lambda _: self._wait_for_history(), None)
            try:
                return self.read(ask)
            except ChangedWhileReadingError as error:
                changed = str(error)
            except _DamagedError:
                database.discard(self._folder)
        raise PalaceError(
            f"{changed or 'The index'} keeps changing while it is read. Try again when it is still."
        )

    def _heal_for_answer(self, distrust: bool, progress: Progress | None) -> None:
        self.progress = progress  # this may be another thread than the caller's
        self._heal(distrust=distrust, may_heal=self._workspace.config.auto_heal)

    def history(self) -> AbstractContextManager[History]:
        """Lend out the history without a scan. It is empty until an index exists."""
        if self._workspace.config.auto_heal and database.exists(self._folder):
            self._history.start()
        return self._history.reading()

    def refresh(self) -> int:
        """Scan if anything differs, whatever "autoHeal" says. Returns how many files that updated."""
        return self._heal(distrust=False, may_heal=True)

    def _heal(self, *, distrust: bool, may_heal: bool) -> int:
        """Scan if the index is stale. With `distrust`, ignore stamps and events, and hash every file."""
        # The listing is taken under the lock, so that it is never older than another thread's scan.
        with self._scanning, self._asking(distrust=distrust) as reply:
            if self._watcher and distrust:
                # The change that spoiled the answer may be one that the watches missed.
                self._watcher.close()
            watcher = None if distrust else self._watcher
            listing = functools.cache(watcher.listing if watcher else lambda: self._listing(reply))
            if self._still_matches(listing()) if watcher else self._confirmed(reply):
                return 0
            summary, drift = self._compare(listing, strict=distrust)
            if (summary is None or drift.is_stale) and not may_heal:
                raise StaleIndexError(
                    'The index is stale and "autoHeal" is off. Run `palace scan`, then ask again.'
                )
            if not may_heal or (summary and drift.is_empty):
                return 0
            listing().distrust(drift.modified if distrust else [])
            updated = self._scan_or_rebuild(False, listing())
            if self._watcher and self._watcher.is_watching:
                # Compared, not assumed: another process may have scanned since.
                self._compare(listing)
            return updated

    def _compare(self, listing: TakeListing, *, strict: bool = False) -> tuple[Summary | None, Drift]:
        rules = RoleRules(self._workspace).digest if self._watcher else b""
        summary, drift = self._inspect(listing, strict=strict)
        agrees = self._watcher and not drift.is_stale
        self._matched = (listing(), (summary.generation, rules)) if summary and agrees else None
        return summary, drift

    def _still_matches(self, listing: FileListing) -> bool:
        if self._matched and self._matched[0] is listing and database.exists(self._folder):
            with suppress(_DamagedError):
                return self._matched[1] == self._key(self.read(lambda index: index.summary))
        return False

    def read(self, ask: Callable[[Index], T]) -> T:
        """Call `ask` on the last scan, even if it is stale. There must have been a scan."""
        with self._reading() as connection:
            return self._ask(connection, ask)

    def _ask(self, connection: sqlite3.Connection, ask: Callable[[Index], T]) -> T:
        with ExitStack() as cleanup:
            index = Index(
                connection,
                self._workspace,
                self._caches,
                lambda: cleanup.enter_context(self._history.reading()),
            )
            cleanup.callback(index.release)
            return ask(index)

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        self._workspace.refuse_links_to(self._folder)
        with self._explained(), self._readers.transaction() as connection:
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except msgspec.DecodeError as error:
            raise _DamagedError(self._folder) from error
        except sqlite3.Error as error:
            if database.is_damage(error):
                raise _DamagedError(self._folder) from error
            remedy = "Check that the disk has space and that the folder can be written."
            raise PalaceError(f"Can't use the index in {self._folder}: {error}. {remedy}") from error

    def close(self) -> None:
        """Release workers, watches and connections. Any thread may call this, and a running scan is rolled
        back.
        """
        listener, self._listener = self._listener, None
        if listener:
            listener.close()
        if self._pool:
            self._pool.interrupt()
        if self._watcher:
            self._watcher.close()
        self._readers.close_idle()
        for name in ("tracer", "_history"):
            if loaded := vars(self).get(name):
                loaded.close()


class _DamagedError(PalaceError):
    def __str__(self) -> str:
        return f"The index in {self.args[0]} is damaged. Run `palace scan --full`."
