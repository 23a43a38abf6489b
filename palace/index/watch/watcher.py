"""Updating a listing of the files from events, so that a server need not list them for every answer."""

import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from palace.errors import PalaceError
from palace.index.watch.events import Changes, Inbox, MissedChangeError
from palace.index.watch.plan import WatchPlan
from palace.index.watch.streams import OpenStream, Stream, open_stream
from palace.workspace.files.paths import printable_name
from palace.workspace.listing import FileListing, Stamp, is_too_recent, list_files, stamp_from, stamp_of
from palace.workspace.workspace import Workspace

MAX_MISSES = 3
"""Watching stops after this many misses in a row. One may be a busy machine, but each delays an answer."""
RETRY_SECONDS = 300
"""After a failure, how long answers sweep before watching is tried again."""
# Elsewhere an event may name a listed file in another letter case or Unicode form than git does.
_ONE_SPELLING = sys.platform == "linux"


class Watcher:
    """Supplies the current listing, and lists all files afresh (a sweep) whenever events may be missing.

    Only one thread may ask for a listing at a time.
    """

    def __init__(self, workspace: Workspace, open_stream: OpenStream = open_stream) -> None:
        self._workspace = workspace
        self._open_stream = open_stream
        self._watch: _Watch | None = None
        self._misses = 0
        self._retry_at = 0.0
        self._warned = False
        self._warning = ""

    @property
    def is_watching(self) -> bool:
        return self._watch is not None

    def listing(self) -> FileListing:
        """Return the files as they are now. The same object is returned for as long as none has changed."""
        listing = self.listing_from_events()
        if self._warning:
            self._workspace.warn(self._warning)
            self._warning = ""
        return listing or list_files(self._workspace)

    def listing_from_events(self) -> FileListing | None:
        """Like `listing`, but return None if the files can't be watched."""
        _ = self._workspace.config  # broken settings are the caller's error, not a failure to watch
        try:
            return self._watched_listing()
        except BaseException as error:
            # Changes may have been collected and not yet applied.
            self.close()
            if not isinstance(error, OSError | PalaceError):
                raise
            self._note_failure(error)
        return None

    def wait(self, seconds: float) -> bool:
        """Wait up to this long for a change, and say whether one was reported."""
        if watch := self._watch:
            return watch.inbox.wait(seconds)
        time.sleep(seconds)
        return False

    def close(self) -> None:
        """Stop watching. The next call of `listing` sets the watches up again."""
        watch, self._watch = self._watch, None
        if watch:
            watch.stream.close()

    def _watched_listing(self) -> FileListing | None:
        if watch := self._watch:
            changes = watch.inbox.collect()
            self._misses = 0
            if listing := watch.updated(changes):
                return listing
            self.close()
        workspace = self._workspace
        if time.monotonic() < self._retry_at or not (
            workspace.config.auto_heal or workspace.index_dir.exists()
        ):
            return None
        workspace.ensure_generated(workspace.index_dir)
        inbox = Inbox(workspace.index_dir)
        stream = self._open_stream(workspace.root, workspace.index_dir, inbox)
        try:
            self._watch = watch = _Watch(workspace, inbox, stream)
        except BaseException:
            stream.close()
            raise
        if listing := watch.sweep():
            return listing
        raise MissedChangeError("git lists files in a folder that it ignores")

    def _note_failure(self, error: OSError | PalaceError) -> None:
        if isinstance(error, MissedChangeError):
            self._misses += 1
            if self._misses < MAX_MISSES:
                return
        self._retry_at = time.monotonic() + RETRY_SECONDS
        if not self._warned:
            self._warned = True
            cause = (getattr(error, "strerror", None) or str(error)).rstrip(".")
            remedy = " Raise the `fs.inotify` limits with sysctl." if "inotify" in cause else ""
            self._warning = (
                f"Can't watch for changes ({cause}), so Palace looks at every file instead. "
                f"Answers stay current, but are slower.{remedy}"
            )


class _Watch:
    """One set of watches, which is replaced whole when the folders or the rules change."""

    def __init__(self, workspace: Workspace, inbox: Inbox, stream: Stream) -> None:
        self._workspace = workspace
        self.inbox = inbox
        self.stream = stream
        self._settings = _settings(workspace)
        started = time.time_ns()
        self._plan = WatchPlan(workspace, stream.add)
        self._rules = _PolledFiles(self._plan.rule_files, started)
        self._tracking = _PolledFiles([], started)
        self._listing = FileListing({}, {}, started)

    def sweep(self) -> FileListing | None:
        """List all files afresh. Return None if one is in an unwatched folder, as after `git add --force`."""
        self._tracking = _PolledFiles(self._plan.tracking_files, time.time_ns())
        self._listing = list_files(self._workspace)
        folders = {path[: path.rfind("/") + 1] for path in self._listing.stamps}
        return self._listing if folders <= self._plan.folders else None

    def updated(self, changes: Changes) -> FileListing | None:
        """Apply changes to the listing. Return None if the set of folders to watch may have changed."""
        paths = changes.written | changes.renamed
        if (
            changes.unknown
            or self._settings != _settings(self._workspace)
            or self._rules.changed()
            or any(path.rpartition("/")[2].lower() in (".gitignore", ".git") for path in paths)
            # Without git, a manifest's presence decides whether `build/` or `vendor/` is listed.
            or (self._plan.is_walked and changes.renamed)
        ):
            return None
        if self._tracking.changed():
            return self.sweep()
        return self._restamped(paths, changes.renamed)

    def _restamped(self, paths: set[str], renamed: set[str]) -> FileListing | None:
        root, listing, now = self._workspace.root, self._listing, time.time_ns()
        stamps = {}
        for path in paths:
            if path in listing.stamps:
                if (stamp := stamp_of(root, path)) is None:
                    return self.sweep()
                stamps[path] = stamp
            elif not _ONE_SPELLING or printable_name(path) in listing.skipped:
                return self.sweep()
            elif path in renamed and os.path.lexists(root / path):
                # Only git knows whether a new file is ignored.
                return self.sweep()
        if stamps:
            self._listing = FileListing(listing.stamps | stamps, listing.skipped, now)
        return self._listing


class _PolledFiles:
    """A few files outside the watched folders, such as git's config, whose stamps are checked every time."""

    def __init__(self, files: Iterable[Path], used_ns: int) -> None:
        self._stamps = {file: _stamp(file) for file in map(str, files)}
        self._in_doubt = any(is_too_recent(used_ns, *stamp[2:]) for stamp in self._stamps.values() if stamp)

    def changed(self) -> bool:
        return self._in_doubt or any(_stamp(file) != stamp for file, stamp in self._stamps.items())


def _stamp(file: str) -> Stamp | None:
    try:
        return stamp_from(os.stat(file))
    except OSError:
        return None


def _settings(workspace: Workspace) -> object:
    config = workspace.config
    return workspace.checkout, config.include, config.exclude, config.guardrails.do_not_touch_globs
